package dev.weft.benchmarks;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.openjdk.jmh.annotations.Benchmark;
import org.tukaani.xz.check.CRC64;

/** Checksums. The Vector API has no carry-less multiplication, so it is no peer here. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Crc extends Workloads {
    private static final int[] TABLE = new int[256];

    static {
        for (int i = 0; i < TABLE.length; i++) {
            int crc = i;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ ((crc & 1) * 0xEDB88320);
            }
            TABLE[i] = crc;
        }
    }

    private final CRC32 jdk = new CRC32();
    private final CRC64 xz = new CRC64();
    private byte[] data;
    private final CLoop crc32InC = new CLoop("crc32");

    @Override
    void prepare() {
        data = bytes(size);
    }

    @Benchmark
    public int crc32() {
        return crc32(data);
    }

    private static int crc32(byte[] data) {
        int crc = -1;
        for (byte b : data) {
            crc = TABLE[(crc ^ b) & 255] ^ (crc >>> 8);
        }
        return ~crc;
    }

    @Benchmark
    public int crc32ByC() throws Throwable {
        return crc32InC.call(ofArray(TABLE), ofArray(data), NULL, size);
    }

    @Benchmark
    public int crc32ByIsal() throws Throwable {
        return Isal.crc32(data);
    }

    @Benchmark
    public int crc32ByJdk() {
        jdk.reset();
        jdk.update(data);
        return (int) jdk.getValue();
    }

    @Benchmark
    public long xzCrc64() {
        xz.update(data, 0, size);
        return ByteBuffer.wrap(xz.finish()).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }

    @Benchmark
    public long xzCrc64ByIsal() throws Throwable {
        return Isal.crc64(data);
    }
}
