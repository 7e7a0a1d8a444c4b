package dev.weft.tests.cost;

/** Loops that the model must tell apart. One that appears twice has a copy for each of two profiles. */
final class Subjects {
    private int bytesPerPixel = 3;

    static void rareRoots(double[] in, double[] out) {
        for (int i = 0; i < in.length; i++) {
            double x = in[i];
            out[i] = x > 0.001 ? Math.sqrt(x) / (x + 1) / Math.sqrt(x + 2) / (x + 3) : 0;
        }
    }

    static void frequentRoots(double[] in, double[] out) {
        for (int i = 0; i < in.length; i++) {
            double x = in[i];
            out[i] = x > 0.001 ? Math.sqrt(x) / (x + 1) / Math.sqrt(x + 2) / (x + 3) : 0;
        }
    }

    static void rareStore(double[] in, double[] out) {
        for (int i = 0; i < in.length; i++) {
            double x = in[i];
            if (x > 0.001 && Math.sqrt(x) / (x + 1) < 5) {
                out[i] = Math.sqrt(x + 2) / (x + 3);
            }
        }
    }

    static void rareClamp(int[] in, int[] out) {
        for (int i = 0; i < in.length; i++) {
            out[i] = in[i] > 100 ? 2 * in[i] - 7 : in[i];
        }
    }

    static void schedule(int[] w) {
        for (int i = 16; i < 68; i++) {
            int x = w[i - 16] ^ w[i - 9] ^ Integer.rotateLeft(w[i - 3], 15);
            w[i] = x ^ Integer.rotateLeft(x, 15) ^ Integer.rotateLeft(w[i - 13], 7) ^ w[i - 6];
        }
    }

    static void farRecurrence(int[] w) {
        for (int i = 200; i < w.length; i++) {
            w[i] = w[i - 200] < 0 ? w[i] + 1 : w[i] ^ w[i - 200];
        }
    }

    static void averageOfConstantLag(byte[] row, byte[] above) {
        for (int i = 3; i < row.length; i++) {
            row[i] += average(row[i - 3], above[i]);
        }
    }

    static void subOfParameter(byte[] row, int bpp) {
        for (int i = bpp; i < row.length; i++) {
            row[i] += row[i - bpp];
        }
    }

    static void averageOfParameter(byte[] row, byte[] above, int bpp) {
        for (int i = bpp; i < row.length; i++) {
            row[i] += average(row[i - bpp], above[i]);
        }
    }

    void averageOfField(byte[] row, byte[] above) {
        for (int i = bytesPerPixel; i < row.length; i++) {
            row[i] += average(row[i - bytesPerPixel], above[i]);
        }
    }

    static void averageOfTwoCursors(byte[] row, byte[] above, int offset, int bpp) {
        for (int from = offset, to = offset + bpp; to < row.length; from++, to++) {
            row[to] += average(row[from], above[to]);
        }
    }

    private static byte average(byte a, byte b) {
        return (byte) (((a & 255) + (b & 255)) >> 1);
    }

    static void addRowAbove(byte[] image, int offset, int width) {
        for (int x = 0; x < width; x++) {
            image[offset + x] += image[offset + x - width];
        }
    }

    static void subtractAhead(byte[] row, int bpp) {
        for (int i = row.length - 1; i >= bpp; i--) {
            row[i] -= row[i - bpp];
        }
    }

    static void downmix(float[] in, float[] out, int channels) {
        for (int i = 0, frame = 0; i < in.length; i += channels, frame++) {
            out[frame] = in[i];
        }
        for (int channel = 1; channel < channels; channel++) {
            for (int i = channel, frame = 0; i < in.length; i += channels, frame++) {
                out[frame] += in[i];
            }
        }
        float volume = 1f / channels;
        for (int i = 0, frame = 0; i < in.length; i += channels, frame++) {
            out[frame] *= volume;
        }
    }

    static double moments(double[] signal, double w) {
        double first = 0, second = 0, third = 0, fourth = 0;
        for (double x : signal) {
            double square = x * x;
            first = Math.fma(x, w, Math.fma(w, w, first));
            second = Math.fma(square, w, Math.fma(x, x, second));
            third = Math.fma(square, x, Math.fma(x, w, third));
            fourth = Math.fma(square, square, Math.fma(square, w, fourth));
        }
        return first * second - third * fourth;
    }

    static double momentsOfTables(double[] x, double[] y, int[] next) {
        double xy = 0;
        for (int i = 0; i < x.length; i++) {
            double a = x[next[i]], b = y[next[i]];
            xy = Math.fma(a, b, Math.fma(a, a, xy));
        }
        return xy;
    }

    static int search(byte[] line) {
        int i = 0;
        while (i < line.length && line[i] != ',') {
            i++;
        }
        return i;
    }

    static void mixBlock(byte[] state, byte[] key, byte[] out) {
        for (int i = 0; i < 16; i++) {
            out[i] = (byte) Math.max(state[i], key[i]);
        }
    }

    static void patchAndMixBlock(byte[] state, byte[] key, byte[] out) {
        state[15]++;
        for (int i = 0; i < 16; i++) {
            out[i] = (byte) Math.max(state[i], key[i]);
        }
    }
}
