package dev.weft.intrinsics.crc;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** The factors of a polynomial that is known only at run time. The kernel works them out as it needs them. */
record ComputedFactors(Blocks blocks, Barrett barrett) implements Factors {
    /** Each doubles the number of right terms, from 2 to at least 65. */
    private static final int NEWTON_STEPS = 6;

    /** A reflected polynomial must have a constant term if it is as wide as a word, and otherwise cannot. */
    static Factors of(Blocks blocks, Node polynomial, Register register) {
        boolean reflected = blocks.reflected();
        Value divisor =
                blocks.everywhere(reflected ? polynomial.apply(Op.SHL, 1).apply(Op.OR, 1) : polynomial);
        Value reciprocal = divisor;
        for (int i = 0; i < NEWTON_STEPS; i++) {
            Value square = blocks.timesEarlyHalves(reciprocal, reciprocal);
            Value product = blocks.timesEarlyHalves(square, divisor);
            // Forward words lack their leading 1, and (1 + s)(1 + d) = 1 + sd + s + d.
            reciprocal = reflected ? product : blocks.add(product, blocks.add(square, divisor));
        }
        return new ComputedFactors(blocks, new Barrett(blocks, reciprocal, divisor, register.width() == Long.SIZE));
    }

    @Override
    public Value shifts(IntUnaryOperator bitsOfHalf) {
        Map<Integer, Value> known = new HashMap<>();
        return blocks.gather(blocks.size(), at -> {
            int bits = bitsOfHalf.applyAsInt(at / Blocks.HALF);
            return bits == 0
                    ? Source.ZERO
                    : new Source.Register(shiftBy(bits, known), blocks.lateHalf() * Blocks.HALF + at % Blocks.HALF);
        });
    }

    /** By squaring and multiplying, in the late half of the first block. */
    private Value shiftBy(int bits, Map<Integer, Value> known) {
        if (bits < Long.SIZE) {
            return blocks.words(_ -> 1L << (blocks.reflected() ? Long.SIZE - bits : bits));
        }
        Value factor = known.get(bits);
        if (factor == null) {
            int most = Integer.highestOneBit(bits - 1);
            factor = barrett.remainder(
                    blocks.timesHalves(shiftBy(most, known), shiftBy(bits - most, known), blocks.lateHalf()));
            known.put(bits, factor);
        }
        return factor;
    }
}
