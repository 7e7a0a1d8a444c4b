package dev.weft.tests.harness;

import java.util.SplittableRandom;

/** Numbers close to where arithmetic wraps around: by itself, once it is narrowed, or once it is scaled. */
final class WildValues {
    private static final int[] SCALES = {2, 3, 4, 4, 4, 5, 6, 8, 8};

    private final SplittableRandom random;

    /** Several values of one call lie around this, so that a counter has a short way from one to the next. */
    private final long shared;

    WildValues(SplittableRandom random) {
        this.random = random;
        this.shared = landmark(Integer.SIZE);
    }

    /** A value for a parameter of so many bits, in place of a valid one. */
    long insteadOf(long valid, int bits) {
        if (random.nextInt(3) == 0) {
            return valid + wrap(random.nextBoolean() ? Integer.SIZE : bits);
        }
        return near(random.nextBoolean() ? shared : landmark(random.nextBoolean() ? Integer.SIZE : bits));
    }

    /** A number with a small multiple that wraps around to about zero, so that an index made with it looks valid. */
    private long wrap(int bits) {
        int scale = SCALES[random.nextInt(SCALES.length)];
        long first = Long.divideUnsigned(-1L >>> (Long.SIZE - bits), scale) + 1;
        return first * (random.nextBoolean() ? 1 : random.nextInt(1, scale));
    }

    private long near(long landmark) {
        int reach = random.nextBoolean() ? 3 : 40;
        return landmark + random.nextInt(-reach, reach + 1);
    }

    private long landmark(int bits) {
        long sign = random.nextBoolean() ? 1 : -1;
        return switch (random.nextInt(8)) {
            case 0, 1 -> 0;
            case 2, 3 -> sign << (bits - 1);
            case 4 -> random.nextBoolean() ? 0 : sign << (bits - random.nextInt(4));
            case 5 -> wrap(bits);
            case 6 -> sign << (8 * random.nextInt(1, 3) - random.nextInt(2));
            default -> random.nextLong() >> random.nextInt(Long.SIZE - bits, Long.SIZE);
        };
    }
}
