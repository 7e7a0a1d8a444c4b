package dev.weft.tests.sha;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jit;
import java.lang.reflect.Field;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.GeneralDigest;
import org.bouncycastle.crypto.digests.SHA1Digest;
import org.bouncycastle.crypto.digests.SHA224Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;

/** One of Bouncy Castle's digests, with the JDK's as the oracle for its results and the interpreter for its fields. */
record Released(Supplier<Digest> factory, String algorithm, String digestOfAbc) {
    static final Released SHA1 = new Released(SHA1Digest::new, "SHA-1", "a9993e364706816aba3e25717850c26c9cd0d89d");
    static final Released SHA224 =
            new Released(SHA224Digest::new, "SHA-224", "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7");
    static final Released SHA256 = new Released(
            SHA256Digest::new, "SHA-256", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");

    private static final byte[] MESSAGE = message();

    static byte[] message() {
        byte[] message = new byte[4000];
        new Random(1).nextBytes(message);
        return message;
    }

    void checkBlocks() throws Exception {
        List<String> interpreted = fieldsAfterChunks();
        Digest digest = factory.get();
        assertThat(Jit.offer(digest.getClass(), "processBlock", () -> digest.update(MESSAGE, 0, 64)))
                .contains("sha");
        Jit.runVectorized(() -> assertThat(HexFormat.of().formatHex(digestOf("abc".getBytes(US_ASCII))))
                .isEqualTo(digestOfAbc));
        agreesWithTheJdk();
        assertThat(fieldsAfterChunks()).isEqualTo(interpreted);
    }

    /** The block method loses its own code, so that only the loop that feeds it can run a kernel. */
    void checkFeedingLoop() throws Exception {
        Digest digest = factory.get();
        Jit.discard(digest.getClass(), "processBlock");
        Jit.discard(GeneralDigest.class, "update");
        List<String> interpreted = fieldsAfterChunks();
        for (int i = 0; i < 100; i++) {
            digest.update(MESSAGE, 0, MESSAGE.length);
        }
        assertThat(Weft.optimize(GeneralDigest.class.getMethod("update", byte[].class, int.class, int.class)))
                .contains(" sha,");
        byte[] expected = MessageDigest.getInstance(algorithm).digest(MESSAGE);
        Jit.runVectorized(() -> assertThat(digestOf(MESSAGE)).isEqualTo(expected));
        agreesWithTheJdk();
        assertThat(fieldsAfterChunks()).isEqualTo(interpreted);
    }

    private void agreesWithTheJdk() throws NoSuchAlgorithmException {
        MessageDigest jdk = MessageDigest.getInstance(algorithm);
        for (int length = 0; length <= 300; length++) {
            byte[] message = Arrays.copyOf(MESSAGE, length);
            assertThat(digestOf(message)).isEqualTo(jdk.digest(message));
        }
    }

    private byte[] digestOf(byte[] message) {
        Digest digest = factory.get();
        digest.update(message, 0, message.length);
        byte[] out = new byte[digest.getDigestSize()];
        digest.doFinal(out, 0);
        return out;
    }

    /** The last chunks run off the end of the message. */
    private List<String> fieldsAfterChunks() throws IllegalAccessException {
        Random random = new Random(2);
        Digest digest = factory.get();
        List<String> seen = new ArrayList<>();
        for (int chunk = 0; chunk < 100; chunk++) {
            int length = random.nextInt(chunk % 2 == 0 ? 70 : 1000);
            int from = chunk < 96 ? random.nextInt(100) : MESSAGE.length - length / 2;
            seen.add(String.valueOf(catchThrowable(() -> digest.update(MESSAGE, from, length))));
            for (Field field : digest.getClass().getDeclaredFields()) {
                field.setAccessible(true);
                seen.add(Arrays.deepToString(new Object[] {field.get(digest)}));
            }
        }
        return seen;
    }
}
