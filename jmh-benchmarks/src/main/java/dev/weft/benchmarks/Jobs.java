package dev.weft.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.zxing.BarcodeFormat;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.ReaderException;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import com.google.zxing.qrcode.QRCodeWriter;
import ij.Prefs;
import ij.plugin.filter.GaussianBlur;
import ij.process.ColorProcessor;
import ij.process.ImageProcessor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.util.hnsw.NeighborQueue;
import org.bouncycastle.util.encoders.Base64;
import org.openjdk.jmh.annotations.Benchmark;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Whole jobs through the public APIs of released libraries, on one thread. An element is 16 pixels or bytes. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Jobs extends Workloads {
    private static final int PER_ELEMENT = 16;
    private static final int WIDTH = 256;
    private static final int CODE_SIDE = 116;
    private static final int DIMENSIONS = 768;
    private static final List<String> WORDS =
            List.of("the of a to and in is that for with order customer parcel delivery account yesterday".split(" "));

    private final SplittableRandom random = new SplittableRandom(1);
    private int height;
    private int[] photo;
    private byte[] query;
    private byte[][] embeddings;
    private byte[] attachment;
    private byte[] archive;

    @Override
    void prepare() throws WriterException, IOException {
        Prefs.setThreads(1);
        int length = PER_ELEMENT * size;
        height = Math.max(CODE_SIDE, length / WIDTH);
        photo = photoOfACode();
        query = bytes(DIMENSIONS);
        embeddings = new byte[Math.ceilDiv(length, DIMENSIONS)][];
        Arrays.setAll(embeddings, _ -> bytes(DIMENSIONS));
        attachment = Base64.encode(bytes(length));
        archive = compress(prose(length));
    }

    /** Patches of grey with sensor noise, and a QR code in one corner. */
    private int[] photoOfACode() throws WriterException {
        BitMatrix code = new QRCodeWriter().encode("ticket-204816", BarcodeFormat.QR_CODE, CODE_SIDE, CODE_SIDE);
        int[] pixels = new int[WIDTH * height];
        Arrays.setAll(pixels, at -> {
            int x = at % WIDTH;
            int y = at / WIDTH;
            int grey =
                    x < CODE_SIDE && y < CODE_SIDE ? (code.get(x, y) ? 40 : 200) : (x / 37 * 53 + y / 29 * 101) % 240;
            return 0x010101 * (grey + random.nextInt(16));
        });
        return pixels;
    }

    private byte[] prose(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
        }
        return text.toString().getBytes(US_ASCII);
    }

    private static byte[] compress(byte[] text) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = new XZOutputStream(file, new LZMA2Options(LZMA2Options.PRESET_MIN))) {
            out.write(text);
        }
        return file.toByteArray();
    }

    @Benchmark
    public Object imagejBlur() {
        ImageProcessor image = new ColorProcessor(WIDTH, height, photo.clone());
        new GaussianBlur().blurGaussian(image, 2.0);
        return image.getPixels();
    }

    @Benchmark
    public Object imagejEdges() {
        ImageProcessor grey = new ColorProcessor(WIDTH, height, photo).convertToByteProcessor();
        grey.smooth();
        grey.sharpen();
        grey.findEdges();
        return grey.getPixels();
    }

    @Benchmark
    public String zxingScan() throws ReaderException {
        BinaryBitmap bitmap = new BinaryBitmap(new HybridBinarizer(new RGBLuminanceSource(WIDTH, height, photo)));
        return new QRCodeReader().decode(bitmap).getText();
    }

    @Benchmark
    public int[] luceneNearest() {
        NeighborQueue best = new NeighborQueue(10, false);
        for (int i = 0; i < embeddings.length; i++) {
            best.insertWithOverflow(i, VectorSimilarityFunction.EUCLIDEAN.compare(query, embeddings[i]));
        }
        return best.nodes();
    }

    @Benchmark
    public byte[] bouncyCastleBase64() {
        return Base64.decode(attachment);
    }

    /** Range decoding is serial, so this job has little to gain. */
    @Benchmark
    public byte[] xzUnpack() throws IOException {
        try (InputStream in = new XZInputStream(new ByteArrayInputStream(archive))) {
            return in.readAllBytes();
        }
    }
}
