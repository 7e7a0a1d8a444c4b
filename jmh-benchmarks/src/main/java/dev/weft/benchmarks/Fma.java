package dev.weft.benchmarks;

import static dev.weft.benchmarks.Vectors.FLOATS;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;

import dev.weft.benchmarks.Vectors.Third;
import jdk.incubator.vector.FloatVector;
import org.openjdk.jmh.annotations.Benchmark;

/** Loops with {@code Math.fma}. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Fma extends Workloads {
    private static final class Shuffles {
        static final Third<Float> X = Third.of(FLOATS, 0);
        static final Third<Float> Y = Third.of(FLOATS, 1);
        static final Third<Float> Z = Third.of(FLOATS, 2);
    }

    private float[] points;
    private float[] lengths;
    private final CLoop lengthSquaredInC = new CLoop("lengthSquared");

    @Override
    void prepare() {
        points = floats(3 * size);
        lengths = new float[size];
    }

    @Benchmark
    public float[] lengthSquared() {
        return lengthSquared(points, lengths, 0);
    }

    private static float[] lengthSquared(float[] xyz, float[] out, int from) {
        for (int i = from; i < out.length; i++) {
            float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
            out[i] = Math.fma(z, z, Math.fma(y, y, x * x));
        }
        return out;
    }

    @Benchmark
    public float[] lengthSquaredByC() throws Throwable {
        lengthSquaredInC.call(ofArray(points), ofArray(lengths), NULL, size);
        return lengths;
    }

    @Benchmark
    public float[] lengthSquaredByVectorApi() {
        int i = 0;
        for (; i < FLOATS.loopBound(size); i += FLOATS.length()) {
            FloatVector first = FloatVector.fromArray(FLOATS, points, 3 * i);
            FloatVector second = FloatVector.fromArray(FLOATS, points, 3 * i + FLOATS.length());
            FloatVector third = FloatVector.fromArray(FLOATS, points, 3 * i + 2 * FLOATS.length());
            FloatVector x = first.blend(second, Shuffles.X.fromSecond())
                    .blend(third, Shuffles.X.fromThird())
                    .rearrange(Shuffles.X.order());
            FloatVector y = first.blend(second, Shuffles.Y.fromSecond())
                    .blend(third, Shuffles.Y.fromThird())
                    .rearrange(Shuffles.Y.order());
            FloatVector z = first.blend(second, Shuffles.Z.fromSecond())
                    .blend(third, Shuffles.Z.fromThird())
                    .rearrange(Shuffles.Z.order());
            z.fma(z, y.fma(y, x.mul(x))).intoArray(lengths, i);
        }
        return lengthSquared(points, lengths, i);
    }
}
