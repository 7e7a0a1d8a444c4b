package dev.weft.intrinsics.crc;

import dev.weft.lowering.machine.Value;
import java.util.function.IntUnaryOperator;

/**
 * The words that folding multiplies by, for a polynomial P of degree 64, in the bit order of the CRC's register.
 *
 * <p>The carry-less product of two reflected words comes out one bit short of a reflected block, which amounts to a
 * further factor of x. So each reflected word has one factor of x less.
 */
sealed interface Factors permits ConstantFactors, ComputedFactors {
    /** In each half of each block, what multiplies a word by so many x, modulo P; but zero in place of one. */
    Value shifts(IntUnaryOperator bitsOfHalf);

    Barrett barrett();
}
