package dev.weft.benchmarks;

import static dev.weft.benchmarks.Vectors.BYTES;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.REVERSE;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.ByteVector;
import org.openjdk.jmh.annotations.Benchmark;

/** Maps of bytes that are affine over GF(2). */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Affine extends Workloads {
    private final byte[] row = new byte[256];
    private byte[] data;
    private byte[] result;
    private final CLoop reverseBitsInC = new CLoop("reverseBits");
    private final CLoop multiplyAddInC = new CLoop("multiplyAdd");

    @Override
    void prepare() {
        data = bytes(size);
        result = bytes(size);
        // Multiplication by 0x53 in GF(2^8).
        for (int bit = 1, product = 0x53; bit < 256; bit *= 2, product = (product << 1) ^ ((product >> 7) * 0x11d)) {
            for (int low = 0; low < bit; low++) {
                row[bit + low] = (byte) (row[low] ^ product);
            }
        }
    }

    @Benchmark
    public byte[] reverseBits() {
        return reverseBits(data, result, 0);
    }

    private static byte[] reverseBits(byte[] in, byte[] out, int from) {
        for (int i = from; i < in.length; i++) {
            int v = in[i] & 255;
            v = ((v & 0xF0) >> 4) | ((v & 0x0F) << 4);
            v = ((v & 0xCC) >> 2) | ((v & 0x33) << 2);
            out[i] = (byte) (((v & 0xAA) >> 1) | ((v & 0x55) << 1));
        }
        return out;
    }

    @Benchmark
    public byte[] reverseBitsByC() throws Throwable {
        reverseBitsInC.call(ofArray(data), ofArray(result), NULL, size);
        return result;
    }

    @Benchmark
    public byte[] reverseBitsByVectorApi() {
        int i = 0;
        for (; i < BYTES.loopBound(size); i += BYTES.length()) {
            ByteVector.fromArray(BYTES, data, i).lanewise(REVERSE).intoArray(result, i);
        }
        return reverseBits(data, result, i);
    }

    @Benchmark
    public byte[] multiplyAdd() {
        return multiplyAdd(row, data, result, 0);
    }

    private static byte[] multiplyAdd(byte[] row, byte[] in, byte[] parity, int from) {
        for (int i = from; i < in.length; i++) {
            parity[i] ^= row[in[i] & 255];
        }
        return parity;
    }

    @Benchmark
    public byte[] multiplyAddByC() throws Throwable {
        multiplyAddInC.call(ofArray(row), ofArray(data), ofArray(result), size);
        return result;
    }

    @Benchmark
    public byte[] multiplyAddByVectorApi() {
        int i = 0;
        if (size >= BYTES.length()) {
            ByteVector low = Vectors.nibbleTable(row, 1);
            ByteVector high = Vectors.nibbleTable(row, 16);
            for (; i < BYTES.loopBound(size); i += BYTES.length()) {
                ByteVector v = ByteVector.fromArray(BYTES, data, i);
                ByteVector highNibbles = v.reinterpretAsShorts()
                        .lanewise(LSHR, 4)
                        .reinterpretAsBytes()
                        .and((byte) 15);
                ByteVector product = v.and((byte) 15).selectFrom(low).lanewise(XOR, highNibbles.selectFrom(high));
                product.lanewise(XOR, ByteVector.fromArray(BYTES, result, i)).intoArray(result, i);
            }
        }
        return multiplyAdd(row, data, result, i);
    }
}
