package dev.weft.tests.sha;

import static org.assertj.core.api.Assumptions.assumeThat;

import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.NamedChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

public class ShaTest {
    /** So that every call goes to Weft's code at once. */
    private static final String[] NOT_INLINED = {
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=dontinline,*::processBlock",
        "-XX:CompileCommand=dontinline,*::block",
        "-XX:CompileCommand=dontinline,*::update"
    };

    @TestFactory
    Stream<DynamicTest> host() throws IOException {
        assumeThat(Files.readString(Path.of("/proc/cpuinfo"))).containsPattern("\\b(sha_ni|sha2)\\b");
        return run(Jvm.host(), ShaMain.checks().keySet());
    }

    public static Stream<DynamicTest> run(Jvm jvm, Collection<String> checks) {
        return NamedChecks.in(jvm.with(NOT_INLINED).interpreting("org.bouncycastle.*::*"), ShaMain.class, checks);
    }
}
