package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;

/** Comparisons and selects. AVX2 keeps their masks in vectors, and AVX-512 in registers of their own. */
interface Masks {
    /** The predicates of {@code vcmpps}, which AVX-512's integer comparisons share. */
    static int predicate(Op op) {
        return switch (op) {
            case EQ -> 0;
            case LT, ULT -> 1;
            case LE -> 2;
            default -> throw new IllegalArgumentException(op + " is no comparison");
        };
    }

    Value compare(Op op, Type lane, Value a, Value b);

    Value select(Type lane, Value mask, Value ifTrue, Value ifFalse);

    Value combine(Op op, Type lane, Value... masks);

    Value toVector(Type lane, Value mask);

    Value fromVector(Type lane, Value vector);

    Value any(Type lane, Value mask);
}
