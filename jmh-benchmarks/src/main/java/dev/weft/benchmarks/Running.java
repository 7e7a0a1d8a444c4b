package dev.weft.benchmarks;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.Adler32;
import org.openjdk.jmh.annotations.Benchmark;

/** Loops in which each iteration needs a value from the one before. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Running extends Workloads {
    private static final int ADLER_BASE = 65521;

    /** So many bytes cannot overflow a signed int. */
    private static final int ADLER_CHUNK = 3800;

    private byte[] data;
    private int[] values;
    private int[] sums;

    private final Adler32 jdk = new Adler32();
    private final CLoop prefixSumInC = new CLoop("prefixSum");
    private final CLoop adler32InC = new CLoop("adler32");
    private final CLoop hashInC = new CLoop("hash");
    private final CLoop argmaxInC = new CLoop("argmax");

    @Override
    void prepare() {
        data = bytes(size);
        values = new SplittableRandom(1).ints(size).toArray();
        sums = new int[size];
    }

    @Benchmark
    public int[] prefixSum() {
        prefixSum(values, sums);
        return sums;
    }

    private static void prefixSum(int[] values, int[] sums) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i];
            sums[i] = sum;
        }
    }

    @Benchmark
    public int[] prefixSumByC() throws Throwable {
        prefixSumInC.call(ofArray(values), ofArray(sums), NULL, size);
        return sums;
    }

    @Benchmark
    public int adler32() {
        return adler32(data);
    }

    private static int adler32(byte[] data) {
        int a = 1;
        int b = 0;
        for (int from = 0; from < data.length; from += ADLER_CHUNK) {
            int to = Math.min(data.length, from + ADLER_CHUNK);
            for (int i = from; i < to; i++) {
                a += data[i] & 255;
                b += a;
            }
            a %= ADLER_BASE;
            b %= ADLER_BASE;
        }
        return (b << 16) | a;
    }

    @Benchmark
    public int adler32ByC() throws Throwable {
        return adler32InC.call(ofArray(data), NULL, NULL, size);
    }

    @Benchmark
    public int adler32ByJdk() {
        jdk.reset();
        jdk.update(data);
        return (int) jdk.getValue();
    }

    @Benchmark
    public int hash() {
        return hash(data);
    }

    private static int hash(byte[] data) {
        int hash = 1;
        for (byte b : data) {
            hash = 31 * hash + b;
        }
        return hash;
    }

    @Benchmark
    public int hashByC() throws Throwable {
        return hashInC.call(ofArray(data), NULL, NULL, size);
    }

    @Benchmark
    public int hashByJdk() {
        return Arrays.hashCode(data);
    }

    @Benchmark
    public int argmax() {
        return argmax(values);
    }

    private static int argmax(int[] values) {
        int max = Integer.MIN_VALUE;
        int at = 0;
        for (int i = 0; i < values.length; i++) {
            if (values[i] > max) {
                max = values[i];
                at = i;
            }
        }
        return at;
    }

    @Benchmark
    public int argmaxByC() throws Throwable {
        return argmaxInC.call(ofArray(values), NULL, NULL, size);
    }
}
