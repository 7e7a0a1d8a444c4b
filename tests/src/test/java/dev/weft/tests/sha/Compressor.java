package dev.weft.tests.sha;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** A hash's compression function, with all that it writes in the open. */
public abstract class Compressor {
    /** How the next copy that is loaded differs from the standard, if at all. */
    public static Flaw nextFlaw = Flaw.NONE;

    public enum Flaw {
        NONE,
        ROUND_ROTATION,
        /** For SHA-1, that makes it SHA-0. */
        SCHEDULE_ROTATION,
        TRUTH_TABLE,
        CONSTANT
    }

    public int[] state;
    public int[] schedule;

    protected Compressor(int[] state, int scheduleLength) {
        this.state = state;
        this.schedule = new int[scheduleLength];
    }

    public abstract void block(byte[] in, int at);

    public abstract int[] constants();

    /** One of a class of its own, which has its own profile, code and constants. */
    static Compressor copy(Class<? extends Compressor> spelling, Flaw flaw)
            throws IOException, ReflectiveOperationException {
        try (InputStream file =
                Objects.requireNonNull(spelling.getResourceAsStream(spelling.getSimpleName() + ".class"))) {
            byte[] code = file.readAllBytes();
            Class<?> copy = new ClassLoader(spelling.getClassLoader()) {
                final Class<?> defined = defineClass(spelling.getName(), code, 0, code.length);
            }.defined;
            nextFlaw = flaw;
            return (Compressor) copy.getConstructor().newInstance();
        }
    }

    protected static int bigEndian(byte[] in, int at) {
        return in[at] << 24 | (in[at + 1] & 255) << 16 | (in[at + 2] & 255) << 8 | (in[at + 3] & 255);
    }

    /** The first 32 bits of the fractions of some root of the first primes. */
    protected static int[] roots(DoubleUnaryOperator root, int count) {
        return IntStream.iterate(2, n -> n + 1)
                .filter(n -> IntStream.range(2, n).allMatch(divisor -> n % divisor != 0))
                .limit(count)
                .map(prime -> (int) (long) (root.applyAsDouble(prime) * 0x1p32))
                .toArray();
    }
}
