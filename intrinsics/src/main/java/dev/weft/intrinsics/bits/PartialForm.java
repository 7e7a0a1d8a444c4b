package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Type;

/**
 * The result of an operation that is affine only in some cases, and then perhaps only in some bits.
 *
 * @param form says nothing of the bits in {@code unknown}
 */
record PartialForm(BitForm form, long unknown) {
    static final PartialForm NOTHING = new PartialForm(BitForm.ZERO, -1);

    static PartialForm exactly(BitForm form) {
        return new PartialForm(form, 0);
    }

    /** The AND of two bits is affine if either is constant, or if they are equal or opposite. */
    static PartialForm and(BitForm a, BitForm b) {
        long varyingA = a.varying();
        long varyingB = b.varying();
        long both = varyingA & varyingB;
        BitForm difference = both == 0 ? BitForm.ZERO : a.xor(b);
        long fromA = (~varyingB & b.constant()) | (both & ~difference.possible());
        long fromB = varyingB & ~varyingA & a.constant();
        return new PartialForm(a.mask(fromA).xor(b.mask(fromB)), both & difference.varying());
    }

    /** A sum is affine up to the first carry that is not. */
    static PartialForm add(BitForm a, BitForm b, Type type) {
        long known = type.unsigned(-1);
        BitForm sum = a;
        BitForm carries = b;
        while (!carries.equals(BitForm.ZERO)) {
            PartialForm collisions = and(sum, carries);
            known &= below(collisions.unknown << 1);
            long wanted = known;
            sum = sum.xor(carries);
            carries = collisions.form.map(word -> (word << 1) & wanted);
        }
        long operands = a.possible() | b.possible();
        long reachable = operands >>> (Long.SIZE - 2) != 0 ? -1 : 4 * Long.highestOneBit(operands) - 1;
        return new PartialForm(sum.mask(known), ~known & reachable);
    }

    static PartialForm subtract(BitForm a, BitForm b, Type type) {
        long ones = type.unsigned(-1);
        return add(a.xor(ones), b, type).xor(BitForm.constant(ones));
    }

    static PartialForm multiply(BitForm a, long factor, Type type) {
        long known = type.unsigned(-1);
        BitForm product = BitForm.ZERO;
        for (long rest = factor; (rest & known) != 0; rest &= rest - 1) {
            int shift = Long.numberOfTrailingZeros(rest);
            long wanted = known;
            PartialForm sum = add(product, a.map(word -> (word << shift) & wanted), type);
            known &= below(sum.unknown);
            product = sum.form.mask(known);
        }
        return new PartialForm(product, ~known);
    }

    PartialForm xor(BitForm other) {
        return new PartialForm(form.xor(other), unknown);
    }

    /** The bits below the lowest that is set. */
    private static long below(long bits) {
        return Long.lowestOneBit(bits) - 1;
    }
}
