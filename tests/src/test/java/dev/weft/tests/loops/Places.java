package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Direct;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Offset;
import dev.weft.tests.harness.Case.Range;
import dev.weft.tests.harness.Case.Rows;
import dev.weft.tests.harness.Case.Table;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Loops that reach their data through fields, rows, helpers, buffers and handles. */
@SuppressWarnings({"OperatorPrecedence", "NarrowingCompoundAssignment"}) // Spelled as in real code.
final class Places {
    private Places() {}

    private static final VarHandle BIG_INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LITTLE_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    static final class Image {
        byte[] data;
        int pixels;
        int position;
        int bands;
        int[] bandOffsets = {};

        Image(byte[] data, int pixels) {
            this.data = data;
            this.pixels = pixels;
        }

        int sample(int pixel, int band) {
            return data[3 * pixel + band] & 0xFF;
        }

        void lumaInto(Image gray) {
            for (int i = 0; i < pixels; i++)
                gray.data[i] = (byte) (sample(i, 0) + 2 * sample(i, 1) + sample(i, 2) >> 2);
        }

        void append(short[] samples) {
            for (short sample : samples) {
                data[position++] = (byte) (sample >> 8);
                data[position++] = (byte) sample;
            }
        }

        void extractBand(int band, int[] out) {
            for (int i = 0; i < pixels; i++) out[i] = data[i * bands + band] & 255;
        }

        void averageBands(byte[] out) {
            for (int i = 0, p = 0; i < pixels; i++) {
                int sum = 0;
                for (int band = 0; band < bands; band++) sum += data[p++] & 255;
                out[i] = (byte) (sum / bands);
            }
        }

        void getPixels(int[] out) {
            int d0 = bandOffsets[0], d1 = bandOffsets[1], d2 = bandOffsets[2];
            for (int i = 0, p = 0, q = 0; i < pixels; i++, p += bands) {
                out[q++] = data[p + d0] & 255;
                out[q++] = data[p + d1] & 255;
                out[q++] = data[p + d2] & 255;
            }
        }
    }

    static final class Marks {
        static int count;
        char highest = '\u9000';
        float largest = -1;

        void scan(int[] in, long[] total) {
            for (int i = 0; i < in.length / 2; i++) {
                if (in[2 * i] < 0) {
                    count++;
                    total[0] += in[2 * i];
                }
                char c = (char) in[2 * i + 1];
                if (c > highest) highest = c;
            }
        }

        void measure(float[] in) {
            for (int i = 0; i < in.length / 2; i++) {
                if (in[2 * i] > largest) largest = in[2 * i];
            }
        }
    }

    @Case(compile = "$Marks#scan")
    static long[] cellsWrittenUnderACondition(@Length(per = 2) int[] in) {
        Marks marks = new Marks();
        long[] total = {5};
        Marks.count = 3;
        marks.scan(in, total);
        return new long[] {Marks.count, marks.highest, total[0]};
    }

    @Case(compile = "$Marks#measure")
    static float floatWrittenUnderACondition(@Length(per = 2) float[] in) {
        Marks marks = new Marks();
        marks.measure(in);
        return marks.largest;
    }

    @Case(compile = "$Image#lumaInto")
    static void fieldsAndGetters(@Length(per = 3) byte[] rgb, byte[] gray, @Count int n) {
        new Image(rgb, n).lumaInto(new Image(gray, n));
    }

    @Case(compile = "$Image#append")
    static int cursorInAField(short[] samples, @Length(per = 2) byte[] out) {
        Image image = new Image(out, 0);
        try {
            image.append(samples);
        } catch (ArrayIndexOutOfBoundsException e) {
            return ~image.position;
        }
        return image.position;
    }

    @Case(compile = "$Image#extractBand")
    static void strideInAField(
            @Length(per = 4) byte[] data,
            @Range(min = 2, max = 4) int bands,
            @Range(max = 1) int band,
            int[] out,
            @Count int n) {
        Image image = new Image(data, n);
        image.bands = bands;
        image.extractBand(band, out);
    }

    @Case(compile = "$Image#averageBands")
    static void innerCountInAField(
            @Length(per = 4) byte[] data, @Range(min = 1, max = 4) int bands, byte[] out, @Count int n) {
        Image image = new Image(data, n);
        image.bands = bands;
        image.averageBands(out);
    }

    @Case(compile = "$Image#getPixels")
    static void offsetsInAField(
            @Length(per = 4) byte[] data,
            @Range(min = 3, max = 4) int bands,
            @Table(3) @Range(max = 2) int[] offsets,
            @Length(per = 3) int[] out,
            @Count int n) {
        Image image = new Image(data, n);
        image.bands = bands;
        image.bandOffsets = offsets;
        image.getPixels(out);
    }

    @Case
    static void strideAsParameter(@Length(per = 4) short[] in, @Range(min = 1, max = 4) int stride, float[] out) {
        for (int i = 0, p = 0; i < out.length; i++, p += stride) out[i] = in[p];
    }

    @Case
    static void planesToPixels(@Rows(3) byte[][] planes, @Length(per = 3) byte[] rgb) {
        for (int i = 0; i < planes[0].length; i++) {
            for (int band = 0; band < 3; band++) rgb[3 * i + band] = planes[band][i];
        }
    }

    @Case
    static void jaggedRows(@Rows(3) @Length(per = 2) short[][] in, @Rows(3) int[][] out) {
        for (int y = 0; y < in.length; y++) {
            for (int x = 0; x < out[y].length; x++) out[y][x] = in[y][2 * x] * in[y][2 * x + 1];
        }
    }

    @Case(sharesProfiles = true)
    static void heapBuffers(@Length(per = 2) ByteBuffer in, ByteBuffer out, @Count int n) {
        for (int i = 0; i < n; i++) out.put(i, (byte) (in.get(2 * i) + in.get(2 * i + 1)));
    }

    @Case(sharesProfiles = true)
    static void directBuffers(@Direct @Length(per = 2) ByteBuffer in, @Direct ByteBuffer out, @Count int n) {
        for (int i = 0; i < n; i++) out.put(i, (byte) (in.get(2 * i) - in.get(2 * i + 1)));
    }

    @Case(sharesProfiles = true)
    static void bufferPosition(@Length(per = 2) ByteBuffer in, float[] out) {
        for (int i = 0; in.remaining() >= 2; i++) out[i] = in.getShort();
    }

    @Case(sharesProfiles = true)
    static void directBufferPosition(int[] argb, @Direct @Length(per = 3) ByteBuffer out) {
        for (int pixel : argb)
            out.put((byte) (pixel >> 16)).put((byte) (pixel >> 8)).put((byte) pixel);
    }

    @Case(sharesProfiles = true)
    static void handleReads(@Length(per = 4) byte[] in, @Offset int at, int[] out, @Count int n) {
        for (int i = 0; i < n; i++) out[i] = (int) BIG_INT.get(in, at + 4 * i) + 1;
    }

    @Case(sharesProfiles = true)
    static void handleWrites(@Length(per = 2) int[] in, @Length(per = 8) byte[] out, @Offset int at, @Count int n) {
        for (int i = 0; i < n; i++)
            LITTLE_LONG.set(out, at + 8 * i, (long) in[2 * i] << 32 | in[2 * i + 1] & 0xFFFF_FFFFL);
    }

    @Case(sharesProfiles = true)
    static void directBufferInIdleBranch(@Direct @Length(per = 2) ByteBuffer in, int[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = out[i] == Integer.MIN_VALUE ? in.get(2 * i + 1) : in.get(2 * i);
        }
    }
}
