package dev.weft.tests.ciphers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import dev.weft.tests.harness.NamedChecks;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bouncycastle.crypto.SkippingStreamCipher;
import org.bouncycastle.crypto.engines.ARIAEngine;
import org.bouncycastle.crypto.engines.CamelliaEngine;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.engines.SM4Engine;
import org.bouncycastle.crypto.engines.Salsa20Engine;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.util.Pack;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

/** Each cipher gives a published keystream, and agrees with what the stock JVM did before Weft took it. */
public class StreamCiphersTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final int LONG = 4096;

    /** @param keystream its start, for that key and nonce */
    private record Subject(Supplier<SkippingStreamCipher> factory, String key, String nonce, String keystream) {
        SkippingStreamCipher cipher() {
            SkippingStreamCipher cipher = factory.get();
            cipher.init(true, new ParametersWithIV(new KeyParameter(HEX.parseHex(key)), HEX.parseHex(nonce)));
            return cipher;
        }
    }

    /** RFC 8439, A.1: the blocks for counters 0 and 1. */
    private static final Subject CHACHA = new Subject(
            ChaCha7539Engine::new,
            "00".repeat(32),
            "00".repeat(12),
            "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
                    + "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586"
                    + "9f07e7be5551387a98ba977c732d080d");

    /** eSTREAM's set 1, vector 0. */
    private static final Subject SALSA =
            new Subject(Salsa20Engine::new, "80" + "00".repeat(15), "00".repeat(8), "4dfa5e481da23ea09a31022050859936");

    /** GB/T 32907's example, whose plaintext is the first counter. */
    private static final Subject SM4 = new Subject(
            () -> SICBlockCipher.newInstance(new SM4Engine()),
            "0123456789abcdeffedcba9876543210",
            "0123456789abcdeffedcba9876543210",
            "681edf34d206965e86b3e94f536e4246");

    /** RFC 5794, A.1. */
    private static final Subject ARIA = new Subject(
            () -> SICBlockCipher.newInstance(new ARIAEngine()),
            "000102030405060708090a0b0c0d0e0f",
            "00112233445566778899aabbccddeeff",
            "d718fbd6ab644c739da95f3be6451778");

    /** RFC 3713, appendix A. */
    private static final Subject CAMELLIA = new Subject(
            () -> SICBlockCipher.newInstance(new CamelliaEngine()),
            "0123456789abcdeffedcba9876543210",
            "0123456789abcdeffedcba9876543210",
            "67673138549669730857065648eabe43");

    private static final Map<String, Executable> CHECKS = Map.of(
            "aria",
            () -> check(ARIA),
            "camellia",
            () -> check(CAMELLIA),
            "chacha",
            () -> check(CHACHA),
            "salsa",
            StreamCiphersTest::salsaWithSharedHelpers,
            "sm4",
            () -> check(SM4),
            "twoInOneLoop",
            StreamCiphersTest::twoInOneLoop);

    @TestFactory
    Stream<DynamicTest> gainOnEveryCpu() {
        return NamedChecks.in(
                host(), StreamCiphersTest.class, List.of("camellia", "chacha", "salsa", "sm4", "twoInOneLoop"));
    }

    /** ARIA multiplies 64-bit words, which does not pay on every CPU. The results must be right on all. */
    @TestFactory
    Stream<DynamicTest> gainOnSomeCpus() {
        return NamedChecks.in(host().with("-Dweft.force=true"), StreamCiphersTest.class, List.of("aria"));
    }

    private static Jvm host() {
        return Jvm.host().interpreting("org.bouncycastle.*::*");
    }

    public static void main(String[] names) {
        NamedChecks.run(CHECKS, names);
    }

    /** As in scrypt, other callers have given the core fewer rounds, and the helper that stores its words longer arrays. */
    private static void salsaWithSharedHelpers() throws ReflectiveOperationException {
        for (int call = 0; call < 60_000; call++) {
            Salsa20Engine.salsaCore(8, new int[16], new int[16]);
        }
        for (int call = 0; call < 1000; call++) {
            Pack.intToLittleEndian(new int[4000], new byte[16_000], 0);
        }
        check(SALSA);
    }

    /** With messages of one length, a second kernel for that length must not take the room of the other cipher's first. */
    private static void twoInOneLoop() {
        Jit.discard(Salsa20Engine.class, "processBytes");
        byte[] data = new byte[LONG];
        List<SkippingStreamCipher> warm = List.of(CHACHA.cipher(), SALSA.cipher());
        assertThat(Jit.offer(Salsa20Engine.class, "processBytes", () -> {
                    for (int i = 0; i < 200; i++) {
                        warm.get(i % 2).processBytes(data, 0, LONG, data, 0);
                    }
                }))
                .contains("rotations");
        for (Subject subject : List.of(CHACHA, SALSA)) {
            Arrays.fill(data, (byte) 0);
            long before = Weft.vectorIterations();
            Jit.runVectorized(() -> subject.cipher().processBytes(data, 0, LONG, data, 0));
            assertThat(Weft.vectorIterations() - before)
                    .as("iterations, which are blocks unless only the loop that adds the keystream has a kernel")
                    .isLessThan(LONG / 8);
            assertThat(HEX.formatHex(data)).startsWith(subject.keystream());
        }
    }

    private static void check(Subject subject) throws ReflectiveOperationException {
        Method method = subject.cipher()
                .getClass()
                .getMethod("processBytes", byte[].class, int.class, int.class, byte[].class, int.class);
        Jit.discard(method.getDeclaringClass(), method.getName());
        List<String> stock = observe(subject);
        // The profile is to show long messages and no exception.
        Jit.discard(method.getDeclaringClass(), method.getName());
        byte[] data = new byte[LONG];
        SkippingStreamCipher warm = subject.cipher();
        assertThat(Jit.offer(method.getDeclaringClass(), method.getName(), () -> {
                    for (int i = 0; i < 100; i++) {
                        warm.processBytes(data, 0, LONG, data, 0);
                    }
                }))
                .containsAnyOf("rotations", "s-boxes");
        Arrays.fill(data, (byte) 0);
        Jit.runVectorized(() -> subject.cipher().processBytes(data, 0, LONG, data, 0));
        assertThat(HEX.formatHex(data)).startsWith(subject.keystream());
        assertThat(observe(subject)).isEqualTo(stock);
    }

    /** Every short length, random chunks that may overlap, and then the end of a counter of 32 bits and a short buffer. */
    private static List<String> observe(Subject subject) {
        Random random = new Random(1);
        byte[] in = new byte[LONG];
        random.nextBytes(in);
        byte[] out = new byte[LONG];
        List<String> seen = new ArrayList<>();
        SkippingStreamCipher cipher = subject.cipher();
        for (int call = 0; call < 404; call++) {
            if (call <= 300 || call >= 400) {
                cipher.reset();
            }
            if (call == 400 || call == 401) {
                cipher.seekTo(64 * ((1L << Integer.SIZE) - call + 380));
            }
            int length = call <= 300 ? call : call < 400 ? random.nextInt(2000) : 3000;
            int to = call == 402 ? 2000 : random.nextInt(100);
            byte[] destination = call % 3 == 1 ? in : out;
            Throwable thrown = catchThrowable(() -> cipher.processBytes(in, 50, length, destination, to));
            seen.add(call + " " + thrown + " " + Arrays.hashCode(destination) + " " + cipher.getPosition());
        }
        return seen;
    }
}
