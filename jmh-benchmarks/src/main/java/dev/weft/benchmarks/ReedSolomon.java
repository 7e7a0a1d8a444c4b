package dev.weft.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.io.erasurecode.ErasureCoderOptions;
import org.apache.hadoop.io.erasurecode.rawcoder.RSRawEncoder;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/** Hadoop's pure-Java coder, with six shards of data and three of parity. The size is one shard's. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class ReedSolomon extends Workloads {
    private static final int DATA = 6;
    private static final int PARITY = 3;

    private final RSRawEncoder encoder = new RSRawEncoder(new ErasureCoderOptions(DATA, PARITY));
    private final byte[][] data = new byte[DATA][];
    private final byte[][] parity = new byte[PARITY][];
    private Isal.@Nullable Encoder isal;

    @Override
    void prepare() {
        Arrays.setAll(data, _ -> bytes(size));
        Arrays.setAll(parity, _ -> new byte[size]);
    }

    @Benchmark
    public ByteBuffer hadoop() throws IOException {
        encoder.encode(data, parity);
        return ByteBuffer.wrap(parity[PARITY - 1]);
    }

    @Benchmark
    public ByteBuffer hadoopByIsal() throws Throwable {
        if (isal == null) {
            isal = new Isal.Encoder(data, PARITY);
        }
        return isal.encode();
    }
}
