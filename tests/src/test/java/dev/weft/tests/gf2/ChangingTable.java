package dev.weft.tests.gf2;

import dev.weft.tests.harness.Jit;
import java.util.function.IntPredicate;

/** Runs in a JVM with Weft, and changes an affine table between calls of code that has been compiled for it. */
final class ChangingTable {
    private static final byte[] TABLE = new byte[256];
    private static final byte[] IN = new byte[1024];
    private static final byte[] OUT = new byte[IN.length];

    private ChangingTable() {}

    static void main() {
        for (int i = 0; i < IN.length; i++) {
            IN[i] = (byte) i;
            TABLE[i & 255] = (byte) (ByteMaps.multiply(i & 255, 0x53) ^ 0x63);
        }
        Jit.optimize(ByteMaps.class, "translate", () -> ByteMaps.translate(TABLE, IN, OUT));
        Jit.runVectorized(() -> translateWithFlipped(_ -> false));
        for (int i = 0; i < 256; i++) {
            int changed = i;
            translateWithFlipped(at -> at == changed);
            // These still split into nibbles, but are not affine.
            translateWithFlipped(at -> at % 16 == changed);
            translateWithFlipped(at -> at / 16 == changed);
        }
        Jit.runVectorized(() -> translateWithFlipped(_ -> false));
    }

    private static void translateWithFlipped(IntPredicate entries) {
        flip(entries);
        ByteMaps.translate(TABLE, IN, OUT);
        for (int i = 0; i < IN.length; i++) {
            if (OUT[i] != TABLE[IN[i] & 255]) {
                throw new AssertionError("entry " + (IN[i] & 255) + " was not read");
            }
        }
        flip(entries);
    }

    private static void flip(IntPredicate entries) {
        for (int at = 0; at < TABLE.length; at++) {
            TABLE[at] ^= (byte) (entries.test(at) ? 4 : 0);
        }
    }
}
