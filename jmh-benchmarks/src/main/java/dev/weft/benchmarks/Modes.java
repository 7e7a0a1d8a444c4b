package dev.weft.benchmarks;

import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.MultiBlockCipher;
import org.bouncycastle.crypto.StreamCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.ChaCha7539Engine;
import org.bouncycastle.crypto.engines.SM4Engine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.modes.CFBBlockCipher;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.openjdk.jmh.annotations.Benchmark;

/** Bouncy Castle's modes and stream ciphers, each on the next part of one long message. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Modes extends Workloads {
    private static final int BLOCK = 16;
    private static final int CHACHA_NONCE = 12;

    private final StreamCipher ctr = SICBlockCipher.newInstance(AESEngine.newInstance());
    private final StreamCipher cfb = CFBBlockCipher.newInstance(AESEngine.newInstance(), 128);
    private final MultiBlockCipher cbcEncrypt = CBCBlockCipher.newInstance(AESEngine.newInstance());
    private final MultiBlockCipher cbcDecrypt = CBCBlockCipher.newInstance(AESEngine.newInstance());
    private final StreamCipher chacha = new ChaCha7539Engine();
    private final StreamCipher sm4 = SICBlockCipher.newInstance(new SM4Engine());
    private Cipher jdkCtr;
    private Cipher jdkCfb;
    private Cipher jdkCbcEncrypt;
    private Cipher jdkCbcDecrypt;
    private Cipher jdkChacha;
    private OpenSsl.Stream openSslCtr;
    private OpenSsl.Stream openSslChacha;
    private OpenSsl.Stream openSslSm4;
    private byte[] in;
    private byte[] out;

    @Override
    void prepare() throws GeneralSecurityException {
        byte[] key = bytes(BLOCK);
        byte[] longKey = bytes(2 * BLOCK);
        byte[] iv = bytes(BLOCK);
        in = bytes(size / BLOCK * BLOCK);
        out = new byte[in.length];

        CipherParameters parameters = new ParametersWithIV(new KeyParameter(key), iv);
        ctr.init(true, parameters);
        cfb.init(true, parameters);
        cbcEncrypt.init(true, parameters);
        cbcDecrypt.init(false, parameters);
        sm4.init(true, parameters);
        chacha.init(true, new ParametersWithIV(new KeyParameter(longKey), new byte[CHACHA_NONCE]));

        jdkCtr = jdk("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, key, new IvParameterSpec(iv));
        jdkCfb = jdk("AES/CFB/NoPadding", Cipher.ENCRYPT_MODE, key, new IvParameterSpec(iv));
        jdkCbcEncrypt = jdk("AES/CBC/NoPadding", Cipher.ENCRYPT_MODE, key, new IvParameterSpec(iv));
        jdkCbcDecrypt = jdk("AES/CBC/NoPadding", Cipher.DECRYPT_MODE, key, new IvParameterSpec(iv));
        jdkChacha = jdk("ChaCha20", Cipher.ENCRYPT_MODE, longKey, new ChaCha20ParameterSpec(new byte[CHACHA_NONCE], 0));

        openSslCtr = new OpenSsl.Stream("aes_128_ctr", key, iv);
        openSslChacha = new OpenSsl.Stream("chacha20", longKey, new byte[BLOCK]);
        openSslSm4 = new OpenSsl.Stream("sm4_ctr", key, iv);
    }

    @SuppressWarnings("InsecureCryptoUsage") // The bare modes are what is measured.
    private static Cipher jdk(String name, int direction, byte[] key, AlgorithmParameterSpec start)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(direction, new SecretKeySpec(key, name.replaceFirst("/.*", "")), start);
        return cipher;
    }

    @Benchmark
    public byte[] aesCtr() {
        return stream(ctr);
    }

    @Benchmark
    public byte[] aesCtrByJdk() throws GeneralSecurityException {
        return update(jdkCtr);
    }

    @Benchmark
    public byte[] aesCtrByOpenSsl() throws Throwable {
        return openSslCtr.encrypt(in, out);
    }

    @Benchmark
    public byte[] aesCfb() {
        return stream(cfb);
    }

    @Benchmark
    public byte[] aesCfbByJdk() throws GeneralSecurityException {
        return update(jdkCfb);
    }

    @Benchmark
    public byte[] aesCbcEncrypt() {
        return blocks(cbcEncrypt);
    }

    @Benchmark
    public byte[] aesCbcEncryptByJdk() throws GeneralSecurityException {
        return update(jdkCbcEncrypt);
    }

    @Benchmark
    public byte[] aesCbcDecrypt() {
        return blocks(cbcDecrypt);
    }

    @Benchmark
    public byte[] aesCbcDecryptByJdk() throws GeneralSecurityException {
        return update(jdkCbcDecrypt);
    }

    @Benchmark
    public byte[] chacha20() {
        chacha.reset(); // Its counter would run out within a minute.
        return stream(chacha);
    }

    @Benchmark
    public byte[] chacha20ByJdk() throws GeneralSecurityException {
        return update(jdkChacha);
    }

    @Benchmark
    public byte[] chacha20ByOpenSsl() throws Throwable {
        return openSslChacha.encrypt(in, out);
    }

    @Benchmark
    public byte[] sm4Ctr() {
        return stream(sm4);
    }

    @Benchmark
    public byte[] sm4CtrByOpenSsl() throws Throwable {
        return openSslSm4.encrypt(in, out);
    }

    private byte[] stream(StreamCipher cipher) {
        cipher.processBytes(in, 0, in.length, out, 0);
        return out;
    }

    private byte[] blocks(MultiBlockCipher cipher) {
        cipher.processBlocks(in, 0, in.length / BLOCK, out, 0);
        return out;
    }

    private byte[] update(Cipher cipher) throws GeneralSecurityException {
        cipher.update(in, 0, in.length, out);
        return out;
    }
}
