package dev.weft.tests.ghash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jit;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** Runs in a JVM with Weft, and compares Bouncy Castle's GCM with published vectors and with the JDK's provider. */
final class GcmChecks {
    private static final int BLOCK = 16;

    /** Enough blocks for the lowest byte of the counter to go round. */
    private static final int LONG = 300 * BLOCK;

    /** Test cases 3, 9 and 15 of GCM's specification, whose keys are the first 16, 24 and 32 bytes of this. */
    private static final byte[] KEY = hex("feffe9928665731c6d6a8f9467308308".repeat(2));

    private static final byte[] NONCE = hex("cafebabefacedbaddecaf888");
    private static final byte[] PLAIN = hex("d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"
            + "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b391aafd255");
    private static final List<byte[]> SEALED = List.of(
            hex("42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e"
                    + "21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091473f5985"
                    + "4d5c2af327cd64a62cf35abd2ba6fab4"),
            hex("3980ca0b3c00e841eb06fac4872a2757859e1ceaa6efd984628593b40ca1e19c"
                    + "7d773d00c144c525ac619d18c84a3f4718e2448b2fe324d9ccda2710acade256"
                    + "9924a7c8587336bfb118024db8674a14"),
            hex("522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa"
                    + "8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f662898015ad"
                    + "b094dac5d93471bdec1a502270e3cc6c"));

    private static final Random RANDOM = new Random(1);

    /** One object for all messages, so that each new key rewrites the rows of its table. */
    private static final AEADCipher CIPHER = GCMBlockCipher.newInstance(AESEngine.newInstance());

    private GcmChecks() {}

    static void main() throws Exception {

        Jit.optimize(GCMBlockCipher.class, "processBytesInternal", GcmChecks::profile);
        Jit.optimize(GCMBlockCipher.class, "processAADBytes", GcmChecks::profile);
        published();
        for (int message = 0; message < 30; message++) {
            long before = Weft.vectorIterations();
            roundTrip(LONG + message);
            assertThat(Weft.vectorIterations() - before)
                    .as("blocks in kernels, of message %d", message)
                    .isGreaterThan(7L * LONG / 2 / BLOCK);
        }
        for (int length = 0; length < 48 * BLOCK; length += 7) {
            roundTrip(length);
        }
        likeByteByByte(LONG, cipher -> Arrays.fill(field(cipher, "counter", byte[].class), 12, 15, (byte) -1));
        for (int entry : new int[] {0, 1, 77, 128, 255}) {
            likeByteByByte(
                    LONG,
                    cipher -> field(field(cipher, "multiplier", Object.class), "T", long[][].class)[entry][entry % 2] ^=
                            4);
        }
        badTag();
        likeByteByByte(LONG, cipher -> set(cipher, "blocksRemaining", 100));
        likeByteByByte(LONG / 2 + 1, _ -> {});
    }

    /** Enough messages for the methods that the loops call to have profiles too. */
    private static void profile() {
        for (int message = 0; message < 20; message++) {
            assertThat(catchThrowable(() -> roundTrip(LONG / 2 + 5))).isNull();
        }
    }

    /** The vectors are too short for a kernel, so they are also the start of a longer message. */
    private static void published() throws Exception {
        for (int size = 0; size < SEALED.size(); size++) {
            byte[] key = Arrays.copyOf(KEY, BLOCK + 8 * size);
            assertThat(process(true, key, NONCE, new byte[0], PLAIN)).isEqualTo(SEALED.get(size));
            assertThat(process(false, key, NONCE, new byte[0], SEALED.get(size)))
                    .isEqualTo(PLAIN);
            byte[] longer = new byte[LONG];
            CIPHER.init(false, new AEADParameters(new KeyParameter(key), 128, NONCE));
            Jit.runVectorized(() -> CIPHER.processBytes(Arrays.copyOf(PLAIN, LONG), 0, LONG, longer, 0));
            assertThat(longer).startsWith(Arrays.copyOf(SEALED.get(size), PLAIN.length));
        }
    }

    private static void roundTrip(int length) throws Exception {
        byte[] key = random(BLOCK + 8 * RANDOM.nextInt(3)), nonce = random(RANDOM.nextBoolean() ? 12 : 20);
        byte[] associated = random(length), plain = random(length);
        Cipher jdk = Cipher.getInstance("AES/GCM/NoPadding", "SunJCE");
        jdk.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
        jdk.updateAAD(associated);
        byte[] sealed = jdk.doFinal(plain);
        assertThat(process(true, key, nonce, associated, plain)).isEqualTo(sealed);
        assertThat(process(false, key, nonce, associated, sealed)).isEqualTo(plain);
    }

    /** In two random chunks, and at times in place. */
    private static byte[] process(boolean seals, byte[] key, byte[] nonce, byte[] associated, byte[] in)
            throws InvalidCipherTextException {
        CIPHER.init(seals, new AEADParameters(new KeyParameter(key), 128, nonce));
        int cut = RANDOM.nextInt(associated.length + 1);
        CIPHER.processAADBytes(associated, 0, cut);
        CIPHER.processAADBytes(associated, cut, associated.length - cut);
        byte[] out = Arrays.copyOf(in, in.length + BLOCK);
        byte[] from = RANDOM.nextBoolean() ? out : in;
        cut = RANDOM.nextInt(in.length + 1);
        int written = CIPHER.processBytes(from, 0, cut, out, 0);
        written += CIPHER.processBytes(from, cut, in.length - cut, out, written);
        return Arrays.copyOf(out, written + CIPHER.doFinal(out, written));
    }

    private static void badTag() throws InvalidCipherTextException {
        byte[] key = random(BLOCK);
        byte[] sealed = process(true, key, NONCE, new byte[0], random(LONG));
        sealed[LONG / 2] ^= 1;
        Jit.runVectorized(() -> assertThatThrownBy(() -> process(false, key, NONCE, new byte[0], sealed))
                .isInstanceOf(InvalidCipherTextException.class));
    }

    /** Where the JDK cannot follow, the oracle is the method for single bytes, which Weft has not compiled. */
    private static void likeByteByByte(int room, Consumer<AEADCipher> spoil) {
        byte[] key = random(BLOCK), in = random(LONG), actual = new byte[room], expected = new byte[room];
        AEADCipher subject = GCMBlockCipher.newInstance(AESEngine.newInstance());
        AEADCipher oracle = GCMBlockCipher.newInstance(AESEngine.newInstance());
        for (AEADCipher cipher : List.of(subject, oracle)) {
            cipher.init(true, new AEADParameters(new KeyParameter(key), 128, NONCE));
            spoil.accept(cipher);
        }
        assertThat(Jit.isInstalled(GCMBlockCipher.class, "processBytesInternal"))
                .isTrue();
        Throwable thrown = catchThrowable(() -> subject.processBytes(in, 0, LONG, actual, 0));
        Throwable due = catchThrowable(() -> {
            for (int read = 0, written = 0; read < LONG; read++) {
                written += oracle.processByte(in[read], expected, written);
            }
        });
        assertThat(String.valueOf(thrown)).isEqualTo(String.valueOf(due));
        assertThat(actual).isEqualTo(expected);
        for (String name : List.of("S", "counter", "totalLength", "blocksRemaining")) {
            assertThat(field(subject, name, Object.class)).as(name).isEqualTo(field(oracle, name, Object.class));
        }
        if (!Jit.isInstalled(GCMBlockCipher.class, "processBytesInternal") && room == LONG) {
            Jit.optimize(GCMBlockCipher.class, "processBytesInternal", GcmChecks::profile);
        }
    }

    private static <T> T field(Object holder, String name, Class<T> type) {
        try {
            return type.cast(opened(holder, name).get(holder));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static void set(Object holder, String name, int value) {
        try {
            opened(holder, name).setInt(holder, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static Field opened(Object holder, String name) throws NoSuchFieldException {
        Field field = holder.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
