package dev.weft.benchmarks;

import static dev.weft.benchmarks.Vectors.BYTES;
import static dev.weft.benchmarks.Vectors.SHORTS;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.SADD;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.ShortVector;
import org.openjdk.jmh.annotations.Benchmark;

/** Loops that branch on each element. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Predicated extends Workloads {
    private byte[] text;
    private byte[] upper;
    private short[] left;
    private short[] right;
    private short[] mix;
    private final CLoop upperCaseInC = new CLoop("upperCase");
    private final CLoop mixClippedInC = new CLoop("mixClipped");

    @Override
    void prepare() {
        text = bytes(size);
        upper = new byte[size];
        left = shorts(size);
        right = shorts(size);
        mix = new short[size];
    }

    @Benchmark
    public byte[] upperCase() {
        return upperCase(text, upper, 0);
    }

    private static byte[] upperCase(byte[] in, byte[] out, int from) {
        for (int i = from; i < in.length; i++) {
            byte c = in[i];
            out[i] = c >= 'a' && c <= 'z' ? (byte) (c - 32) : c;
        }
        return out;
    }

    @Benchmark
    public byte[] upperCaseByC() throws Throwable {
        upperCaseInC.call(ofArray(text), ofArray(upper), NULL, size);
        return upper;
    }

    @Benchmark
    public byte[] upperCaseByVectorApi() {
        int i = 0;
        for (; i < BYTES.loopBound(size); i += BYTES.length()) {
            ByteVector c = ByteVector.fromArray(BYTES, text, i);
            c.sub((byte) 32, c.compare(GE, (byte) 'a').and(c.compare(LE, (byte) 'z')))
                    .intoArray(upper, i);
        }
        return upperCase(text, upper, i);
    }

    @Benchmark
    public short[] mixClipped() {
        return mixClipped(left, right, mix, 0);
    }

    private static short[] mixClipped(short[] a, short[] b, short[] out, int from) {
        for (int i = from; i < out.length; i++) {
            int sum = a[i] + b[i];
            if (sum > Short.MAX_VALUE) {
                sum = Short.MAX_VALUE;
            } else if (sum < Short.MIN_VALUE) {
                sum = Short.MIN_VALUE;
            }
            out[i] = (short) sum;
        }
        return out;
    }

    @Benchmark
    public short[] mixClippedByC() throws Throwable {
        mixClippedInC.call(ofArray(left), ofArray(right), ofArray(mix), size);
        return mix;
    }

    @Benchmark
    public short[] mixClippedByVectorApi() {
        int i = 0;
        for (; i < SHORTS.loopBound(size); i += SHORTS.length()) {
            ShortVector.fromArray(SHORTS, left, i)
                    .lanewise(SADD, ShortVector.fromArray(SHORTS, right, i))
                    .intoArray(mix, i);
        }
        return mixClipped(left, right, mix, i);
    }
}
