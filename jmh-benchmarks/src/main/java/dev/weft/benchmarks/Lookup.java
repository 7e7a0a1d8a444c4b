package dev.weft.benchmarks;

import static dev.weft.benchmarks.Vectors.HALF_BYTES;
import static dev.weft.benchmarks.Vectors.SHORTS;
import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.ZERO_EXTEND_B2S;

import java.nio.charset.StandardCharsets;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.ShortVector;
import org.openjdk.jmh.annotations.Benchmark;

/** Loops that read a small table. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Lookup extends Workloads {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

    private static final class Tables {
        static final ByteVector DIGITS_VECTOR = Vectors.nibbleTable(DIGITS, 1);
    }

    private byte[] data;
    private byte[] text;
    private final CLoop hexInC = new CLoop("hex");

    @Override
    void prepare() {
        data = bytes(size);
        text = new byte[2 * size];
    }

    @Benchmark
    public byte[] hex() {
        return hex(data, text, 0);
    }

    private static byte[] hex(byte[] in, byte[] out, int from) {
        for (int i = from, j = 2 * from; i < in.length; i++) {
            out[j++] = DIGITS[(in[i] >> 4) & 15];
            out[j++] = DIGITS[in[i] & 15];
        }
        return out;
    }

    @Benchmark
    public byte[] hexByC() throws Throwable {
        hexInC.call(ofArray(data), ofArray(text), NULL, size);
        return text;
    }

    @Benchmark
    public byte[] hexByVectorApi() {
        int i = 0;
        for (; i < HALF_BYTES.loopBound(size); i += HALF_BYTES.length()) {
            ShortVector wide =
                    (ShortVector) ByteVector.fromArray(HALF_BYTES, data, i).convertShape(ZERO_EXTEND_B2S, SHORTS, 0);
            ShortVector nibbles =
                    wide.lanewise(LSHR, 4).or(wide.lanewise(LSHL, 8)).and((short) 0x0F0F);
            nibbles.reinterpretAsBytes().selectFrom(Tables.DIGITS_VECTOR).intoArray(text, 2 * i);
        }
        return hex(data, text, i);
    }
}
