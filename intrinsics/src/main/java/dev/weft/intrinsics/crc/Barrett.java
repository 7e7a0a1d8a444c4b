package dev.weft.intrinsics.crc;

import dev.weft.lowering.machine.Value;

/**
 * Division by P as two multiplications. Both factors have 65 terms, of which a forward word lacks the highest and a
 * reflected one the lowest; that term is added apart where it matters.
 *
 * @param reciprocal {@code x^128 / P}, in the early half of the first block
 * @param polynomial P, in the same place
 */
record Barrett(Blocks blocks, Value reciprocal, Value polynomial, boolean hasConstantTerm) {
    /** The first block modulo P, in its late half. */
    Value remainder(Value block) {
        Value quotient = blocks.timesEarlyHalves(block, reciprocal);
        if (!blocks.reflected()) {
            return blocks.add(block, blocks.timesEarlyHalves(blocks.add(quotient, block), polynomial));
        }
        Value rest = hasConstantTerm ? blocks.add(block, blocks.moveHalf(quotient, blocks.earlyHalf())) : block;
        return blocks.add(rest, blocks.timesEarlyHalves(quotient, polynomial));
    }
}
