package dev.weft.tests.arm;

/** Methods that {@code weft aot} must turn down, and one whose names a header must not take. */
@SuppressWarnings("unused")
final class Misfits {
    static int gain = 3;
    static final byte[] SHARED = new byte[16];

    void instance(int[] a) {
        for (int i = 0; i < a.length; i++) a[i]++;
    }

    static void overloaded(int[] a) {
        for (int i = 0; i < a.length; i++) a[i]++;
    }

    static void overloaded(short[] a, int by) {
        for (int i = 0; i < a.length; i++) a[i] = (short) (a[i] + by);
    }

    static void takesText(String text, char[] out) {
        for (int i = 0; i < out.length; i++) out[i] = text.charAt(i);
    }

    static int noLoop(int x) {
        return x + 1;
    }

    static void feedsBack(int[] a) {
        for (int i = 1; i < a.length; i++) a[i] = a[i] * a[i - 1] + 1;
    }

    static void readsAField(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] *= gain;
    }

    static void sharedTable(byte[] a) {
        for (int i = 0; i < a.length; i++) a[i] = SHARED[a[i] & 15];
    }

    static void stopsAtZero(int[] a) {
        for (int i = 0; i < a.length && a[i] != 0; i++) a[i]++;
    }

    static void anyStride(byte[] a, byte[] b, int stride) {
        for (int i = 0; i < b.length; i++) b[i] = a[i * stride];
    }

    static void guardsItsIndex(int[] a, int[] b) {
        for (int i = 0; i < a.length; i++) {
            if (i > 0) b[i - 1] = a[i];
        }
    }

    static void writesFirst(int[] a) {
        a[0] = 1;
        for (int i = 1; i < a.length; i++) a[i] *= 2;
    }

    static int awkwardNames(int[] register, int register_length, int result, int NULL, int $) {
        int sum = result + NULL + $;
        for (int value : register) sum += value * register_length;
        return sum;
    }

    static final class Broken {
        private static final int[] TABLE = new int[Integer.parseInt("-1")];

        private Broken() {}

        static void scale(int[] a) {
            for (int i = 0; i < a.length; i++) a[i] *= TABLE[0];
        }
    }
}
