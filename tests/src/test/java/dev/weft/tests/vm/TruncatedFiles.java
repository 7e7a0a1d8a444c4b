package dev.weft.tests.vm;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a mapped file short under Weft's code, which must then throw {@link InternalError} as C2's would. */
public final class TruncatedFiles {
    static final String[] OPTIONS = {
        "-Dweft.force=true", "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,*TruncatedFiles::*"
    };

    private static final int COUNT = 2048;
    private static final int SIZE = 8 * COUNT;
    private static final int[] INTS = new int[COUNT];
    private static final long[] LONGS = new long[COUNT];
    private static final int[] TABLE = new int[256];

    private TruncatedFiles() {}

    static void widen(ByteBuffer file) {
        for (int i = 0; i < COUNT; i++) LONGS[i] = file.get(i);
    }

    static void compute(ByteBuffer file) {
        for (int i = 0; i < COUNT; i++) INTS[i] = Math.max(INTS[i], file.getInt(4 * i));
    }

    static void split(ByteBuffer file) {
        for (int i = 0; i < COUNT; i++) INTS[i] = file.get(3 * i) + file.get(3 * i + 1) - file.get(3 * i + 2);
    }

    static void crc(ByteBuffer file) {
        int crc = -1;
        for (int i = 0; i < SIZE; i++) crc = TABLE[(crc ^ file.get(i)) & 255] ^ crc >>> 8;
        INTS[0] = crc;
    }

    static void storeWithGaps(ByteBuffer file) {
        for (int i = 0; i < COUNT; i++) file.putShort(4 * i, (short) INTS[i]);
    }

    static void storeSome(ByteBuffer file) {
        for (int i = 0; i < COUNT; i++) {
            if (INTS[i] % 4 != 0) file.putInt(4 * i, INTS[i]);
        }
    }

    /** Graal would fold each of these reads into an instruction that HotSpot cannot decode, or cannot safely skip. */
    static void scalarReads(ByteBuffer file) {
        LONGS[0] = file.getInt(0);
        LONGS[1] = (file.get(8) & 4) == 0 ? LONGS[2] : 7;
        LONGS[2] = file.getShort(16) == 300 ? LONGS[3] : 7;
        LONGS[3] = (file.getInt(24) & 0x10000) == 0 ? LONGS[4] : 7;
        LONGS[4] = TABLE[file.get(32) & 255];
        for (int i = 0; i < COUNT / 2; i++) LONGS[i] += INTS[2 * i];
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < TABLE.length; i++) {
            TABLE[i] = i;
            for (int bit = 0; bit < 8; bit++) TABLE[i] = (TABLE[i] >>> 1) ^ (-(TABLE[i] & 1) & 0xEDB88320);
        }
        check("widen", TruncatedFiles::widen);
        check("compute", TruncatedFiles::compute);
        check("split", TruncatedFiles::split);
        check("crc", TruncatedFiles::crc);
        check("storeWithGaps", TruncatedFiles::storeWithGaps);
        check("storeSome", TruncatedFiles::storeSome);
        check("scalarReads", TruncatedFiles::scalarReads);
    }

    private static void check(String name, Consumer<ByteBuffer> method) throws IOException {
        try (FileChannel channel = FileChannel.open(Files.createTempFile("weft", ""), READ, WRITE, DELETE_ON_CLOSE)) {
            ByteBuffer file =
                    channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE).order(ByteOrder.nativeOrder());
            Arrays.setAll(INTS, i -> i);
            Jit.optimize(TruncatedFiles.class, name, () -> method.accept(file));
            Jit.runVectorized(() -> method.accept(file));
            channel.truncate(0);
            assertThat(fails(() -> method.accept(file))).as(name).isTrue();
        }
    }

    /** HotSpot delivers the error at a later safepoint. */
    @SuppressWarnings("ThreadPriorityCheck") // The yield is only a way into the JVM.
    private static boolean fails(Runnable call) {
        try {
            call.run();
            Thread.yield();
            return false;
        } catch (InternalError _) {
            return true;
        }
    }
}
