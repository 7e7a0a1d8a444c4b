package dev.weft.tests.aes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.params.KeyParameter;

/** Ciphers that look like AES. Weft is asked to compile them, and must neither call them AES nor change a result. */
final class NearMisses {
    private static final byte[] KEY = AesChecks.random(new Random(4), 16);

    private NearMisses() {}

    static void check(BlockCipher cipher, String method) {
        cipher.init(true, new KeyParameter(KEY));
        assertThat(passes(cipher.getClass(), method, block -> cipher.processBlock(block, 0, block, 0)))
                .doesNotContain("aes");
    }

    static void variants() {
        int[] keys = Fips197.schedule(KEY);
        Consumer<byte[]> genuine = block -> Variants.encrypt(false, keys, block);
        Consumer<byte[]> swapped = block -> Variants.encrypt(true, keys, block);
        List<byte[]> swappedBefore = chain(swapped);
        assertThat(passes(Variants.class, "encrypt", swapped)).doesNotContain("aes");

        // From here on the profile prefers the lanes in order.
        IntStream.range(0, 20).forEach(_ -> chain(genuine));
        Variants.TABLE[0xa7] ^= 0x100;
        assertThat(passes(Variants.class, "encrypt", genuine)).doesNotContain("aes");
        Variants.TABLE[0xa7] ^= 0x100;

        assertThat(passes(Variants.class, "encrypt", genuine)).contains("aes");
        Jit.runVectorized(() -> genuine.accept(new byte[16]));
        assertThat(chain(swapped)).containsExactlyElementsOf(swappedBefore);
    }

    /** Bouncy Castle's engine holds a clone of one of its two S-boxes. Which one is not proved, and must be checked. */
    static void cloneOfTheOtherBox() throws ReflectiveOperationException {
        BlockCipher crossed = AESEngine.newInstance();
        Field box = AESEngine.class.getDeclaredField("s");
        box.setAccessible(true);
        crossed.init(false, new KeyParameter(KEY));
        Object inverse = box.get(crossed);
        crossed.init(true, new KeyParameter(KEY));
        box.set(crossed, inverse);
        Consumer<byte[]> inPlace = block -> crossed.processBlock(block, 0, block, 0);
        Jit.discard(AESEngine.class, "processBlock");
        Jit.discard(AESEngine.class, "encryptBlock");
        List<byte[]> before = chain(inPlace);

        Subject.BOUNCY_CASTLE.optimize();
        AesChecks.publishedVectors(Subject.BOUNCY_CASTLE);
        assertThat(chain(inPlace)).containsExactlyElementsOf(before);
    }

    private static List<String> passes(Class<?> owner, String method, Consumer<byte[]> inPlace) {
        List<byte[]> before = chain(inPlace);
        byte[] block = new byte[32];
        List<String> passes = Jit.offer(owner, method, () -> inPlace.accept(block));
        assertThat(chain(inPlace)).containsExactlyElementsOf(before);
        return passes;
    }

    private static List<byte[]> chain(Consumer<byte[]> inPlace) {
        List<byte[]> outputs = new ArrayList<>();
        byte[] block = new byte[32];
        for (int i = 0; i < 200; i++) {
            inPlace.accept(block);
            outputs.add(block.clone());
        }
        return outputs;
    }
}
