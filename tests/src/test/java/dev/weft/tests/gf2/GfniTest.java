package dev.weft.tests.gf2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Emulators;
import dev.weft.tests.harness.HostCpu;
import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.loops.SBoxes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** GFNI code runs in a JVM on any x86: on the CPU if it can, and otherwise in a handler of illegal instructions. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class GfniTest {
    private static final Path SOURCES = Jvm.PROJECT_ROOT.resolve("tests/src/test/c");

    /** A three-byte VEX prefix for map 0F3A with W1 and 66, and then the opcode of vgf2p8affineqb. */
    private static final String ENCODING = "c4 .3 [89a-f][159d] ce";

    @TempDir
    Path directory;

    @Test
    void theFeatureSelectsTheInstructionAndItRuns() throws IOException {
        Path dump = directory.resolve("dump");

        String output = withGfni()
                .onRequest()
                .with("-XX:UseAVX=2", "-Dweft.dump=" + dump)
                .run(RotateEveryByte.class);

        try (Stream<Path> files = Files.list(dump)) {
            byte[] code = Files.readAllBytes(files.findFirst().orElseThrow());
            assertThat(HexFormat.ofDelimiter(" ").formatHex(code)).containsPattern(ENCODING);
        }
        assertThat(output.contains("emulated")).isEqualTo(!HostCpu.has("gfni"));
    }

    @TestFactory
    Stream<DynamicTest> aLoneByteUsesItOnlyToShortenAChain() {
        return Cases.in(LoneBytes.class).on(withGfni(), Effort.QUICK);
    }

    @TestFactory
    Stream<DynamicTest> anSBoxTakesItsReciprocal() {
        return Cases.in(SBoxes.class).on(withGfni().with("-XX:UseAVX=2"), Effort.BRIEF);
    }

    /** No CPU of QEMU's has GFNI, so the handler is tested even where the host has no need of it. */
    @Test
    void theHandlerDoesWhatTheInstructionWould() {
        String qemu = Emulators.directory().resolve("qemu/usr/bin/qemu-x86_64").toString();
        String probe = compile("gfni_probe");

        assertThat(Command.run(qemu, "-cpu", "max", "-E", "LD_PRELOAD=" + handler(), probe)
                        .succeeded())
                .isEqualToIgnoringNewLines("emulated 65 GFNI instructions");
    }

    @Test
    void theProbeExpectsWhatARealCpuDoes() {
        assumeTrue(HostCpu.has("gfni"), "this CPU has no GFNI");

        assertThat(Command.run(compile("gfni_probe")).succeeded()).isEmpty();
    }

    private Jvm withGfni() {
        List<String> java = new ArrayList<>();
        if (!HostCpu.has("gfni")) {
            java.addAll(List.of("env", "LD_PRELOAD=" + handler()));
        }
        java.addAll(Jvm.host().java());
        return Jvm.of(java).with("-Dweft.features=+gfni");
    }

    private String handler() {
        return compile("gfni_trap", "-shared", "-fPIC");
    }

    private String compile(String name, String... options) {
        String output = directory.resolve(name).toString();
        List<String> command = new ArrayList<>(List.of("cc", "-O2", "-Wall", "-Wextra", "-o", output));
        command.addAll(List.of(options));
        command.add(SOURCES.resolve(name + ".c").toString());
        assertThat(Command.run(command).succeeded()).isEmpty();
        return output;
    }

    static final class RotateEveryByte {
        private RotateEveryByte() {}

        static void main() {
            byte[] in = new byte[1024];
            byte[] out = new byte[in.length];
            for (int i = 0; i < in.length; i++) {
                in[i] = (byte) i;
            }
            Jit.optimize(ByteMaps.class, "rotateXor", () -> ByteMaps.rotateXor(in, new byte[in.length]));
            Jit.runVectorized(() -> ByteMaps.rotateXor(in, out));
            for (int i = 0; i < in.length; i++) {
                assertThat(out[i]).isEqualTo((byte) (Integer.rotateLeft((i & 255) * 0x01010101, 2) ^ 0xAA));
            }
        }
    }
}
