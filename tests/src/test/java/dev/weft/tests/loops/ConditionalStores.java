package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Length;

/** Stores of each size under masks that are mixed, mostly full and mostly empty. Every x86 CPU has a way to do them. */
final class ConditionalStores {
    private ConditionalStores() {}

    @Case
    static void halfOfTheBytes(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) if (in[i] < 0) out[i] = (byte) (in[i] + 1);
    }

    @Case
    static void mostBytes(byte[] in, byte[] out) {
        for (int i = 0; i < in.length; i++) if (in[i] > -125) out[i] = in[i];
    }

    @Case
    static void fewShortsDownward(short[] in, short[] out) {
        for (int i = in.length - 1; i >= 0; i--) if (in[i] > 28_000) out[i] = (short) (in[i] >> 1);
    }

    @Case
    static void mostInts(byte[] stencil, int[] in, int[] out) {
        for (int i = 0; i < in.length; i++) if (stencil[i] > -110) out[i] = in[i];
    }

    @Case
    static void halfOfTheDoubles(int[] stencil, double[] out) {
        for (int i = 0; i < out.length; i++) if (stencil[i] < 0) out[i] = stencil[i];
    }

    @Case
    static void threeBytesOfFour(@Length(per = 4) byte[] sprite, @Length(per = 4) byte[] screen) {
        for (int i = 0; i < sprite.length; i += 4) {
            if (sprite[i + 3] < 0) {
                screen[i] = sprite[i];
                screen[i + 1] = sprite[i + 1];
                screen[i + 2] = sprite[i + 2];
            }
        }
    }

    @Case
    static void nearerPixels(float[] z, int[] colour, float[] depth, int[] screen) {
        for (int i = 0; i < z.length; i++) {
            if (z[i] < depth[i]) {
                depth[i] = z[i];
                screen[i] = colour[i];
            }
        }
    }
}
