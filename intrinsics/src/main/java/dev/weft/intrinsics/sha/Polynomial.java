package dev.weft.intrinsics.sha;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One bit as an XOR of ANDs of other bits. A Boolean function has only one such form, so two are equal exactly if their
 * truth tables are.
 */
final class Polynomial {
    /** Thrown where a product has more factors or terms than any function of a hash. */
    static final class TooComplex extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooComplex() {
            super(null, null, false, false);
        }
    }

    static final Polynomial ZERO = new Polynomial();
    static final Polynomial ONE = new Polynomial(0L);

    private static final int FACTOR_BITS = 21;
    private static final long FACTOR_MASK = (1L << FACTOR_BITS) - 1;
    private static final int MOST_FACTORS = 3;
    private static final int MOST_PRODUCTS = 32;

    /** Ascending. Each holds its variables' numbers plus one, the smallest in the lowest bits. */
    private final long[] terms;

    private final int hash;

    private Polynomial(long... terms) {
        this.terms = terms;
        this.hash = Arrays.hashCode(terms);
    }

    static Polynomial variable(int number) {
        if (number >= FACTOR_MASK) {
            throw new TooComplex();
        }
        return new Polynomial(number + 1L);
    }

    Polynomial xor(Polynomial other) {
        if (terms.length == 0 || other.terms.length == 0) {
            return terms.length == 0 ? other : this;
        }
        long[] sum = new long[terms.length + other.terms.length];
        int size = 0;
        for (int i = 0, j = 0; i < terms.length || j < other.terms.length; ) {
            if (j == other.terms.length || (i < terms.length && terms[i] < other.terms[j])) {
                sum[size++] = terms[i++];
            } else if (i == terms.length || other.terms[j] < terms[i]) {
                sum[size++] = other.terms[j++];
            } else {
                i++;
                j++;
            }
        }
        return new Polynomial(Arrays.copyOf(sum, size));
    }

    Polynomial and(Polynomial other) {
        if (equals(ONE) || other.equals(ONE)) {
            return equals(ONE) ? other : this;
        }
        if ((long) terms.length * other.terms.length > MOST_PRODUCTS) {
            throw new TooComplex();
        }
        Polynomial product = ZERO;
        for (long left : terms) {
            for (long right : other.terms) {
                product = product.xor(new Polynomial(multiply(left, right)));
            }
        }
        return product;
    }

    Polynomial or(Polynomial other) {
        return xor(other).xor(and(other));
    }

    /** With repeats. */
    IntStream variables() {
        IntStream.Builder variables = IntStream.builder();
        for (long term : terms) {
            for (long rest = term; rest != 0; rest >>>= FACTOR_BITS) {
                variables.add((int) (rest & FACTOR_MASK) - 1);
            }
        }
        return variables.build();
    }

    private static long multiply(long first, long second) {
        long product = 0;
        long left = first;
        long right = second;
        for (int factors = 0; (left | right) != 0; factors++) {
            if (factors == MOST_FACTORS) {
                throw new TooComplex();
            }
            long least = left == 0 || (right != 0 && (right & FACTOR_MASK) < (left & FACTOR_MASK))
                    ? right & FACTOR_MASK
                    : left & FACTOR_MASK;
            product |= least << (FACTOR_BITS * factors);
            left >>>= (left & FACTOR_MASK) == least ? FACTOR_BITS : 0;
            right >>>= (right & FACTOR_MASK) == least ? FACTOR_BITS : 0;
        }
        return product;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Polynomial that && hash == that.hash && Arrays.equals(terms, that.terms);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
