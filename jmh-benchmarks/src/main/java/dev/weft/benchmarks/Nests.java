package dev.weft.benchmarks;

import static java.lang.foreign.MemorySegment.ofArray;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/** Filters of {@code size} outputs, whose taps are counted at run time; and products of two 256 by 256 matrices. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Nests extends Workloads {
    /** Of a matrix, and the width of an image. */
    private static final int SIDE = 256;

    private static final int MOST_TAPS = 63;
    private static final int BLUR_TAPS = 9;

    private int rows;
    private float[] samples;
    private float[] weights;
    private float[] filtered;
    private float[] image;
    private float[] blurred;
    private int[] argb;
    private int[] sharpened;
    private final int[] sharpen = {-1, -1, -1, -1, 24, -1, -1, -1, -1};
    private float[] left;
    private float[] right;
    private float[] product;
    private final CLoop firInC = new CLoop("fir");
    private final CLoop blurInC = new CLoop("blur");
    private final CLoop argb3x3InC = new CLoop("argb3x3");
    private final CLoop productIjkInC = new CLoop("productIjk");
    private final CLoop productIkjInC = new CLoop("productIkj");

    @Override
    void prepare() {
        rows = Math.ceilDiv(size, SIDE);
        samples = floats(size + MOST_TAPS);
        weights = floats(MOST_TAPS);
        filtered = new float[size];
        // The second half is for the pass along the rows.
        image = floats(2 * rows * SIDE);
        blurred = new float[rows * SIDE];
        argb = new SplittableRandom(1).ints((rows + 2L) * SIDE).toArray();
        sharpened = new int[argb.length];
        left = floats(SIDE * SIDE);
        right = floats(SIDE * SIDE);
        product = new float[SIDE * SIDE];
    }

    @Benchmark
    public float[] fir5() {
        fir(samples, weights, filtered, 5);
        return filtered;
    }

    @Benchmark
    public float[] fir5ByC() throws Throwable {
        firInC.call(ofArray(samples), ofArray(weights), ofArray(filtered), withTaps(size, 5));
        return filtered;
    }

    @Benchmark
    public float[] fir17() {
        fir(samples, weights, filtered, 17);
        return filtered;
    }

    @Benchmark
    public float[] fir17ByC() throws Throwable {
        firInC.call(ofArray(samples), ofArray(weights), ofArray(filtered), withTaps(size, 17));
        return filtered;
    }

    @Benchmark
    public float[] fir63() {
        fir(samples, weights, filtered, 63);
        return filtered;
    }

    @Benchmark
    public float[] fir63ByC() throws Throwable {
        firInC.call(ofArray(samples), ofArray(weights), ofArray(filtered), withTaps(size, 63));
        return filtered;
    }

    /** A function in C takes one count, so its low six bits hold the taps. */
    private static int withTaps(int count, int taps) {
        return count << 6 | taps;
    }

    private static void fir(float[] in, float[] weights, float[] out, int taps) {
        for (int i = 0; i < out.length; i++) {
            float sum = 0;
            for (int k = 0; k < taps; k++) {
                sum += weights[k] * in[i + k];
            }
            out[i] = sum;
        }
    }

    @Benchmark
    public float[] blur() {
        blur(image, weights, blurred, SIDE, rows, BLUR_TAPS);
        return blurred;
    }

    private static void blur(float[] image, float[] weights, float[] out, int width, int height, int taps) {
        int radius = taps / 2;
        int half = width * height;
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                float sum = 0;
                for (int k = 0; k < taps; k++) {
                    sum += weights[k] * image[y * width + Math.min(Math.max(x + k - radius, 0), width - 1)];
                }
                out[y * width + x] = sum;
            }
        }
        System.arraycopy(out, 0, image, half, half);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                float sum = 0;
                for (int k = 0; k < taps; k++) {
                    sum += weights[k] * image[half + Math.min(Math.max(y + k - radius, 0), height - 1) * width + x];
                }
                out[y * width + x] = sum;
            }
        }
    }

    @Benchmark
    public float[] blurByC() throws Throwable {
        blurInC.call(ofArray(image), ofArray(weights), ofArray(blurred), withTaps(rows, BLUR_TAPS));
        return blurred;
    }

    @Benchmark
    public int[] argb3x3() {
        argb3x3(argb, sharpen, sharpened, SIDE, rows);
        return sharpened;
    }

    private static void argb3x3(int[] in, int[] weights, int[] out, int width, int height) {
        for (int y = 1; y <= height; y++) {
            for (int x = 1; x < width - 1; x++) {
                int r = 0;
                int g = 0;
                int b = 0;
                for (int dy = 0; dy < 3; dy++) {
                    for (int dx = 0; dx < 3; dx++) {
                        int pixel = in[(y + dy - 1) * width + x + dx - 1];
                        int weight = weights[3 * dy + dx];
                        r += weight * ((pixel >> 16) & 255);
                        g += weight * ((pixel >> 8) & 255);
                        b += weight * (pixel & 255);
                    }
                }
                out[y * width + x] =
                        (in[y * width + x] & 0xFF000000) | (toByte(r) << 16) | (toByte(g) << 8) | toByte(b);
            }
        }
    }

    private static int toByte(int sixteenths) {
        return Math.min(Math.max(sixteenths >> 4, 0), 255);
    }

    @Benchmark
    public int[] argb3x3ByC() throws Throwable {
        argb3x3InC.call(ofArray(argb), ofArray(sharpen), ofArray(sharpened), rows);
        return sharpened;
    }

    @Benchmark
    public float[] productIjk() {
        productIjk(left, right, product, SIDE);
        return product;
    }

    private static void productIjk(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++) {
                    sum += a[i * n + k] * b[k * n + j];
                }
                c[i * n + j] = sum;
            }
        }
    }

    @Benchmark
    public float[] productIjkByC() throws Throwable {
        productIjkInC.call(ofArray(left), ofArray(right), ofArray(product), SIDE);
        return product;
    }

    @Benchmark
    public float[] productIkj() {
        Arrays.fill(product, 0);
        productIkj(left, right, product, SIDE);
        return product;
    }

    private static void productIkj(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < n; k++) {
                float factor = a[i * n + k];
                for (int j = 0; j < n; j++) {
                    c[i * n + j] += factor * b[k * n + j];
                }
            }
        }
    }

    @Benchmark
    public float[] productIkjByC() throws Throwable {
        Arrays.fill(product, 0);
        productIkjInC.call(ofArray(left), ofArray(right), ofArray(product), SIDE);
        return product;
    }
}
