package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Type;

/**
 * The values that an integer may have.
 *
 * @param min signed, like {@code max}
 * @param bits those that may be set, in the form that {@link Type#wrap} gives
 */
public record Range(Type type, long min, long max, long bits) {
    public static Range all(Type type) {
        return new Range(type, type.wrap(type.minValue()), type.wrap(type.maxValue()), -1);
    }

    /** The interval, or everything if it does not fit the type and so wraps. */
    public static Range between(Type type, long min, long max) {
        if (type.wrap(min) != min || type.wrap(max) != max) {
            return all(type);
        }
        return new Range(type, min, max, min == max ? min : min >= 0 ? upTo(max) : -1);
    }

    /** The highest set bit and all bits below it. */
    public static long upTo(long bits) {
        return bits == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(bits);
    }

    /** This range, given that no other bits are set. */
    public Range within(long possible) {
        long both = bits & type.wrap(possible);
        if (both < 0) {
            return new Range(type, min, max, both);
        }
        long newMin = Math.max(min, 0);
        long newMax = Math.min(max, both);
        return new Range(type, newMin, newMax, both & upTo(max));
    }

    public Range union(Range other) {
        return new Range(type, Math.min(min, other.min), Math.max(max, other.max), bits | other.bits);
    }

    public boolean isNonNegative() {
        return min >= 0;
    }

    /** The greatest value when the bits are read as unsigned. For an I64 it may itself look negative. */
    public long unsignedMax() {
        return type.unsigned(min >= 0 || max < 0 ? max : bits);
    }

    /** Whether extending the low bytes, with or without their sign, gives the same number back. */
    public boolean fits(Type lane, boolean signed) {
        return signed ? min >= lane.minValue() && max <= lane.maxValue() : min >= 0 && lane.unsigned(max) == max;
    }

    /** Whether sums and differences of such ranges can be worked out in a long. */
    boolean isModest() {
        return min > -(1L << 62) && max < 1L << 62;
    }
}
