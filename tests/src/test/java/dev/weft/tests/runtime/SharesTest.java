package dev.weft.tests.runtime;

import static dev.weft.tests.runtime.Pixels.COUNT;
import static dev.weft.tests.runtime.Pixels.RGB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Emulators;
import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weft knows where the time goes, and leaves Graal unloaded while that would cost the program more than it saves. */
class SharesTest {
    @TempDir
    Path directory;

    /** Both loops are inlined into one caller, and under the serial collector neither has a safepoint. */
    static final class TwoLoops {
        private static final byte[] LONG = new byte[COUNT];
        private static final byte[] SHORT = new byte[COUNT / 5];

        static void major(byte[] rgb, byte[] out) {
            for (int i = 0; i < out.length; i++) {
                out[i] = Pixels.sum(rgb, i);
            }
        }

        static void minor(byte[] rgb, byte[] out) {
            for (int i = 0; i < out.length; i++) {
                out[i] = Pixels.sum(rgb, i);
            }
        }

        static void both() {
            major(RGB, LONG);
            minor(RGB, SHORT);
        }

        /** With "threads", each is gone long before Weft's next round. */
        public static void main(String[] args) {
            Runnable batch = () -> {
                for (long end = System.nanoTime() + 20_000_000; System.nanoTime() - end < 0; ) {
                    both();
                }
            };
            byte[] ballast = new byte[args[0].equals("crowded") ? 32 << 20 : 0];
            long deadline = System.nanoTime() + 60_000_000_000L;
            while (!(Report.has("#major", "waiting") && Report.has("#minor", "waiting"))
                    && System.nanoTime() - deadline < 0) {
                if (args[0].equals("threads")) {
                    Pixels.join(Thread.ofPlatform().start(batch));
                } else {
                    batch.run();
                }
            }
            System.out.println(ballast.length);
        }
    }

    /** Most of the time goes to a helper that is not inlined, and that both loops call, one of them through the other. */
    static final class LoopInLoop {
        static void inner(byte[] rgb, byte[] out) {
            for (int i = 0; i < out.length; i++) {
                out[i] = mix(Pixels.sum(rgb, i));
            }
        }

        static byte mix(int x) {
            return (byte) (x / (x | 3) + x % (x | 5) + 1000 / (x | 7) + 999 % (x | 9));
        }

        static void outer(byte[] out, int[] firsts) {
            for (int i = 0; i < firsts.length; i++) {
                inner(RGB, out);
                firsts[i] += out[0];
            }
        }

        public static void main(String[] args) {
            long deadline = System.nanoTime() + 60_000_000_000L;
            while (!Report.has("#inner", "waiting") && System.nanoTime() - deadline < 0) {
                outer(new byte[64], new int[64]);
            }
        }
    }

    /** One loop may not be compiled, though its helper and its caller may. */
    static final class OneExcluded {
        static void excluded(byte[] out) {
            for (int i = 0; i < out.length; i++) {
                out[i] = LoopInLoop.mix(Pixels.sum(RGB, i));
            }
        }

        static void both(byte[] few, byte[] many) {
            excluded(few);
            Pixels.mix(RGB, many);
        }

        public static void main(String[] args) {
            byte[] few = new byte[64];
            byte[] many = new byte[COUNT];
            long deadline = System.nanoTime() + 60_000_000_000L;
            while (!Report.has("#mix", "waiting") && System.nanoTime() - deadline < 0) {
                both(few, many);
            }
            // The other loop's line would follow.
            for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() - end < 0; ) {
                both(few, many);
            }
        }
    }

    @Test
    void aMethodThatC2MayNotCompileDoesNotWaitForGraal() throws IOException {
        Path directives =
                Files.writeString(directory.resolve("directives.json"), "[{match: \"*.excluded\", Exclude: true}]");
        Path file = directory.resolve("report.jsonl");
        String unused = Jvm.host()
                .with(
                        "-XX:ActiveProcessorCount=1",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:CompilerDirectivesFile=" + directives,
                        "-Dweft.report=" + file)
                .run(OneExcluded.class);
        assertThat(Report.read(file).toString()).contains("#mix").doesNotContain("#excluded");
    }

    @Test
    void aHelpersTimeGoesToTheNearestLoop() {
        Path file = directory.resolve("report.jsonl");
        String unused = Jvm.host()
                .with(
                        "-XX:ActiveProcessorCount=1",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=dontinline,*LoopInLoop::mix",
                        "-Dweft.report=" + file)
                .run(LoopInLoop.class);
        assertThat(Report.number(Report.read(file), "#inner", "\"waiting\"", "share"))
                .isGreaterThan(0.8);
    }

    @Test
    void inlinedLoopsGetTheirOwnSharesAndWaitOnOneCpu() {
        assertShares(Jvm.host(), "plain");
    }

    @Test
    void soDoLoopsInShortLivedThreads() {
        assertShares(Jvm.host(), "threads");
    }

    /** The emulator hides the process's CPU time, so here it is the heap that keeps the loops waiting. */
    @Test
    void soDoLoopsOnAArch64() {
        assertShares(Jvm.of(Emulators.java("aarch64", "cortex-a57")).with("-Xmx64m"), "crowded");
    }

    private void assertShares(Jvm jvm, String variant) {
        Path file = directory.resolve("report.jsonl");
        String classes = jvm.with(
                        "-XX:ActiveProcessorCount=1",
                        "-XX:+UseSerialGC",
                        "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=inline,*TwoLoops::*jor",
                        "-XX:CompileCommand=inline,*TwoLoops::*nor",
                        "-Xlog:class+load",
                        "-Dweft.report=" + file)
                .run(TwoLoops.class, variant);
        List<String> report = Report.read(file);
        double major = Report.number(report, "#major", "\"waiting\"", "share");
        double minor = Report.number(report, "#minor", "\"waiting\"", "share");
        assertThat(major).isBetween(0.5, 0.97).isGreaterThan(2 * minor);
        assertThat(minor).isGreaterThan(0.02);
        assertThat(report).filteredOn(line -> line.contains("#major")).hasSize(1);
        assertThat(classes).contains("dev.weft.plugin.agent.time.Sampler").doesNotContain("jdk.graal.");
    }
}
