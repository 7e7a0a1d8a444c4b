package dev.weft.plugin.tools.demo;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.zxing.BarcodeFormat;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.HybridBinarizer;
import com.google.zxing.qrcode.QRCodeReader;
import com.google.zxing.qrcode.QRCodeWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.GCMModeCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Whole jobs, through the libraries' public APIs. Only a part of each is a loop that Weft can take. */
final class Jobs {
    private static final int MESSAGE = 16 << 10;
    private static final int TAG_BITS = 128;
    private static final int SIDE = 240;
    private static final List<String> WORDS =
            List.of("the of a to and in is that for with order customer parcel delivery account yesterday".split(" "));

    private Jobs() {}

    /** Each call sets the key up anew, since a cipher refuses to use a nonce twice. */
    static Callable<Object> seal(Random random) {
        byte[] message = text(random);
        AEADParameters parameters =
                new AEADParameters(new KeyParameter(Arrays.copyOf(message, 16)), TAG_BITS, new byte[12]);
        byte[] sealed = new byte[MESSAGE + TAG_BITS / Byte.SIZE];
        return () -> {
            GCMModeCipher cipher = GCMBlockCipher.newInstance(AESEngine.newInstance());
            cipher.init(true, parameters);
            cipher.doFinal(sealed, cipher.processBytes(message, 0, MESSAGE, sealed, 0));
            return sealed;
        };
    }

    /** From a camera's noisy frame to the text. */
    static Callable<Object> scan(Random random) throws WriterException {
        BitMatrix code = new QRCodeWriter().encode("ticket-204816", BarcodeFormat.QR_CODE, SIDE, SIDE);
        int[] frame = new int[SIDE * SIDE];
        Arrays.setAll(frame, i -> 0x010101 * ((code.get(i % SIDE, i / SIDE) ? 40 : 200) + random.nextInt(16)));
        return () -> {
            BinaryBitmap bitmap = new BinaryBitmap(new HybridBinarizer(new RGBLuminanceSource(SIDE, SIDE, frame)));
            return new Object[] {new QRCodeReader().decode(bitmap).getText(), bitmap.getBlackMatrix()};
        };
    }

    /** Range decoding is serial, so this shows a job that has little to gain. */
    static Callable<Object> unpack(Random random) throws IOException {
        LZMA2Options options = new LZMA2Options(LZMA2Options.PRESET_MIN);
        options.setDictSize(MESSAGE);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = new XZOutputStream(file, options)) {
            out.write(text(random));
        }
        byte[] packed = file.toByteArray();
        return () -> {
            try (InputStream in = new XZInputStream(new ByteArrayInputStream(packed))) {
                return in.readAllBytes();
            }
        };
    }

    private static byte[] text(Random random) {
        StringBuilder text = new StringBuilder();
        while (text.length() < MESSAGE) {
            text.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
        }
        return text.substring(0, MESSAGE).getBytes(US_ASCII);
    }
}
