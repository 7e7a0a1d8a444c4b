package dev.weft.benchmarks;

import static dev.weft.benchmarks.Vectors.BYTES;
import static dev.weft.benchmarks.Vectors.HALF_BYTES;
import static dev.weft.benchmarks.Vectors.INTS;
import static dev.weft.benchmarks.Vectors.SHORTS;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.B2S;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import org.openjdk.jmh.annotations.Benchmark;

/** Loops that keep a sum. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Reduction extends Workloads {
    private static final int THRESHOLD = 20;

    private byte[] a;
    private byte[] b;
    private final CLoop countAboveInC = new CLoop("countAbove");
    private final CLoop byteDotInC = new CLoop("byteDot");

    @Override
    void prepare() {
        a = bytes(size);
        b = bytes(size);
    }

    @Benchmark
    public int countAbove() {
        return countAbove(a, 0);
    }

    private static int countAbove(byte[] samples, int from) {
        int count = 0;
        for (int i = from; i < samples.length; i++) {
            if (samples[i] >= THRESHOLD) {
                count++;
            }
        }
        return count;
    }

    @Benchmark
    public int countAboveByC() throws Throwable {
        return countAboveInC.call(ofArray(a), NULL, NULL, size);
    }

    @Benchmark
    public int countAboveByVectorApi() {
        int count = 0;
        int i = 0;
        for (; i < BYTES.loopBound(size); i += BYTES.length()) {
            count += ByteVector.fromArray(BYTES, a, i)
                    .compare(GE, (byte) THRESHOLD)
                    .trueCount();
        }
        return count + countAbove(a, i);
    }

    @Benchmark
    public int byteDot() {
        return byteDot(a, b, 0);
    }

    private static int byteDot(byte[] a, byte[] b, int from) {
        int sum = 0;
        for (int i = from; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    @Benchmark
    public int byteDotByC() throws Throwable {
        return byteDotInC.call(ofArray(a), ofArray(b), NULL, size);
    }

    @Benchmark
    public int byteDotByVectorApi() {
        IntVector sums = IntVector.zero(INTS);
        int i = 0;
        for (; i < HALF_BYTES.loopBound(size); i += HALF_BYTES.length()) {
            IntVector pairs = ByteVector.fromArray(HALF_BYTES, a, i)
                    .convertShape(B2S, SHORTS, 0)
                    .mul(ByteVector.fromArray(HALF_BYTES, b, i).convertShape(B2S, SHORTS, 0))
                    .reinterpretAsInts();
            sums = sums.add(
                    pairs.lanewise(ASHR, 16).add(pairs.lanewise(LSHL, 16).lanewise(ASHR, 16)));
        }
        return sums.reduceLanes(ADD) + byteDot(a, b, i);
    }
}
