package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Length;

/** Loops that remember earlier elements in locals, as filters and delta coders do. */
final class Delays {
    private Delays() {}

    @Case
    static int differences(short[] in, short[] out, int first) {
        int previous = first;
        for (int i = 0; i < in.length; i++) {
            int current = in[i];
            out[i] = (short) (current - previous);
            previous = current;
        }
        return previous;
    }

    @Case
    static float threeTapsInPlace(float[] samples) {
        float older = 0;
        float old = 0;
        for (int i = 0; i < samples.length; i++) {
            float current = samples[i];
            samples[i] = 0.25f * older + 0.5f * old + 0.25f * current;
            older = old;
            old = current;
        }
        return older - old;
    }

    @Case
    static void shiftLeftByOneBit(byte[] bytes) {
        int carry = 0;
        for (int i = bytes.length - 1; i >= 0; i--) {
            int value = bytes[i] & 255;
            bytes[i] = (byte) (value << 1 | carry);
            carry = value >> 7;
        }
    }

    @Case
    static int signChanges(@Length(per = 2) short[] stereo) {
        int changes = 0;
        int previous = 0;
        for (int i = 0; i + 1 < stereo.length; i += 2) {
            int mono = stereo[i] + stereo[i + 1];
            changes += (mono ^ previous) >>> 31;
            previous = mono;
        }
        return changes;
    }

    @Case
    static int firstDiffers(byte[] in, @Length(per = 1) byte[] out, int first) {
        int mask = first;
        for (int i = 0; i < in.length; i++) {
            out[i] = (byte) (in[i] & mask);
            mask = 15;
        }
        return mask;
    }

    @Case
    static int previousIndex(int[] out, int first) {
        int previous = first;
        for (int i = 0; i < out.length; i++) {
            out[i] ^= previous;
            previous = 3 * i;
        }
        return previous;
    }
}
