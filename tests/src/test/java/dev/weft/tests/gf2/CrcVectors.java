package dev.weft.tests.gf2;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Runs in a JVM with Weft, and compares folded CRCs with published values and with {@code java.util.zip}. */
final class CrcVectors {
    private static final byte[] CHECK_MESSAGE = "123456789".getBytes(US_ASCII);
    private static final int ALIGNMENTS = 64;

    /** Enough for two rounds of the widest main loop, and every kind of tail after them. */
    private static final int MAX_LENGTH = 1100;

    /** Enough to read every entry of a table. */
    private static final int LONG = 4096;

    private static final byte[] DATA = new byte[200_000];

    private interface Update {
        long run(byte[] data, int at, int n, long register);
    }

    /** An entry of the catalogue of parametrised CRC algorithms, and the method that implements it. */
    private record Model(
            Class<?> owner,
            String method,
            Update update,
            int width,
            boolean reflected,
            long init,
            long xorOut,
            long check) {
        long of(byte[] data, int at, int n, long start) {
            return (update.run(data, at, n, start) ^ xorOut) & (-1L >>> (64 - width));
        }
    }

    private static final Model ZIP =
            new Model(Crcs.class, "zip", (d, at, n, c) -> Crcs.zip(d, at, n, (int) c), 32, true, -1, -1, 0xCBF43926L);
    private static final Model OPEN = new Model(
            Crcs.class,
            "zipByOpenTable",
            (d, at, n, c) -> Crcs.zipByOpenTable(d, at, n, (int) c),
            32,
            true,
            -1,
            -1,
            0xCBF43926L);
    private static final Model CASTAGNOLI = new Model(
            Crcs.class,
            "castagnoliBy8",
            (d, at, n, c) -> Crcs.castagnoliBy8(d, at, n, (int) c),
            32,
            true,
            -1,
            -1,
            0xE3069283L);
    private static final Model PASSED = new Model(
            Crcs.class,
            "byTable",
            (d, at, n, c) -> Crcs.byTable(Crcs.OPEN, d, at, n, (int) c),
            32,
            true,
            -1,
            -1,
            0xCBF43926L);
    private static final List<Model> MODELS = List.of(
            ZIP,
            OPEN,
            PASSED,
            CASTAGNOLI,
            new Model(
                    Crcs.class,
                    "bzip2",
                    (d, at, n, c) -> Crcs.bzip2(d, at, n, (int) c),
                    32,
                    false,
                    -1,
                    -1,
                    0xFC891918L),
            new Model(Crcs.class, "ecma", Crcs::ecma, 64, false, 0, 0, 0x6C40DF5F0B497347L),
            new Model(Crcs.InFields.class, "xz", Crcs::xz, 64, true, -1, -1, 0x995DC9BBDF1939FAL),
            new Model(
                    Crcs.InFields.class,
                    "xmodem",
                    (d, at, n, c) -> Crcs.xmodem(d, at, n, (int) c),
                    16,
                    false,
                    0,
                    0,
                    0x31C3),
            new Model(
                    Crcs.class,
                    "modbusByBits",
                    (d, at, n, c) -> Crcs.modbusByBits(d, at, n, (int) c),
                    16,
                    true,
                    0xFFFF,
                    0,
                    0x4B37),
            new Model(
                    Crcs.class,
                    "ccittUnmasked",
                    (d, at, n, c) -> Crcs.ccittUnmasked(d, at, n, (int) c),
                    16,
                    false,
                    0xFFFF,
                    0,
                    0x29B1),
            new Model(
                    Crcs.class,
                    "openPgp",
                    (d, at, n, c) -> Crcs.openPgp(d, at, n, (int) c),
                    24,
                    false,
                    0xB704CE,
                    0,
                    0x21CF02),
            new Model(Crcs.class, "smbus", (d, at, n, c) -> Crcs.smbus(d, at, n, (int) c), 8, false, 0, 0, 0xF4));

    private CrcVectors() {}

    static void main() {
        new Random(1).nextBytes(DATA);
        for (Model model : MODELS) {
            Jit.optimize(model.owner(), model.method(), () -> model.of(DATA, 0, LONG - 5, 0));
            Jit.runVectorized(() -> givesCheckValue(model));
        }
        Jit.runVectorized(() -> matches(ZIP, new CRC32()));
        Jit.runVectorized(() -> matches(OPEN, new CRC32()));
        Jit.runVectorized(() -> matches(CASTAGNOLI, new CRC32C()));
        Jit.runVectorized(() -> matches(PASSED, new CRC32()));
        followsAChangedTable(() -> Crcs.zipByOpenTable(DATA, 0, LONG, -1));
        followsAChangedTable(() -> Crcs.byTable(Crcs.OPEN, DATA, 0, LONG, -1));
    }

    /**
     * Nine bytes are too few for a kernel. But zeros leave an empty register empty, and an initial value does what it
     * would if XORed into the message, so the same check value comes from a message of any greater length.
     */
    private static void givesCheckValue(Model model) {
        assertThat(model.of(CHECK_MESSAGE, 0, CHECK_MESSAGE.length, model.init()))
                .isEqualTo(model.check());
        byte[] padded = new byte[LONG / 2]; // Long enough to repay the check of an 8 KB table.
        int start = padded.length - CHECK_MESSAGE.length;
        System.arraycopy(CHECK_MESSAGE, 0, padded, start, CHECK_MESSAGE.length);
        for (int bit = 0; bit < model.width(); bit += 8) {
            padded[start + bit / 8] ^= (byte) (model.init() >>> (model.reflected() ? bit : model.width() - 8 - bit));
        }
        for (int at = 0; at <= start; at++) {
            assertThat(model.of(padded, at, padded.length - at, 0))
                    .as("%s of %d bytes", model.method(), padded.length - at)
                    .isEqualTo(model.check());
        }
    }

    private static void matches(Model model, Checksum peer) {
        for (int at = 0; at < ALIGNMENTS; at++) {
            for (int n = 0; n <= MAX_LENGTH; n++) {
                matches(model, peer, at, n);
            }
        }
        matches(model, peer, 1, DATA.length - 1);
    }

    private static void matches(Model model, Checksum peer, int at, int n) {
        peer.reset();
        peer.update(DATA, at, n);
        if (model.of(DATA, at, n, model.init()) != peer.getValue()) {
            throw new AssertionError("%s differs on %d bytes from %d".formatted(model.method(), n, at));
        }
    }

    /** The update must read {@link Crcs#OPEN}. */
    private static void followsAChangedTable(IntSupplier update) {
        Jit.runVectorized(() -> assertThat(update.getAsInt()).isEqualTo(plainly()));
        for (int changed = 0; changed < Crcs.OPEN.length; changed++) {
            Crcs.OPEN[changed] ^= 1 << (changed % 32);
            assertThat(update.getAsInt()).as("with entry %d changed", changed).isEqualTo(plainly());
            Crcs.OPEN[changed] ^= 1 << (changed % 32);
        }
    }

    private static int plainly() {
        int crc = -1;
        for (int i = 0; i < LONG; i++) {
            crc = (crc >>> 8) ^ Crcs.OPEN[(crc ^ DATA[i]) & 255];
        }
        return crc;
    }
}
