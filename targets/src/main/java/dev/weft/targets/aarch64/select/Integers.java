package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;

/** Selects integer and bitwise operations, folding in the instructions behind their operands where NEON can. */
final class Integers {
    private static final Map<Op, Neon> DIRECT = Map.ofEntries(
            Map.entry(Op.NEG, Neon.NEG),
            Map.entry(Op.ABS, Neon.ABS),
            Map.entry(Op.MIN, Neon.SMIN),
            Map.entry(Op.MAX, Neon.SMAX),
            Map.entry(Op.UMIN, Neon.UMIN),
            Map.entry(Op.UMAX, Neon.UMAX),
            Map.entry(Op.SAT_ADD, Neon.SQADD),
            Map.entry(Op.SAT_SUB, Neon.SQSUB),
            Map.entry(Op.USAT_ADD, Neon.UQADD),
            Map.entry(Op.USAT_SUB, Neon.UQSUB),
            Map.entry(Op.AVERAGE, Neon.URHADD),
            Map.entry(Op.ABS_DIFF, Neon.UABD),
            Map.entry(Op.LEADING_ZEROS, Neon.CLZ),
            Map.entry(Op.EQ, Neon.CMEQ));

    /** The comparison that gives the opposite once its operands are swapped. */
    private static final Map<Neon, Neon> OPPOSITE = Map.of(Neon.CMGT, Neon.CMGE, Neon.CMHI, Neon.CMHS);

    private static final Map<Type, Neon> BYTE_SWAP =
            Map.of(Type.I16, Neon.REV16, Type.I32, Neon.REV32, Type.I64, Neon.REV64);

    private final Code code;
    private final Widening widening;

    Integers(Code code) {
        this.code = code;
        this.widening = new Widening(code);
    }

    Value apply(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        Value b = operands[operands.length - 1];
        return switch (op) {
            case ADD -> add(lane, a, b);
            case SUB -> subtract(lane, a, b);
            case MUL -> widening.multiply(lane, a, b).orElseGet(() -> multiply(lane, a, b));
            case MUL_HIGH -> multiplyHigh(Neon.SMULL, lane, a, b);
            case UMUL_HIGH -> multiplyHigh(Neon.UMULL, lane, a, b);
            case AND ->
                either(a, b, (x, y) -> withInverted(Neon.BIC, x, y)).orElseGet(() -> code.bitwise(Neon.AND, a, b));
            case OR ->
                either(a, b, (x, y) -> withInverted(Neon.ORN, x, y).or(() -> funnel(lane, x, y)))
                        .orElseGet(() -> code.bitwise(Neon.ORR, a, b));
            case XOR -> either(a, b, (x, y) -> funnel(lane, x, y)).orElseGet(() -> code.bitwise(Neon.EOR, a, b));
            case NOT -> not(lane, a);
            case SHL, SHR, USHR -> shift(op, lane, a, b);
            case LT -> code.op(Neon.CMGT, lane, b, a);
            case ULT -> code.op(Neon.CMHI, lane, b, a);
            case MIN, MAX, UMIN, UMAX -> lane == Type.I64 ? extreme(op, a, b) : direct(op, lane, operands);
            case BIT_COUNT -> bitCount(lane, a);
            case REVERSE_BITS -> reverseBits(lane, a);
            default -> direct(op, lane, operands);
        };
    }

    Value select(Value mask, Value ifTrue, Value ifFalse) {
        Optional<Form> inverted = code.behind(mask, Type.I8, Neon.MVN);
        if (inverted.isPresent()) {
            return select(inverted.get().operands().getFirst(), ifFalse, ifTrue);
        }
        if (Code.isZero(ifFalse)) {
            return code.bitwise(Neon.AND, ifTrue, mask);
        }
        return Code.isZero(ifTrue)
                ? code.bitwise(Neon.BIC, ifFalse, mask)
                : code.bitwise(Neon.BSL, mask, ifTrue, ifFalse);
    }

    private Value direct(Op op, Type lane, Value... operands) {
        Neon neon = DIRECT.get(op);
        if (neon == null) {
            throw new IllegalArgumentException("NEON has no " + op + " for " + lane);
        }
        return code.op(neon, lane, operands);
    }

    private Value add(Type lane, Value a, Value b) {
        return either(b, a, (x, y) -> widening.accumulateProduct(false, lane, y, x))
                .or(() -> either(b, a, (x, y) -> accumulate(Neon.MLA, Neon.MUL, lane, y, x)))
                .or(() -> widening.add(false, lane, a, b))
                .or(() -> widening.add(false, lane, b, a))
                .or(() -> either(a, b, (x, y) -> accumulate(Neon.USRA, Neon.USHR, lane, x, y)))
                .or(() -> either(a, b, (x, y) -> accumulate(Neon.SSRA, Neon.SSHR, lane, x, y)))
                .orElseGet(() -> code.op(Neon.ADD, lane, a, b));
    }

    private Value subtract(Type lane, Value a, Value b) {
        return widening.accumulateProduct(true, lane, a, b)
                .or(() -> accumulate(Neon.MLS, Neon.MUL, lane, a, b))
                .or(() -> widening.add(true, lane, a, b))
                .orElseGet(() -> code.op(Neon.SUB, lane, a, b));
    }

    /** The accumulating form of the instruction behind a term. It would need a copy of an invariant sum. */
    private Optional<Value> accumulate(Neon accumulating, Neon plain, Type lane, Value sum, Value term) {
        return code.behind(term, lane, plain)
                .filter(_ -> !code.isInvariant(sum))
                .map(form -> code.accumulate(accumulating, sum, form));
    }

    private Value multiply(Type lane, Value a, Value b) {
        if (lane != Type.I64) {
            return code.op(Neon.MUL, lane, a, b);
        }
        Value crossTerms = code.op(Neon.MUL, Type.I32, a, code.op(Neon.REV64, Type.I32, b));
        Value high = code.op(Neon.SHL.on(lane), 32, code.op(Neon.UADDLP, Type.I32, crossTerms));
        return code.op(Neon.UMLAL, Type.I32, high, code.op(Neon.XTN, Type.I32, a), code.op(Neon.XTN, Type.I32, b));
    }

    private Value multiplyHigh(Neon multiply, Type lane, Value a, Value b) {
        Value low = code.op(multiply, lane, a, b);
        return code.op(Neon.UZP2, lane, low, code.op(multiply.on(lane).withQ(true), 0, a, b));
    }

    private Value shift(Op op, Type lane, Value value, Value counts) {
        OptionalLong constant = Code.splatOf(counts, lane);
        if (constant.isEmpty()) {
            Value left = op == Op.SHL ? counts : code.op(Neon.NEG, lane, counts);
            return code.op(op == Op.SHR ? Neon.SSHL : Neon.USHL, lane, value, left);
        }
        long count = constant.getAsLong();
        if (count == 0) {
            return value;
        }
        if (op == Op.SHL) {
            return widening.shiftLeft(lane, value, count).orElseGet(() -> code.op(Neon.SHL.on(lane), count, value));
        }
        return code.op((op == Op.SHR ? Neon.SSHR : Neon.USHR).on(lane), count, value);
    }

    /** {@code x << n | y >>> m}, where the two have no bit in common: a rotation, or a field across two lanes. */
    private Optional<Value> funnel(Type lane, Value high, Value low) {
        return code.behind(high, lane, Neon.SHL)
                .filter(left -> code.behind(low, lane, Neon.USHR)
                        .filter(right -> left.immediate() + right.immediate() >= lane.bits())
                        .isPresent())
                .map(left -> code.accumulate(Neon.SLI, low, left));
    }

    private Optional<Value> withInverted(Neon inverting, Value a, Value b) {
        return code.behind(b, Type.I8, Neon.MVN)
                .map(not -> code.bitwise(inverting, a, not.operands().getFirst()));
    }

    private Value not(Type lane, Value value) {
        for (Map.Entry<Neon, Neon> pair : OPPOSITE.entrySet()) {
            Optional<Form> comparison = code.behind(value, lane, pair.getKey());
            if (comparison.isPresent()) {
                return code.op(
                        pair.getValue(),
                        lane,
                        comparison.get().operands().reversed().toArray(Value[]::new));
            }
        }
        return code.bitwise(Neon.MVN, value);
    }

    private Value extreme(Op op, Value a, Value b) {
        Value greater = code.op(op == Op.MIN || op == Op.MAX ? Neon.CMGT : Neon.CMHI, Type.I64, a, b);
        return op == Op.MAX || op == Op.UMAX ? select(greater, a, b) : select(greater, b, a);
    }

    private Value bitCount(Type lane, Value value) {
        Value counts = code.bitwise(Neon.CNT, value);
        for (int bytes = 1; bytes < lane.bytes(); bytes *= 2) {
            counts = code.op(Neon.UADDLP, Type.integer(bytes), counts);
        }
        return counts;
    }

    private Value reverseBits(Type lane, Value value) {
        Neon swap = BYTE_SWAP.get(lane);
        return code.bitwise(Neon.RBIT, swap == null ? value : code.bitwise(swap, value));
    }

    private static Optional<Value> either(Value a, Value b, BiFunction<Value, Value, Optional<Value>> rule) {
        return rule.apply(a, b).or(() -> rule.apply(b, a));
    }
}
