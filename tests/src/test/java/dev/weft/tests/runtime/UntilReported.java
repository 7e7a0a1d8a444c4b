package dev.weft.tests.runtime;

import static dev.weft.tests.runtime.Pixels.COUNT;
import static dev.weft.tests.runtime.Pixels.RGB;

import java.io.File;

/** Keeps a loop hot until something is reported, and checks that it is still right. */
final class UntilReported {
    private UntilReported() {}

    public static void main(String[] args) {
        File report = new File(System.getProperty("weft.report"));
        byte[] out = new byte[COUNT];
        Pixels.runUntil(() -> report.length() > 0, () -> Pixels.mix(RGB, out));
        byte[] fresh = new byte[COUNT];
        Pixels.mix(RGB, fresh);
        Pixels.check(fresh);
    }
}
