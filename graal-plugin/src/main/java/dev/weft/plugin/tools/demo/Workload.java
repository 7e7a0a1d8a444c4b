package dev.weft.plugin.tools.demo;

import com.google.zxing.RGBLuminanceSource;
import com.google.zxing.WriterException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.commons.codec.binary.Hex;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.tukaani.xz.check.CRC64;

/** Builds the calls that are timed. Each returns an array with its results, which are the same on every call. */
final class Workload {
    private static final int ELEMENTS = 4096;

    private Workload() {}

    static Callable<Object> of(Sample sample) throws IOException, WriterException {
        byte[] bytes = new byte[3 * ELEMENTS];
        Random random = new Random(1);
        random.nextBytes(bytes);
        return switch (sample) {
            case SEAL -> Jobs.seal(random);
            case SCAN -> Jobs.scan(random);
            case UNPACK -> Jobs.unpack(random);
            case GRAY -> {
                byte[] gray = new byte[ELEMENTS];
                yield () -> toGray(bytes, gray);
            }
            case STEREO -> {
                short[] stereo = new short[2 * ELEMENTS];
                for (int i = 0; i < stereo.length; i++) {
                    stereo[i] = (short) random.nextInt();
                }
                short[] mono = new short[ELEMENTS];
                yield () -> toMono(stereo, mono);
            }
            case LUMINANCE -> {
                int[] pixels = random.ints(ELEMENTS).toArray();
                yield () -> new RGBLuminanceSource(ELEMENTS, 1, pixels).getMatrix();
            }
            case HEX -> {
                char[] digits = new char[2 * ELEMENTS];
                yield () -> {
                    Hex.encodeHex(bytes, 0, ELEMENTS, true, digits, 0);
                    return digits;
                };
            }
            case CRC -> {
                CRC64 crc = new CRC64();
                yield () -> {
                    crc.update(bytes, 0, ELEMENTS);
                    return crc.finish();
                };
            }
            case AES -> {
                BlockCipher cipher = AESEngine.newInstance();
                cipher.init(true, new KeyParameter(Arrays.copyOf(bytes, 16)));
                byte[] encrypted = new byte[ELEMENTS];
                yield () -> encrypt(cipher, bytes, encrypted);
            }
        };
    }

    private static byte[] toGray(byte[] rgb, byte[] gray) {
        for (int i = 0; i < gray.length; i++) {
            int sum = 77 * (rgb[3 * i] & 0xff) + 150 * (rgb[3 * i + 1] & 0xff) + 29 * (rgb[3 * i + 2] & 0xff);
            gray[i] = (byte) (sum >> 8);
        }
        return gray;
    }

    private static short[] toMono(short[] stereo, short[] mono) {
        for (int i = 0; i < mono.length; i++) {
            mono[i] = (short) ((stereo[2 * i] + stereo[2 * i + 1]) >> 1);
        }
        return mono;
    }

    private static byte[] encrypt(BlockCipher cipher, byte[] plain, byte[] encrypted) {
        for (int at = 0; at < encrypted.length; at += 16) {
            cipher.processBlock(plain, at, encrypted, at);
        }
        return encrypted;
    }
}
