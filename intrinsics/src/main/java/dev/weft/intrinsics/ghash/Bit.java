package dev.weft.intrinsics.ghash;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bit as a sum of terms over GF(2). A term is the product of at most one bit of the message and one of the key, each
 * named by a number from 1. Equal functions have equal forms, except that any other function is {@link #UNKNOWN}.
 */
final class Bit {
    static final Bit ZERO = new Bit(new int[0]);
    static final Bit ONE = new Bit(new int[1]);
    static final Bit UNKNOWN = new Bit(new int[] {-1});

    private static final int KEY_BITS = 20;
    private static final int MESSAGE_BITS = Integer.SIZE - 1 - KEY_BITS;

    /** A bit of a product has about a thousand. */
    private static final int MOST_TERMS = 8192;

    /** In order, with the message's number above the key's. */
    private final int[] terms;

    private Bit(int[] terms) {
        this.terms = terms;
    }

    static Bit ofMessage(int number) {
        return number >> MESSAGE_BITS != 0 ? UNKNOWN : new Bit(new int[] {number << KEY_BITS});
    }

    static Bit ofKey(int number) {
        return number >> KEY_BITS != 0 ? UNKNOWN : new Bit(new int[] {number});
    }

    boolean isKnown() {
        return terms != UNKNOWN.terms;
    }

    boolean isZero() {
        return terms.length == 0;
    }

    boolean isOne() {
        return terms.length == 1 && terms[0] == 0;
    }

    int size() {
        return terms.length;
    }

    /** The number of the message's bit in a term, or 0 for none. */
    int message(int term) {
        return terms[term] >>> KEY_BITS;
    }

    /** The number of the key's bit in a term, or 0 for none. */
    int key(int term) {
        return terms[term] & ((1 << KEY_BITS) - 1);
    }

    boolean readsMessage() {
        return !isZero() && message(size() - 1) != 0;
    }

    boolean readsKey() {
        for (int term = 0; term < size(); term++) {
            if (key(term) != 0) {
                return true;
            }
        }
        return false;
    }

    /** For each bit of the message, or 0 for none, the sum of the key's bits that multiplies it. */
    Map<Integer, Bit> factors() {
        Map<Integer, Bit> factors = new HashMap<>();
        for (int first = 0, end = 0; first < size(); first = end) {
            while (end < size() && message(end) == message(first)) {
                end++;
            }
            int[] keys = new int[end - first];
            for (int i = 0; i < keys.length; i++) {
                keys[i] = key(first + i);
            }
            factors.put(message(first), new Bit(keys));
        }
        return factors;
    }

    Bit not() {
        return xor(ONE);
    }

    Bit xor(Bit other) {
        if (isZero() || other.isZero()) {
            return isZero() ? other : this;
        }
        if (!isKnown() || !other.isKnown() || size() + other.size() > MOST_TERMS) {
            return UNKNOWN;
        }
        int[] merged = new int[size() + other.size()];
        int length = 0;
        int next = 0;
        for (int term : terms) {
            while (next < other.size() && other.terms[next] < term) {
                merged[length++] = other.terms[next++];
            }
            if (next < other.size() && other.terms[next] == term) {
                next++;
            } else {
                merged[length++] = term;
            }
        }
        while (next < other.size()) {
            merged[length++] = other.terms[next++];
        }
        return new Bit(length == merged.length ? merged : Arrays.copyOf(merged, length));
    }

    Bit and(Bit other) {
        if (isZero() || other.isOne()) {
            return this;
        }
        if (other.isZero() || isOne()) {
            return other;
        }
        if (!isKnown() || !other.isKnown()) {
            return UNKNOWN;
        }
        if (!readsKey() && !other.readsMessage()) {
            return times(other);
        }
        if (!readsMessage() && !other.readsKey()) {
            return other.times(this);
        }
        return equals(other) ? this : equals(other.not()) ? ZERO : UNKNOWN;
    }

    Bit or(Bit other) {
        return isOne() || other.isOne() ? ONE : xor(other).xor(and(other));
    }

    private Bit times(Bit ofKey) {
        if (size() * ofKey.size() > MOST_TERMS) {
            return UNKNOWN;
        }
        int[] products = new int[size() * ofKey.size()];
        Arrays.setAll(products, i -> terms[i / ofKey.size()] | ofKey.terms[i % ofKey.size()]);
        return new Bit(products);
    }

    /** Two unknown bits are equal here, which says nothing of their values. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bit bit && Arrays.equals(terms, bit.terms);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(terms);
    }
}
