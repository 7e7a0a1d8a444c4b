package dev.weft.tests.runtime;

import static dev.weft.tests.runtime.Pixels.COUNT;
import static dev.weft.tests.runtime.Pixels.RGB;

import dev.weft.plugin.boot.Weft;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The program behind {@link HandBackTest}. It prints the name of each scenario that ended as it should. */
final class ChangingData {
    private static final int WORKERS = 3;

    private ChangingData() {}

    public static void main(String[] args) {
        long unused = Weft.vectorIterations(); // The first reading makes Weft count.
        byte[] out = new byte[COUNT];
        Pixels.runUntil(() -> Report.has("#mix", "\"measured\""), () -> {
            Arrays.fill(out, (byte) 0);
            Pixels.mix(RGB, out);
            Pixels.check(out);
        });
        System.out.println("confirmed");

        int[] words = IntStream.range(0, 256).map(i -> 0x01010101 * i).toArray();
        Pixels.runUntil(() -> Report.has("#andNibbles", "\"measured\""), () -> checkNibbles(words));
        System.out.println("straight line");

        byte[] text = new byte[4 * COUNT];
        Arrays.fill(text, (byte) 'a');
        Pixels.runUntil(() -> Report.has("#upperCaseField", "\"optimized\""), () -> upperCaseLine(text));
        var caller = Jvmci.method(Pixels.method(ChangingData.class, "lateCaller"));
        byte[] field = new byte[text.length];
        Pixels.runUntil(() -> caller.hasCompiledCodeAtLevel(4), () -> lateCaller(text, field));
        for (int i = 3; i < text.length; i += 4) {
            text[i] = ',';
        }
        Pixels.runUntil(() -> Report.has("#upperCaseField", "C2 has it back"), () -> upperCaseLine(text));
        System.out.println("short fields " + Weft.isInstalled(Pixels.method(ChangingData.class, "upperCaseField")));
        Pixels.runUntil(() -> !caller.hasCompiledCodeAtLevel(4), () -> lateCaller(text, field));
        System.out.println("late caller");

        loopUntilHandedBack(RGB, out);
        Pixels.check(out);
        System.out.println("running loop");

        long before = Weft.vectorIterations();
        Phaser together = new Phaser(WORKERS);
        IntStream.range(0, WORKERS)
                .mapToObj(_ -> Thread.ofPlatform().start(() -> work(together, before, new byte[COUNT])))
                .toList()
                .forEach(Pixels::join);
        System.out.println("workers");

        int[] calls = {0};
        Pixels.runUntil(
                () -> Report.has("#mixOrHash", "\"optimized\""), () -> mixOrHash(RGB, out, calls[0]++ % 100 == 0));
        Pixels.runUntil(() -> Report.has("#mixOrHash", "C2 has it back"), () -> mixOrHash(RGB, out, true));
        System.out.println("deserted " + Weft.isInstalled(Pixels.method(ChangingData.class, "mixOrHash")));
    }

    private static void checkNibbles(int[] words) {
        int[] out = new int[words.length];
        for (int at = 0; at < words.length; at += 32) {
            andNibbles(words, out, at);
        }
        if (out[35] != 0x02222222 || out[255] != 0x0fffffff) {
            throw new AssertionError("wrong result");
        }
    }

    static void andNibbles(int[] words, int[] out, int at) {
        for (int y = 0; y < 32; y += 8) {
            for (int x = 0; x < 8; x++) {
                out[at + y + x] = (words[at + y + x] >>> 4) & words[at + y + x];
            }
        }
    }

    private static void upperCaseLine(byte[] line) {
        byte[] out = new byte[line.length];
        for (int at = 0; at < line.length; ) {
            at = upperCaseField(line, at, out) + 1;
        }
        if (out[0] != 'A' || out[line.length - 2] != 'A') {
            throw new AssertionError("wrong result");
        }
    }

    /** C2 first compiles this while it may not inline its callee. */
    static int lateCaller(byte[] line, byte[] out) {
        return upperCaseField(line, 0, out) + 1;
    }

    static int upperCaseField(byte[] line, int from, byte[] out) {
        int i = from;
        for (; i < line.length && line[i] != ','; i++) {
            out[i] = (byte) (line[i] >= 'a' && line[i] <= 'z' ? line[i] - 32 : line[i]);
        }
        return i;
    }

    /** Its call has only one of its vectorized loops timed. */
    static int mixOrHash(byte[] rgb, byte[] out, boolean hashes) {
        int hash = notInlined(out);
        if (hashes) {
            for (byte b : out) {
                hash = (hash ^ b) * 16777619;
            }
        } else {
            for (int i = 0; i < out.length; i++) {
                out[i] = Pixels.sum(rgb, i);
            }
            for (int i = 0; i < out.length; i++) {
                out[i] ^= rgb[3 * i];
            }
        }
        return hash;
    }

    static int notInlined(byte[] out) {
        return out.length;
    }

    /** Each worker calls this once, and goes on until kernels run. They rest in turns, which leaves Weft a core. */
    static void work(Phaser together, long before, byte[] out) {
        together.arriveAndAwaitAdvance();
        while (Weft.vectorIterations() == before) {
            for (int row = 0; row < 1000; row++) {
                for (int i = 0; i < out.length; i++) {
                    out[i] = Pixels.sum(RGB, i);
                }
            }
            LockSupport.parkNanos(2_000_000);
        }
        Pixels.check(out);
    }

    /** Once Weft's code runs in this frame, the inner loop becomes too short for its kernel. */
    static void loopUntilHandedBack(byte[] rgb, byte[] out) {
        long before = Weft.vectorIterations();
        int[] count = {COUNT};
        Thread director = Thread.ofPlatform().daemon().start(() -> {
            Pixels.sleepUntil(() -> Weft.vectorIterations() != before);
            count[0] = 2;
            Pixels.sleepUntil(() -> Report.has("#loopUntilHandedBack", "C2 has it back"));
        });
        while (director.isAlive()) {
            for (int row = 0; row < 100; row++) {
                for (int i = 0, n = count[0]; i < n; i++) {
                    out[i] = Pixels.sum(rgb, i);
                }
            }
        }
    }
}
