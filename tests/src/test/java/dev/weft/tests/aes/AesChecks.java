package dev.weft.tests.aes;

import static dev.weft.tests.aes.Vectors.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.aes.Vectors.Vector;
import dev.weft.tests.harness.Jit;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.h2.security.AES;

/** That Weft's code for an engine is AES. Every block asserts that it went through a kernel. */
final class AesChecks {
    private static final int BLOCK = 16;
    private static final int RANDOM_KEYS = 60;

    private AesChecks() {}

    static void publishedVectors(Subject subject) {
        for (Vector vector : Vectors.ECB) {
            byte[] key = bytes(vector.key());
            if (subject.keySizes().contains(key.length)) {
                assertThat(blocks(subject.engine(true, key), vector.plaintext()))
                        .isEqualTo(bytes(vector.ciphertext()));
                assertThat(blocks(subject.engine(false, key), vector.ciphertext()))
                        .isEqualTo(bytes(vector.plaintext()));
            }
        }
    }

    /** One engine gets key after key, in either direction, and every other output overlaps its input. */
    static void agreesWithTheJdk(Subject subject) throws GeneralSecurityException {
        Random random = new Random(1);
        Engine engine = subject.factory().get();
        for (int i = 0; i < RANDOM_KEYS; i++) {
            byte[] key =
                    random(random, subject.keySizes().get(i % subject.keySizes().size()));
            boolean encrypt = random.nextBoolean();
            byte[] in = random(random, 2 * BLOCK);
            byte[] out = i % 2 == 0 ? in : random(random, 2 * BLOCK);
            int from = random.nextInt(BLOCK + 1);
            int to = i % 4 == 0 ? from : random.nextInt(BLOCK + 1);
            byte[] expected = out.clone();
            jdk(encrypt, key).doFinal(in, from, BLOCK, expected, to);

            engine.init(encrypt, key);
            Jit.runVectorized(() -> engine.process(in, from, out, to));
            assertThat(out).isEqualTo(expected);
        }
    }

    static void modes() {
        mode(CBCBlockCipher::newInstance, Vectors.CBC_IV, Vectors.CBC);
        mode(SICBlockCipher::newInstance, Vectors.CTR_IV, Vectors.CTR);
    }

    /** H2 loops over independent blocks, which then run side by side. */
    static void pages() throws GeneralSecurityException {
        Random random = new Random(2);
        byte[] key = random(random, BLOCK);
        AES aes = new AES();
        aes.setKey(key);
        byte[] scratch = new byte[1024];
        Jit.optimize(AES.class, "encrypt", () -> aes.encrypt(scratch, 0, scratch.length));
        Jit.optimize(AES.class, "decrypt", () -> aes.decrypt(scratch, 0, scratch.length));
        for (int blocks = 1; blocks <= 70; blocks++) {
            int from = blocks % 5;
            int length = BLOCK * blocks;
            byte[] original = random(random, length + 8);
            byte[] page = original.clone();
            byte[] expected = original.clone();
            jdk(true, key).doFinal(original, from, length, expected, from);

            Jit.runVectorized(() -> aes.encrypt(page, from, length));
            assertThat(page).isEqualTo(expected);
            Jit.runVectorized(() -> aes.decrypt(page, from, length));
            assertThat(page).isEqualTo(original);
        }
    }

    /** A loop that calls an engine through its interface has the blocks run side by side too. */
    static void blocksThroughAnInterface() throws GeneralSecurityException {
        Random random = new Random(4);
        BlockCipher engine = AESEngine.newInstance();
        engine.init(true, new KeyParameter(new byte[BLOCK]));
        byte[] scratch = new byte[1024];
        Jit.optimize(AesChecks.class, "eachBlock", () -> eachBlock(engine, scratch, scratch));
        for (int blocks = 8; blocks <= 70; blocks++) {
            byte[] key = random(random, BLOCK + 8 * (blocks % 3));
            byte[] in = random(random, BLOCK * blocks);
            byte[] expected = jdk(true, key).doFinal(in);
            byte[] out = blocks % 2 == 0 ? in : new byte[in.length];
            engine.init(true, new KeyParameter(key));
            Jit.runVectorized(() -> eachBlock(engine, in, out));
            assertThat(out).isEqualTo(expected);
        }
        byte[] key = random(random, BLOCK);
        byte[] expected = jdk(false, key).doFinal(scratch);
        engine.init(false, new KeyParameter(key));
        eachBlock(engine, scratch, scratch);
        assertThat(scratch).isEqualTo(expected);
    }

    private static void eachBlock(BlockCipher engine, byte[] in, byte[] out) {
        for (int at = 0; at + BLOCK <= in.length; at += BLOCK) {
            engine.processBlock(in, at, out, at);
        }
    }

    static byte[] random(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static void mode(UnaryOperator<BlockCipher> mode, String iv, List<Vector> vectors) {
        BlockCipher cipher = mode.apply(AESEngine.newInstance());
        for (Vector vector : vectors) {
            var parameters = new ParametersWithIV(new KeyParameter(bytes(vector.key())), bytes(iv));
            cipher.init(true, parameters);
            assertThat(blocks(Subject.adapt(cipher), vector.plaintext())).isEqualTo(bytes(vector.ciphertext()));
            cipher.init(false, parameters);
            assertThat(blocks(Subject.adapt(cipher), vector.ciphertext())).isEqualTo(bytes(vector.plaintext()));
        }
    }

    private static byte[] blocks(Engine engine, String hex) {
        byte[] in = bytes(hex);
        byte[] out = new byte[in.length];
        for (int at = 0; at < in.length; at += BLOCK) {
            int position = at;
            Jit.runVectorized(() -> engine.process(in, position, out, position));
        }
        return out;
    }

    static Cipher jdk(boolean encrypt, byte[] key) throws GeneralSecurityException {
        @SuppressWarnings("InsecureCryptoUsage") // The bare block cipher is what is being compared.
        Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
        cipher.init(encrypt ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"));
        return cipher;
    }
}
