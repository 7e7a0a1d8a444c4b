package dev.weft.tests.loops;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Count;
import dev.weft.tests.harness.Case.Length;
import dev.weft.tests.harness.Case.Table;

/** Invented ciphers, whose blocks are independent. Weft has no code for any of them. */
@SuppressWarnings({"OperatorPrecedence", "AssignmentExpression"}) // Spelled as in real code.
final class Rounds {
    private Rounds() {}

    /** Add, rotate and XOR in counter mode. The last keystream block stays in a scratch array. */
    @Case(passes = "rotations")
    static void counterMode(
            @Length(per = 4) int[] data, @Count int n, @Table(4) int[] keystream, int key, int counter) {
        for (int i = 0; i < n; i++) {
            int a = counter + i, b = key, c = ~key, d = 0x6a09e667;
            for (int round = 0; round < 18; round++) {
                a = Integer.rotateLeft(a + b, 5) ^ d;
                c = Integer.rotateRight(c - d, 8) ^ a;
                b = (b << 11 | b >>> 21) + c ^ round;
                d = (d << 16 ^ d >>> 16) ^ b + a;
            }
            data[4 * i] ^= keystream[0] = a;
            data[4 * i + 1] ^= keystream[1] = b;
            data[4 * i + 2] ^= keystream[2] = c;
            data[4 * i + 3] ^= keystream[3] = d;
        }
    }

    /** Each keystream word is made a block ahead. The shifts by 9 and 22 are nearly a rotation. */
    @Case(passes = "rotations")
    static void blockAhead(@Length(per = 16) byte[] data, @Count int n, @Table(16) byte[] keystream, long counter) {
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < 16; k++) data[16 * i + k] ^= keystream[k];
            int x = (int) counter + i, y = (int) (counter >>> 32);
            for (int round = 0; round < 36; round++) {
                x = Integer.rotateRight(x, 7) + y ^ round;
                y = (y << 9 | y >>> 22) ^ x;
            }
            for (int k = 0; k < 16; k++)
                keystream[k] = (byte) ((k < 4 ? x : k < 8 ? y : k < 12 ? x + y : x - y) >>> 8 * k);
        }
    }

    /** The last block may be short, so the loop over a block's words has no constant count. */
    @Case(passes = "rotations")
    static void lastBlockIsShort(
            @Length(per = 4, plus = 3) int[] data, @Table(4) int[] keystream, int key, int counter) {
        for (int left = data.length, at = 0; left > 0; counter++) {
            int a = counter, b = key, c = ~key, d = 0x6a09e667;
            for (int round = 0; round < 18; round++) {
                a = Integer.rotateLeft(a + b, 5) ^ d;
                c = Integer.rotateRight(c - d, 8) ^ a;
                b = (b << 11 | b >>> 21) + c ^ round;
                d = (d << 16 ^ d >>> 16) ^ b + a;
            }
            keystream[0] = a;
            keystream[1] = b;
            keystream[2] = c;
            keystream[3] = d;
            int words = Math.min(4, left);
            for (int i = 0; i < words; i++) {
                data[at++] ^= keystream[i];
            }
            left -= words;
        }
    }
}
