package dev.weft.benchmarks;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.AESLightEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.h2.security.AES;
import org.openjdk.jmh.annotations.Benchmark;

/** AES-128 engines in plain Java, encrypting independent blocks in place. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Aes extends Workloads {
    private static final int BLOCK = 16;

    private final BlockCipher bouncyCastle = AESEngine.newInstance();
    private final BlockCipher bouncyCastleLight = new AESLightEngine();
    private final AES h2 = new AES();
    private Cipher jdk;
    private byte[] page;
    private byte[] encrypted;

    @Override
    void prepare() throws GeneralSecurityException {
        byte[] key = bytes(16);
        page = bytes(size / BLOCK * BLOCK);
        encrypted = new byte[page.length];
        bouncyCastle.init(true, new KeyParameter(key));
        bouncyCastleLight.init(true, new KeyParameter(key));
        h2.setKey(key);
        jdk = ecb(key);
    }

    @SuppressWarnings("InsecureCryptoUsage") // The bare block cipher is what is measured.
    private static Cipher ecb(byte[] key) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
        return cipher;
    }

    @Benchmark
    public byte[] bouncyCastle() {
        return blockByBlock(bouncyCastle);
    }

    @Benchmark
    public byte[] bouncyCastleLight() {
        return blockByBlock(bouncyCastleLight);
    }

    private byte[] blockByBlock(BlockCipher engine) {
        for (int at = 0; at < page.length; at += BLOCK) {
            engine.processBlock(page, at, page, at);
        }
        return page;
    }

    @Benchmark
    public byte[] h2() {
        h2.encrypt(page, 0, page.length);
        return page;
    }

    @Benchmark
    public byte[] bouncyCastleByJdk() throws GeneralSecurityException {
        return byJdk();
    }

    @Benchmark
    public byte[] bouncyCastleLightByJdk() throws GeneralSecurityException {
        return byJdk();
    }

    @Benchmark
    public byte[] h2ByJdk() throws GeneralSecurityException {
        return byJdk();
    }

    /** Not in place, because the JDK would then copy its input first. */
    private byte[] byJdk() throws GeneralSecurityException {
        jdk.update(page, 0, page.length, encrypted);
        return encrypted;
    }
}
