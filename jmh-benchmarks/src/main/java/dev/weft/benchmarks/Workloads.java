package dev.weft.benchmarks;

import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A family of benchmarks over {@code size} elements of seeded random data. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public abstract class Workloads {
    /** Pixels, samples or bytes. */
    @Param("4096")
    public int size;

    private final SplittableRandom random = new SplittableRandom(1);

    @Setup
    public final void setUp() throws Throwable {
        prepare();
    }

    abstract void prepare() throws Throwable;

    final byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    final short[] shorts(int length) {
        short[] shorts = new short[length];
        for (int i = 0; i < length; i++) {
            shorts[i] = (short) random.nextInt();
        }
        return shorts;
    }

    final float[] floats(int length) {
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) {
            floats[i] = random.nextFloat(-1, 1);
        }
        return floats;
    }
}
