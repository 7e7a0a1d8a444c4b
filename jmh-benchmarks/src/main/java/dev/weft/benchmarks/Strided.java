package dev.weft.benchmarks;

import static dev.weft.benchmarks.Vectors.BYTES;
import static dev.weft.benchmarks.Vectors.FLOATS;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.REVERSE_BYTES;

import dev.weft.benchmarks.Vectors.Third;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShuffle;
import org.openjdk.jmh.annotations.Benchmark;

/** Loops over interleaved data. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Strided extends Workloads {
    private static final class Shuffles {
        static final Third<Byte> RED = Third.of(BYTES, 0);
        static final Third<Byte> GREEN = Third.of(BYTES, 1);
        static final Third<Byte> BLUE = Third.of(BYTES, 2);
        static final VectorShuffle<Float> REAL = VectorShuffle.fromOp(FLOATS, lane -> lane & ~1);
        static final VectorShuffle<Float> IMAGINARY = VectorShuffle.fromOp(FLOATS, lane -> lane | 1);
        static final VectorShuffle<Float> SWAP = VectorShuffle.fromOp(FLOATS, lane -> lane ^ 1);
        static final FloatVector SIGNS =
                FloatVector.broadcast(FLOATS, 1).blend(-1, Vectors.mask(FLOATS, lane -> lane % 2 == 0));
    }

    private byte[] pixels;
    private byte[] gray;
    private float[] a;
    private float[] b;
    private float[] product;
    private final CLoop rgbToGrayInC = new CLoop("rgbToGray");
    private final CLoop rgbaToAbgrInC = new CLoop("rgbaToAbgr");
    private final CLoop complexMultiplyInC = new CLoop("complexMultiply");

    @Override
    void prepare() {
        pixels = bytes(4 * size);
        gray = new byte[size];
        a = floats(2 * size);
        b = floats(2 * size);
        product = new float[2 * size];
    }

    @Benchmark
    public byte[] rgbToGray() {
        return rgbToGray(pixels, gray, 0);
    }

    private static byte[] rgbToGray(byte[] rgb, byte[] gray, int from) {
        for (int i = from; i < gray.length; i++) {
            gray[i] = (byte)
                    ((77 * (rgb[3 * i] & 255) + 150 * (rgb[3 * i + 1] & 255) + 29 * (rgb[3 * i + 2] & 255)) >> 8);
        }
        return gray;
    }

    @Benchmark
    public byte[] rgbToGrayByC() throws Throwable {
        rgbToGrayInC.call(ofArray(pixels), ofArray(gray), NULL, size);
        return gray;
    }

    @Benchmark
    public byte[] rgbToGrayByVectorApi() {
        int i = 0;
        for (; i < BYTES.loopBound(size); i += BYTES.length()) {
            ByteVector first = ByteVector.fromArray(BYTES, pixels, 3 * i);
            ByteVector second = ByteVector.fromArray(BYTES, pixels, 3 * i + BYTES.length());
            ByteVector third = ByteVector.fromArray(BYTES, pixels, 3 * i + 2 * BYTES.length());
            ShortVector r = first.blend(second, Shuffles.RED.fromSecond())
                    .blend(third, Shuffles.RED.fromThird())
                    .rearrange(Shuffles.RED.order())
                    .reinterpretAsShorts();
            ShortVector g = first.blend(second, Shuffles.GREEN.fromSecond())
                    .blend(third, Shuffles.GREEN.fromThird())
                    .rearrange(Shuffles.GREEN.order())
                    .reinterpretAsShorts();
            ShortVector bl = first.blend(second, Shuffles.BLUE.fromSecond())
                    .blend(third, Shuffles.BLUE.fromThird())
                    .rearrange(Shuffles.BLUE.order())
                    .reinterpretAsShorts();
            ShortVector even = r.and((short) 255)
                    .mul((short) 77)
                    .add(g.and((short) 255).mul((short) 150))
                    .add(bl.and((short) 255).mul((short) 29));
            ShortVector odd = r.lanewise(LSHR, 8)
                    .mul((short) 77)
                    .add(g.lanewise(LSHR, 8).mul((short) 150))
                    .add(bl.lanewise(LSHR, 8).mul((short) 29));
            even.lanewise(LSHR, 8)
                    .or(odd.and((short) 0xFF00))
                    .reinterpretAsBytes()
                    .intoArray(gray, i);
        }
        return rgbToGray(pixels, gray, i);
    }

    @Benchmark
    public byte[] rgbaToAbgr() {
        return rgbaToAbgr(pixels, 0);
    }

    private static byte[] rgbaToAbgr(byte[] pixels, int from) {
        for (int p = from; p + 3 < pixels.length; p += 4) {
            byte r = pixels[p], g = pixels[p + 1], b = pixels[p + 2], a = pixels[p + 3];
            pixels[p] = a;
            pixels[p + 1] = b;
            pixels[p + 2] = g;
            pixels[p + 3] = r;
        }
        return pixels;
    }

    @Benchmark
    public byte[] rgbaToAbgrByC() throws Throwable {
        rgbaToAbgrInC.call(ofArray(pixels), NULL, NULL, size);
        return pixels;
    }

    @Benchmark
    public byte[] rgbaToAbgrByVectorApi() {
        int p = 0;
        for (; p < BYTES.loopBound(pixels.length); p += BYTES.length()) {
            ByteVector.fromArray(BYTES, pixels, p)
                    .reinterpretAsInts()
                    .lanewise(REVERSE_BYTES)
                    .reinterpretAsBytes()
                    .intoArray(pixels, p);
        }
        return rgbaToAbgr(pixels, p);
    }

    @Benchmark
    public float[] complexMultiply() {
        return complexMultiply(a, b, product, 0);
    }

    private static float[] complexMultiply(float[] a, float[] b, float[] c, int from) {
        for (int i = from; i < c.length; i += 2) {
            float re = a[i] * b[i] - a[i + 1] * b[i + 1];
            float im = a[i] * b[i + 1] + a[i + 1] * b[i];
            c[i] = re;
            c[i + 1] = im;
        }
        return c;
    }

    @Benchmark
    public float[] complexMultiplyByC() throws Throwable {
        complexMultiplyInC.call(ofArray(a), ofArray(b), ofArray(product), size);
        return product;
    }

    @Benchmark
    public float[] complexMultiplyByVectorApi() {
        int i = 0;
        for (; i < FLOATS.loopBound(product.length); i += FLOATS.length()) {
            FloatVector x = FloatVector.fromArray(FLOATS, a, i);
            FloatVector y = FloatVector.fromArray(FLOATS, b, i);
            FloatVector crossed = x.rearrange(Shuffles.IMAGINARY).mul(y.rearrange(Shuffles.SWAP));
            crossed.fma(Shuffles.SIGNS, x.rearrange(Shuffles.REAL).mul(y)).intoArray(product, i);
        }
        return complexMultiply(a, b, product, i);
    }
}
