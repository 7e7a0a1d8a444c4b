package dev.weft.tests.aes;

import static dev.weft.tests.aes.AesChecks.random;
import static dev.weft.tests.aes.Vectors.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.aes.Vectors.Vector;
import dev.weft.tests.harness.Jit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.DataLengthException;
import org.bouncycastle.crypto.DefaultMultiBlockCipher;
import org.bouncycastle.crypto.MultiBlockCipher;
import org.bouncycastle.crypto.StreamBlockCipher;
import org.bouncycastle.crypto.StreamCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.AESLightEngine;
import org.bouncycastle.crypto.engines.SM4Engine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.modes.CFBBlockCipher;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.junit.jupiter.api.function.Executable;

/** Modes whose whole loop is one kernel, against SP 800-38A and the JDK's provider. */
final class ModeChecks {
    private static final int BLOCK = 16;
    private static final int MESSAGES = 24;

    /** Enough blocks for the lowest byte of a counter to go round. */
    private static final int LONG = 300 * BLOCK;

    private ModeChecks() {}

    static Map<String, Executable> all() {
        Map<String, Executable> checks = new LinkedHashMap<>();
        checks.put("CTR", ModeChecks::ctr);
        checks.put("CBC", ModeChecks::cbc);
        checks.put("CFB", ModeChecks::cfb);
        checks.put("threeModesInOneLoop", ModeChecks::threeModesInOneLoop);
        checks.put("modeAfterTwoEngines", ModeChecks::modeAfterTwoEngines);
        checks.put("counterByWords", ModeChecks::counterByWords);
        checks.put("littleEndianCounter", ModeChecks::littleEndianCounter);
        checks.put("oneMethod", ModeChecks::oneMethod);
        return checks;
    }

    private static void ctr() throws ReflectiveOperationException, GeneralSecurityException {
        Random random = new Random(5);
        BlockCipher engine = AESEngine.newInstance();
        StreamCipher cipher = SICBlockCipher.newInstance(engine);
        StreamCipher other = SICBlockCipher.newInstance(new SM4Engine());
        cipher.init(true, parameters(new byte[BLOCK], new byte[BLOCK]));
        other.init(true, parameters(new byte[BLOCK], new byte[BLOCK]));
        byte[] bySm4 = whole(other, new byte[LONG]);
        optimize(SICBlockCipher.class, "processBytes", () -> {
            cipher.init(true, parameters(new byte[BLOCK], new byte[12]));
            byte[] unused = whole(cipher, new byte[512]);
            cipher.init(true, parameters(new byte[BLOCK], new byte[BLOCK]));
            unused = whole(cipher, new byte[1024]);
            unused = whole(other, new byte[8 * BLOCK]);
        });
        published(cipher, Vectors.CTR_IV, Vectors.CTR);
        for (int message = 0; message < MESSAGES; message++) {
            byte[] iv = random(random, BLOCK);
            // So many of the counter's bytes carry during the message.
            Arrays.fill(iv, BLOCK - message % (BLOCK + 1), BLOCK, (byte) -1);
            iv[BLOCK - 1] = (byte) -random.nextInt(1, 200);
            stream(cipher, "CTR", true, iv, random, message % (BLOCK + 1) < Integer.BYTES);
        }
        other.reset();
        assertThat(whole(other, new byte[LONG])).isEqualTo(bySm4);

        changedTable(cipher, engine, random);
        exhaustedCounter(cipher, random);
    }

    /** A nonce of 15 bytes leaves room for 256 blocks, and one of 12 for all that there are. */
    private static void exhaustedCounter(StreamCipher cipher, Random random) throws GeneralSecurityException {
        byte[] key = random(random, BLOCK);
        byte[] in = random(random, LONG);
        byte[] out = new byte[LONG];
        byte[] nonce = random(random, BLOCK - 1);

        byte[] shorter = Arrays.copyOf(nonce, 12);
        cipher.init(true, parameters(key, shorter));
        assertThat(inKernels(LONG, () -> whole(cipher, in)))
                .isEqualTo(jdk("CTR", true, key, Arrays.copyOf(shorter, BLOCK)).doFinal(in));

        cipher.init(true, parameters(key, nonce));
        assertThatThrownBy(() -> cipher.processBytes(in, 0, LONG, out, 0)).isInstanceOf(IllegalStateException.class);
        byte[] expected = jdk("CTR", true, key, Arrays.copyOf(nonce, BLOCK)).doFinal(in, 0, 256 * BLOCK);
        assertThat(out).isEqualTo(Arrays.copyOf(expected, LONG));
    }

    /** The engine itself, which only the interpreter runs, says what the changed table gives. */
    private static void changedTable(StreamCipher cipher, BlockCipher engine, Random random)
            throws ReflectiveOperationException {
        cipher.init(true, parameters(random(random, BLOCK), new byte[BLOCK]));
        byte[] before = inKernels(LONG, () -> whole(cipher, new byte[LONG]));
        var field = AESEngine.class.getDeclaredField("T0");
        field.setAccessible(true);
        int[] table = (int[]) field.get(null);
        table[77] ^= 4;
        byte[] expected = new byte[LONG];
        for (int block = 0; block < LONG / BLOCK; block++) {
            engine.processBlock(ByteBuffer.allocate(BLOCK).putInt(12, block).array(), 0, expected, BLOCK * block);
        }
        cipher.reset();
        byte[] actual = whole(cipher, new byte[LONG]);
        table[77] ^= 4;
        assertThat(actual).isEqualTo(expected).isNotEqualTo(before);
    }

    private static void cfb() throws GeneralSecurityException {
        Random random = new Random(6);
        List<StreamCipher> ciphers = List.of(
                CFBBlockCipher.newInstance(AESEngine.newInstance(), 128),
                CFBBlockCipher.newInstance(AESEngine.newInstance(), 128));
        ciphers.getFirst().init(true, parameters(new byte[BLOCK], new byte[BLOCK]));
        ciphers.getLast().init(false, parameters(new byte[BLOCK], new byte[BLOCK]));
        optimize(StreamBlockCipher.class, "processBytes", () -> ciphers.forEach(each -> whole(each, new byte[512])));
        published(ciphers.getFirst(), Vectors.CBC_IV, Vectors.CFB);
        for (int message = 0; message < MESSAGES; message++) {
            stream(ciphers.getFirst(), "CFB", message % 2 == 0, random(random, BLOCK), random, true);
        }
    }

    /** One message whole, again in place from the middle of a block, and again in chunks that end anywhere in a block. */
    private static void stream(
            StreamCipher cipher, String mode, boolean encrypt, byte[] iv, Random random, boolean isOneRun)
            throws GeneralSecurityException {
        byte[] key = key(random);
        byte[] in = random(random, LONG + random.nextInt(BLOCK));
        byte[] expected = jdk(mode, encrypt, key, iv).doFinal(in);
        cipher.init(encrypt, parameters(key, iv));
        assertThat(isOneRun ? inKernels(LONG, () -> whole(cipher, in)) : whole(cipher, in))
                .isEqualTo(expected);

        cipher.reset();
        byte[] data = in.clone();
        cipher.processBytes(data, 0, 3, data, 0);
        Jit.runVectorized(() -> cipher.processBytes(data, 3, data.length - 3, data, 3));
        assertThat(data).isEqualTo(expected);

        cipher.reset();
        byte[] out = new byte[in.length];
        for (int at = 0, length; at < in.length; at += length) {
            length = Math.min(in.length - at, random.nextInt(200));
            cipher.processBytes(in, at, length, out, at);
        }
        assertThat(out).isEqualTo(expected);
    }

    private static void published(StreamCipher cipher, String iv, List<Vector> vectors) {
        for (Vector vector : vectors) {
            cipher.init(true, parameters(bytes(vector.key()), bytes(iv)));
            byte[] padded = Arrays.copyOf(bytes(vector.plaintext()), LONG);
            assertThat(inKernels(LONG, () -> whole(cipher, padded))).startsWith(bytes(vector.ciphertext()));
        }
    }

    private static void cbc() throws GeneralSecurityException {
        Random random = new Random(7);
        MultiBlockCipher cipher = CBCBlockCipher.newInstance(AESEngine.newInstance());
        Jit.discard(AESEngine.class, "processBlock"); // Other modes have only encrypted with it.
        optimize(DefaultMultiBlockCipher.class, "processBlocks", () -> {
            for (boolean encrypt : List.of(true, false)) {
                cipher.init(encrypt, parameters(new byte[BLOCK], new byte[BLOCK]));
                cipher.processBlocks(new byte[512], 0, 512 / BLOCK, new byte[512], 0);
            }
        });
        for (Vector vector : Vectors.CBC) {
            for (boolean encrypt : List.of(true, false)) {
                cipher.init(encrypt, parameters(bytes(vector.key()), bytes(Vectors.CBC_IV)));
                byte[] in = Arrays.copyOf(bytes(encrypt ? vector.plaintext() : vector.ciphertext()), LONG);
                byte[] out = new byte[LONG];
                inKernels(LONG, () -> cipher.processBlocks(in, 0, LONG / BLOCK, out, 0));
                assertThat(out).startsWith(bytes(encrypt ? vector.ciphertext() : vector.plaintext()));
            }
        }
        for (int message = 0; message < MESSAGES; message++) {
            boolean encrypt = message % 2 == 0;
            byte[] key = key(random);
            byte[] iv = random(random, BLOCK);
            byte[] in = random(random, LONG);
            byte[] expected = jdk("CBC", encrypt, key, iv).doFinal(in);
            byte[] out = message % 3 == 0 ? in : new byte[LONG];
            cipher.init(encrypt, parameters(key, iv));
            for (int at = 0, blocks; at < LONG; at += BLOCK * blocks) {
                blocks = Math.min((LONG - at) / BLOCK, random.nextInt(24));
                cipher.processBlocks(in, at, blocks, out, at);
            }
            assertThat(out).isEqualTo(expected);

            byte[] whole = jdk("CBC", !encrypt, key, iv).doFinal(expected);
            int fitting = 20 + message;
            byte[] tooShort = new byte[BLOCK * fitting + 7];
            cipher.reset();
            assertThatThrownBy(() -> cipher.processBlocks(whole, 0, LONG / BLOCK, tooShort, 0))
                    .isInstanceOf(DataLengthException.class);
            assertThat(tooShort).isEqualTo(Arrays.copyOf(Arrays.copyOf(expected, BLOCK * fitting), tooShort.length));
        }
    }

    /** The profile has room for two of them. CFB does each block by a loop over its bytes, which others run for longer. */
    private static void threeModesInOneLoop() throws GeneralSecurityException {
        Random random = new Random(11);
        Map<String, MultiBlockCipher> modes = new LinkedHashMap<>();
        modes.put("CBC", CBCBlockCipher.newInstance(AESEngine.newInstance()));
        modes.put("CFB", CFBBlockCipher.newInstance(AESEngine.newInstance(), 128));
        modes.put("CTR", SICBlockCipher.newInstance(AESEngine.newInstance()));
        Jit.discard(DefaultMultiBlockCipher.class, "processBlocks");
        optimize(DefaultMultiBlockCipher.class, "processBlocks", () -> modes.values()
                .forEach(mode -> {
                    mode.init(true, parameters(new byte[BLOCK], new byte[BLOCK]));
                    mode.processBlocks(new byte[512], 0, 512 / BLOCK, new byte[512], 0);
                }));
        for (Map.Entry<String, MultiBlockCipher> mode : modes.entrySet()) {
            for (int keyBytes : List.of(16, 32)) {
                byte[] key = random(random, keyBytes);
                byte[] iv = Arrays.copyOf(random(random, 12), BLOCK);
                byte[] in = random(random, LONG);
                byte[] out = new byte[LONG];
                mode.getValue().init(true, parameters(key, iv));
                inKernels(LONG, () -> mode.getValue().processBlocks(in, 0, LONG / BLOCK, out, 0));
                assertThat(out)
                        .as(mode.getKey())
                        .isEqualTo(jdk(mode.getKey(), true, key, iv).doFinal(in));
            }
        }
    }

    /** The engines fill the call's profile before the mode comes. */
    private static void modeAfterTwoEngines() throws GeneralSecurityException {
        Random random = new Random(12);
        byte[] key = random(random, BLOCK);
        byte[] iv = random(random, BLOCK);
        List<BlockCipher> engines = List.of(AESEngine.newInstance(), new AESLightEngine());
        engines.forEach(engine -> engine.init(true, new KeyParameter(key)));
        BlockCipher mode = CBCBlockCipher.newInstance(AESEngine.newInstance());
        mode.init(true, parameters(key, iv));
        Runnable byEngines = () -> engines.forEach(engine -> blockByBlock(engine, new byte[512]));
        IntStream.range(0, 400).forEach(_ -> byEngines.run());
        optimize(ModeChecks.class, "blockByBlock", () -> {
            byEngines.run();
            blockByBlock(mode, new byte[512]);
        });
        byte[] in = random(random, LONG);
        byte[] data = in.clone();
        mode.reset();
        inKernels(LONG, () -> {
            blockByBlock(mode, data);
            return data;
        });
        assertThat(data).isEqualTo(jdk("CBC", true, key, iv).doFinal(in));
    }

    private static void blockByBlock(BlockCipher cipher, byte[] data) {
        for (int at = 0; at < data.length; at += BLOCK) {
            cipher.processBlock(data, at, data, at);
        }
    }

    private static void counterByWords() throws GeneralSecurityException {
        Random random = new Random(8);
        Engine engine = Subject.PASSED_TABLES.engine(true, new byte[BLOCK]);
        optimize(
                Counters.class,
                "encryptByWords",
                () -> Counters.encryptByWords(engine, new byte[12], 0, new byte[512]));
        for (int counter : List.of(0, 0xff80, Integer.MAX_VALUE - 9, -40)) {
            byte[] key = key(random);
            byte[] nonce = random(random, 12);
            ByteBuffer blocks = ByteBuffer.allocate(LONG);
            for (int block = 0; blocks.hasRemaining(); block++) {
                blocks.put(nonce).putInt(counter + block);
            }
            byte[] data = new byte[LONG];
            engine.init(true, key);
            inKernels(LONG, () -> {
                Counters.encryptByWords(engine, nonce, counter, data);
                return data;
            });
            assertThat(data).isEqualTo(AesChecks.jdk(true, key).doFinal(blocks.array()));
        }
    }

    private static void littleEndianCounter() throws GeneralSecurityException {
        Random random = new Random(9);
        Engine engine = Subject.NO_TABLES.engine(true, new byte[BLOCK]);
        var warming = new Counters.LittleEndian(engine, new byte[BLOCK]);
        optimize(Counters.LittleEndian.class, "encrypt", () -> warming.encrypt(new byte[512], 0, 512));
        for (long low : List.of(0L, 0xffff80L, 0xffffff80L, -40L)) {
            byte[] key = key(random);
            long high = random.nextLong();
            ByteBuffer blocks = ByteBuffer.allocate(BLOCK + LONG).order(ByteOrder.LITTLE_ENDIAN);
            for (long count = low; blocks.hasRemaining(); count++) {
                blocks.putLong(count).putLong(low < 0 && count >= 0 ? high + 1 : high);
            }
            byte[] counter = Arrays.copyOf(blocks.array(), BLOCK);
            byte[] data = new byte[LONG];
            engine.init(true, key);
            var cipher = new Counters.LittleEndian(engine, counter);
            cipher.encrypt(data, 0, 5);
            Jit.runVectorized(() -> cipher.encrypt(data, 5, LONG));
            assertThat(data).isEqualTo(AesChecks.jdk(true, key).doFinal(blocks.array(), BLOCK, LONG));
            assertThat(counter).isEqualTo(Arrays.copyOfRange(blocks.array(), LONG, LONG + BLOCK));
        }
    }

    private static void oneMethod() throws GeneralSecurityException {
        Random random = new Random(10);
        OneMethod warming = new OneMethod(new byte[BLOCK]);
        optimize(OneMethod.class, "encryptAll", () -> warming.encryptAll(new int[128]));
        optimize(OneMethod.class, "decryptAll", () -> warming.decryptAll(new int[128]));
        for (int keySize : List.of(16, 24, 32)) {
            byte[] key = random(random, keySize);
            byte[] plain = random(random, LONG);
            OneMethod engine = new OneMethod(key);
            int[] words = words(plain);
            Jit.runVectorized(() -> engine.encryptAll(words));
            assertThat(words).isEqualTo(words(AesChecks.jdk(true, key).doFinal(plain)));
            Jit.runVectorized(() -> engine.decryptAll(words));
            assertThat(words).isEqualTo(words(plain));
        }
    }

    private static int[] words(byte[] bytes) {
        int[] words = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().get(words);
        return words;
    }

    private static void optimize(Class<?> owner, String method, Runnable call) {
        // Without profiles for its helpers, a mode gets versions for all that they could do.
        Runnable often = () -> IntStream.range(0, 20).forEach(_ -> call.run());
        assertThat(Jit.offer(owner, method, often)).contains("aes");
    }

    /** Insists that kernels went by the block, or by two. A kernel for an inner loop alone would count bytes. */
    private static <T> T inKernels(int bytes, Supplier<T> call) {
        long before = Weft.vectorIterations();
        T result = call.get();
        assertThat(Weft.vectorIterations() - before).isBetween(bytes / BLOCK / 2 - 1L, bytes / BLOCK + 2L * BLOCK);
        return result;
    }

    private static byte[] whole(StreamCipher cipher, byte[] in) {
        byte[] out = new byte[in.length];
        cipher.processBytes(in, 0, in.length, out, 0);
        return out;
    }

    private static byte[] key(Random random) {
        return random(random, BLOCK + 8 * random.nextInt(3));
    }

    private static ParametersWithIV parameters(byte[] key, byte[] iv) {
        return new ParametersWithIV(new KeyParameter(key), iv);
    }

    private static Cipher jdk(String mode, boolean encrypt, byte[] key, byte[] iv) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
        cipher.init(
                encrypt ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
                new SecretKeySpec(key, "AES"),
                new IvParameterSpec(iv));
        return cipher;
    }
}
