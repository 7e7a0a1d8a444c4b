package com.acme;

import java.util.Arrays;
import java.util.Random;

public final class Pixels {
    private Pixels() {}

    /** The kernel that Weft compiles. */
    static void toGray(byte[] rgb, byte[] gray) {
        for (int i = 0; i < gray.length; i++) {
            int r = rgb[3 * i] & 255;
            int g = rgb[3 * i + 1] & 255;
            int b = rgb[3 * i + 2] & 255;
            gray[i] = (byte) ((77 * r + 150 * g + 29 * b) >> 8);
        }
    }

    private static native int toGrayWithNeon(byte[] rgb, byte[] gray);

    /** After an error nothing has been written, so the Java method can take over, and throw if it must. */
    static boolean convert(byte[] rgb, byte[] gray) {
        boolean usedNeon = rgb != null && gray != null && rgb != gray && toGrayWithNeon(rgb, gray) == 0;
        if (!usedNeon) {
            toGray(rgb, gray);
        }
        return usedNeon;
    }

    public static void main(String[] args) {
        System.loadLibrary("pixels");
        byte[] rgb = new byte[3 * 1001];
        new Random(1).nextBytes(rgb);
        byte[] gray = new byte[1001];
        byte[] expected = new byte[1001];
        toGray(rgb, expected);
        System.out.println("NEON: " + convert(rgb, gray) + ", same as Java: " + Arrays.equals(gray, expected));
        try {
            convert(rgb, new byte[1002]);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
