package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.targets.arm.isa.Simd;

/** 64-bit lanes in terms of 32-bit ones. MVE has no operation on them, and NEON only adds and shifts. */
record LongLanes(Selector selector, Emitter emitter) {

    Value apply(Op op, Value a, Value b) {
        return switch (op) {
            case ADD -> {
                Value sum = words(Op.ADD, a, b);
                yield words(Op.SUB, sum, toHigh(holds(Op.ULT, sum, a)));
            }
            case SUB -> words(Op.ADD, words(Op.SUB, a, b), toHigh(holds(Op.ULT, a, b)));
            case MUL -> {
                Value cross = words(Op.MUL, a, swapped(b));
                Value high = words(Op.ADD, words(Op.UMUL_HIGH, a, b), words(Op.ADD, cross, swapped(cross)));
                yield words(Op.OR, low(words(Op.MUL, a, b)), toHigh(high));
            }
            case NEG -> longs(Op.SUB, constant(0), a);
            case ABS -> {
                Value sign = longs(Op.SHR, a, constant(Long.SIZE - 1));
                yield longs(Op.SUB, words(Op.XOR, a, sign), sign);
            }
            case MIN, UMIN -> emitter.select(Type.I64, longs(op == Op.MIN ? Op.LT : Op.ULT, a, b), a, b);
            case MAX, UMAX -> emitter.select(Type.I64, longs(op == Op.MAX ? Op.LT : Op.ULT, a, b), b, a);
            case EQ -> {
                Value equal = holds(Op.EQ, a, b);
                yield emitter.vectorToMask(Type.I64, words(Op.AND, equal, swapped(equal)));
            }
            case LT, ULT -> {
                Value byLowWord = words(Op.AND, holds(Op.EQ, a, b), swapped(holds(Op.ULT, a, b)));
                Value less = high(words(Op.OR, holds(op, a, b), byLowWord));
                yield emitter.vectorToMask(Type.I64, words(Op.OR, less, swapped(less)));
            }
            case SHL, SHR, USHR ->
                shift(op, a, (int) Selector.splatOf(b, Type.I64).orElseThrow());
            default -> throw new IllegalArgumentException(op + " on 64-bit lanes");
        };
    }

    private Value shift(Op op, Value value, int count) {
        if (op == Op.SHL) {
            return count >= Integer.SIZE
                    ? toHigh(shiftWords(op, value, count - Integer.SIZE))
                    : words(
                            Op.OR,
                            shiftWords(op, value, count),
                            toHigh(shiftWords(Op.USHR, value, Integer.SIZE - count)));
        }
        int highCount = Math.min(count, Integer.SIZE - 1);
        Value high = op == Op.USHR && count >= Integer.SIZE ? constant(0) : high(shiftWords(op, value, highCount));
        Value low = count >= Integer.SIZE
                ? swapped(shiftWords(op, value, count - Integer.SIZE))
                : words(
                        Op.OR,
                        shiftWords(Op.USHR, value, count),
                        swapped(shiftWords(Op.SHL, value, Integer.SIZE - count)));
        return words(Op.OR, high, low(low));
    }

    private Value shiftWords(Op op, Value value, int count) {
        return words(op, value, selector.splat(Type.I32, count));
    }

    private Value holds(Op comparison, Value a, Value b) {
        return emitter.maskToVector(Type.I32, words(comparison, a, b));
    }

    private Value words(Op op, Value a, Value b) {
        return emitter.apply(op, Type.I32, a, b);
    }

    private Value longs(Op op, Value a, Value b) {
        return emitter.apply(op, Type.I64, a, b);
    }

    private Value swapped(Value value) {
        return selector.op(Simd.VREV64.on(Integer.BYTES), value);
    }

    private Value toHigh(Value value) {
        return high(swapped(value));
    }

    private Value high(Value value) {
        return selector.op(Simd.VBIC, value, constant(0xffffffffL));
    }

    private Value low(Value value) {
        return selector.op(Simd.VAND, value, constant(0xffffffffL));
    }

    private Value constant(long value) {
        return selector.splat(Type.I64, value);
    }
}
