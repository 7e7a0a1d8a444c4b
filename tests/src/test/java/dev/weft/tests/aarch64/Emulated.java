package dev.weft.tests.aarch64;

import dev.weft.tests.harness.Emulators;
import dev.weft.tests.harness.Jvm;
import java.nio.file.Path;
import java.time.Duration;

/** An AArch64 JVM that does as little as it can beside Weft's work, since the emulator makes all of it dear. */
final class Emulated {
    private Emulated() {}

    static Jvm jvm(String cpu, Path dumps) {
        return Jvm.of(Emulators.java("aarch64", cpu))
                .withTimeLimit(Duration.ofMinutes(15))
                .with(
                        "-Dweft.dump=" + dumps,
                        "-Dweft.timeout=600000",
                        // The default, so that Graal's own code is not profiled.
                        "-XX:Tier0ProfilingStartPercentage=200",
                        "-XX:+UseSerialGC",
                        "-Xmn256m",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-BytecodeVerificationRemote");
    }
}
