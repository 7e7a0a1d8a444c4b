package dev.weft.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Loops that look like gains and are not. Weft should be level with C2 on each. Two of them first run on other data for
 * five seconds, and are taken meanwhile.
 */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Setbacks extends Workloads {
    private static final long CHANGE_AFTER_NANOS = 5_000_000_000L;
    private static final int ROW = 128;

    private final int[] words = new int[68];
    private final int[] pairs = new int[64];
    private final byte[] row = new byte[3 * ROW];
    private final byte[] truncatedRow = new byte[3 * (ROW - 1)];
    private final byte[] grayRow = new byte[ROW];
    private byte[] rgb;
    private byte[] out;
    private List<Integer> weights;
    private double[] mostlySilent;
    private double[] levels;
    private byte[] shortFields;
    private byte[] oneField;
    private boolean hasChanged;

    @Override
    void prepare() {
        rgb = bytes(3 * size);
        out = new byte[size];
        weights = IntStream.range(0, size).boxed().toList();
        mostlySilent = new double[size];
        Arrays.fill(mostlySilent, 0, size / 100, 0.5);
        levels = new double[size];
        oneField = new byte[size];
        Arrays.fill(oneField, (byte) 'a');
        shortFields = oneField.clone();
        for (int i = 3; i < size; i += 4) {
            shortFields[i] = ',';
        }
    }

    /** The first call stands for all that the program did before its data changed. */
    private void runFirstPhase(Runnable work) {
        if (!hasChanged) {
            hasChanged = true;
            for (long end = System.nanoTime() + CHANGE_AFTER_NANOS; System.nanoTime() - end < 0; ) {
                work.run();
            }
        }
    }

    @Benchmark
    public long coldBranchTurnsHot() {
        runFirstPhase(() -> grayOrWeigh(rgb, out, weights, false));
        return grayOrWeigh(rgb, out, weights, true);
    }

    private static long grayOrWeigh(byte[] rgb, byte[] gray, List<Integer> weights, boolean onlyWeigh) {
        long sum = 0;
        if (onlyWeigh) {
            for (int weight : weights) {
                sum += weight;
            }
        } else {
            for (int i = 0; i < gray.length; i++) {
                gray[i] = gray(rgb, i);
            }
        }
        return sum;
    }

    private static byte gray(byte[] rgb, int i) {
        return (byte) (((rgb[3 * i] & 255) + 2 * (rgb[3 * i + 1] & 255) + (rgb[3 * i + 2] & 255)) >> 2);
    }

    @Benchmark
    public int frequentExceptions() {
        int whole = 0;
        for (int y = 0; y * ROW < size; y++) {
            whole += toGrayIfWhole(y % 4 == 3 ? truncatedRow : row, grayRow) ? 1 : 0;
        }
        return whole;
    }

    private static boolean toGrayIfWhole(byte[] rgb, byte[] gray) {
        try {
            for (int i = 0; i < gray.length; i++) {
                gray[i] = gray(rgb, i);
            }
            return true;
        } catch (ArrayIndexOutOfBoundsException _) {
            return false;
        }
    }

    @Benchmark
    public double[] rareCostlyBranch() {
        double[] in = mostlySilent;
        double[] compressed = levels;
        for (int i = 0; i < in.length; i++) {
            double level = in[i];
            compressed[i] = level > 0.001 ? Math.sqrt(level) / (level + 1) / Math.sqrt(level + 2) / (level + 3) : 0;
        }
        return compressed;
    }

    @Benchmark
    public byte[] earlyExitAfterTakeover() {
        runFirstPhase(() -> upperCaseLine(oneField, out));
        return upperCaseLine(shortFields, out);
    }

    private static byte[] upperCaseLine(byte[] line, byte[] out) {
        for (int at = 0; at < line.length; ) {
            at = upperCaseField(line, at, out) + 1;
        }
        return out;
    }

    private static int upperCaseField(byte[] line, int from, byte[] out) {
        int i = from;
        for (; i < line.length && line[i] != ','; i++) {
            out[i] = (byte) (line[i] >= 'a' && line[i] <= 'z' ? line[i] - 32 : line[i]);
        }
        return i;
    }

    @Benchmark
    public int[] shortRecurrence() {
        for (int block = 0; block * pairs.length < size; block++) {
            for (int i = 0; i < 16; i++) {
                words[i] = words[i] * 31 + pairs[63 - 3 * i] + i;
            }
            schedule(words, pairs);
        }
        return pairs;
    }

    /** A hash's message schedule, in which each word needs the one three before it. */
    private static void schedule(int[] w, int[] pairs) {
        for (int i = 16; i < 68; i++) {
            int x = w[i - 16] ^ w[i - 9] ^ Integer.rotateLeft(w[i - 3], 15);
            w[i] = x
                    ^ Integer.rotateLeft(x, 15)
                    ^ Integer.rotateLeft(x, 23)
                    ^ Integer.rotateLeft(w[i - 13], 7)
                    ^ w[i - 6];
        }
        for (int i = 0; i < 64; i++) {
            pairs[i] = w[i] ^ w[i + 4];
        }
    }
}
