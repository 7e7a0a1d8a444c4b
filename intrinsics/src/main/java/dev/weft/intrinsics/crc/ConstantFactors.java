package dev.weft.intrinsics.crc;

import dev.weft.lowering.machine.Value;
import java.util.function.IntUnaryOperator;

/**
 * The factors of a polynomial that is known at compile time.
 *
 * @param lowTerms all but {@code x^64}, in forward order
 */
record ConstantFactors(Blocks blocks, long lowTerms) implements Factors {
    static Factors of(Blocks blocks, long polynomial) {
        return new ConstantFactors(blocks, blocks.reflected() ? Long.reverse(polynomial) : polynomial);
    }

    @Override
    public Value shifts(IntUnaryOperator bitsOfHalf) {
        return blocks.words(half -> bitsOfHalf.applyAsInt(half) == 0 ? 0 : shiftBy(bitsOfHalf.applyAsInt(half)));
    }

    @Override
    public Barrett barrett() {
        long remainder = lowTerms;
        long quotient = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            quotient = (quotient << 1) | (remainder >>> (Long.SIZE - 1));
            remainder = timesX(remainder);
        }
        return new Barrett(blocks, withLeadingTerm(quotient), withLeadingTerm(lowTerms), (lowTerms & 1) != 0);
    }

    private long shiftBy(int bits) {
        long remainder = 1;
        for (int i = blocks.reflected() ? 1 : 0; i < bits; i++) {
            remainder = timesX(remainder);
        }
        return blocks.reflected() ? Long.reverse(remainder) : remainder;
    }

    private Value withLeadingTerm(long low) {
        return blocks.words(_ -> blocks.reflected() ? (Long.reverse(low) << 1) | 1 : low);
    }

    private long timesX(long remainder) {
        return (remainder << 1) ^ (remainder < 0 ? lowTerms : 0);
    }
}
