package com.acme;

public final class Dsp {
    private Dsp() {}

    /** Adds a voice to a mix at half its volume, and clips. */
    public static void mix(short[] mix, short[] voice) {
        for (int i = 0; i < mix.length; i++) {
            int sum = mix[i] + (voice[i] >> 1);
            mix[i] = (short) Math.max(Short.MIN_VALUE, Math.min(Short.MAX_VALUE, sum));
        }
    }
}
