package dev.weft.targets.arm.isa;

import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways in which an instruction holds a number. Sizes are those of its lanes, in bytes. */
public enum Immediate {
    NONE,
    /** A byte, rotated or repeated. */
    MODIFIED,
    PLAIN_12,
    PLAIN_16,
    SHIFT,
    LANE_SHIFT_LEFT,
    LANE_SHIFT_RIGHT,
    /** One byte of each lane, the others being zero; or for 64-bit lanes, bytes that are each 0 or 255. */
    SPLAT,
    BYTE_INDEX,
    /** A bit for each core register. */
    CORE_LIST,
    /** So many D registers from d8 on. */
    SAVED_DOUBLES,
    /** The shape of a {@link VptMask}. */
    VPT_MASK,
    /** This and the next two are distances from the instruction's own address. */
    NEAR_BRANCH,
    FAR_BRANCH,
    LOOP_END,
    OFFSET_12,
    /** MVE: seven bits and a sign, in units of one byte, of two, or of four. */
    OFFSET_BYTES,
    OFFSET_HALVES,
    OFFSET_WORDS,
    /** NEON: no offset, but the base may move on by the bytes transferred. */
    NEON_BASE,
    /** MVE's structured accesses: the same. */
    MVE_BASE,
    /** A base without any offset, that never moves. */
    BASE;

    /** The bits for a number, if it fits. */
    OptionalInt bits(long value, int size, boolean writeBack) {
        int v = (int) value;
        int laneBits = 8 * size;
        return switch (this) {
            case NONE, BASE -> when(value == 0 && !writeBack, 0);
            case MODIFIED -> modified(v);
            case PLAIN_12 -> when(value >= 0 && value < 1 << 12, scatter12(v));
            case PLAIN_16 -> when(value >= 0 && value < 1 << 16, scatter12(v & 0xfff) | v >> 12 << 16);
            case SHIFT -> when(value > 0 && value < 32, v >> 2 << 12 | (v & 3) << 6);
            case LANE_SHIFT_LEFT -> when(value >= 0 && value < laneBits, laneShift(laneBits + v));
            case LANE_SHIFT_RIGHT -> when(value > 0 && value <= laneBits, laneShift(2 * laneBits - v));
            case SPLAT -> splat(value, size);
            case BYTE_INDEX -> when(value >= 0 && value < 16, v << 8);
            case CORE_LIST -> when(Integer.bitCount(v) > 1 && (value & ~0x5fff) == 0, v);
            case SAVED_DOUBLES -> when(value > 0 && value <= 8, 2 * v);
            case VPT_MASK -> when(value > 0 && value < 16, v >> 3 << 22 | (v & 7) << 13);
            case NEAR_BRANCH -> when(v % 2 == 0 && Math.abs(value - 4) < 1 << 20, nearBranch((v - 4) >> 1));
            case FAR_BRANCH -> when(v % 2 == 0 && Math.abs(value - 4) < 1 << 22, farBranch((v - 4) >> 1));
            case LOOP_END -> when(v % 2 == 0 && value <= 0 && 4 - value < 1 << 12, loopEnd((4 - v) >> 1));
            case OFFSET_12 -> when(!writeBack && value >= 0 && value < 1 << 12, v);
            case OFFSET_BYTES -> offset7(value, 1, writeBack);
            case OFFSET_HALVES -> offset7(value, 2, writeBack);
            case OFFSET_WORDS -> offset7(value, 4, writeBack);
            case NEON_BASE -> when(writeBack || value == 0, writeBack ? 13 : 15);
            case MVE_BASE -> when(writeBack || value == 0, writeBack ? 1 << 21 : 0);
        };
    }

    String text(long value) {
        return switch (this) {
            case CORE_LIST ->
                IntStream.range(0, 15)
                        .filter(number -> (value >> number & 1) != 0)
                        .mapToObj(number -> Field.Rn.text(Register.core(number), 4))
                        .collect(Collectors.joining(", "));
            case SAVED_DOUBLES -> "d8-d" + (7 + value);
            case VPT_MASK -> VptMask.letters((int) value).substring(1);
            case NEAR_BRANCH, FAR_BRANCH, LOOP_END -> "#" + (value - 4);
            case SPLAT -> "#0x%x".formatted(value);
            default -> "#" + value;
        };
    }

    String address(String base, long offset, boolean writeBack) {
        return switch (this) {
            case NONE -> base;
            case BASE, NEON_BASE, MVE_BASE -> (writeBack ? "[%s]!" : "[%s]").formatted(base);
            default -> (writeBack ? "[%s], #%d" : "[%s, #%d]").formatted(base, offset);
        };
    }

    private static OptionalInt when(boolean fits, int bits) {
        return fits ? OptionalInt.of(bits) : OptionalInt.empty();
    }

    private static int scatter12(int value) {
        return value >> 11 << 26 | (value >> 8 & 7) << 12 | (value & 255);
    }

    private static OptionalInt modified(int value) {
        int[] repeats = {1, 0x00010001, 0x01000100, 0x01010101};
        for (int mode = 0; mode < repeats.length; mode++) {
            int repeated = value >> (mode == 2 ? 8 : 0) & 255;
            if (value == repeated * repeats[mode]) {
                return OptionalInt.of(scatter12(mode << 8 | repeated));
            }
        }
        int rotation = Integer.numberOfLeadingZeros(value) + 8;
        int rotated = Integer.rotateLeft(value, rotation);
        return when(rotated >>> 8 == 0, scatter12(rotation << 7 | (rotated & 127)));
    }

    private static int laneShift(int sevenBits) {
        return (sevenBits & 63) << 16 | sevenBits >> 6 << 7;
    }

    private static OptionalInt splat(long value, int size) {
        if (size == 8) {
            int chosen = 0;
            long expanded = 0;
            for (int i = 0; i < 8; i++) {
                chosen |= (int) (value >> (8 * i) & 1) << i;
                expanded |= ((value >> (8 * i) & 1) * 255) << (8 * i);
            }
            return when(expanded == value, splatFields(0xe, chosen) | 0x20);
        }
        int index = value == 0 ? 0 : Long.numberOfTrailingZeros(value) / 8;
        long chosen = value >>> (8 * index);
        int mode = size == 1 ? 0xe : size == 2 ? 8 + 2 * index : 2 * index;
        return when(index < size && chosen >>> 8 == 0, splatFields(mode, (int) chosen));
    }

    private static int splatFields(int mode, int chosen) {
        return chosen >> 7 << 28 | (chosen >> 4 & 7) << 16 | mode << 8 | (chosen & 15);
    }

    private static int nearBranch(int halfwords) {
        return (halfwords >>> 31) << 26
                | (halfwords >> 11 & 63) << 16
                | (halfwords >> 17 & 1) << 13
                | (halfwords >> 18 & 1) << 11
                | (halfwords & 0x7ff);
    }

    /** Within 4 MB, both J bits are always set, and the table has them. */
    private static int farBranch(int halfwords) {
        return (halfwords >>> 31) << 26 | (halfwords >> 11 & 0x3ff) << 16 | (halfwords & 0x7ff);
    }

    private static int loopEnd(int halfwords) {
        return (halfwords & 1) << 11 | (halfwords & ~1);
    }

    private static OptionalInt offset7(long value, int unit, boolean writeBack) {
        long units = Math.abs(value) / unit;
        return when(
                value % unit == 0 && units < 128,
                (writeBack ? 1 << 21 : 1 << 24) | (value < 0 ? 0 : 1 << 23) | (int) units);
    }
}
