package dev.weft.tests.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the CPU under the tests has. */
public final class HostCpu {
    /** For {@code @EnabledIf} on a test that narrows the JVM to AVX2, and would otherwise repeat another. */
    public static final String HAS_AVX512 = "dev.weft.tests.harness.HostCpu#hasAvx512";

    private HostCpu() {}

    /** By a word in {@code /proc/cpuinfo}. */
    public static boolean has(String flag) {
        try {
            return List.of(Files.readString(Path.of("/proc/cpuinfo")).split("\\s+"))
                    .contains(flag);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean hasAvx512() {
        return has("avx512f");
    }
}
