package dev.weft.benchmarks;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.openjdk.jmh.annotations.Benchmark;

/** Whole messages through Bouncy Castle's AES-128-GCM. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Gcm extends Workloads {
    private static final int TAG_BITS = 128;

    private final AEADCipher bouncyCastle = GCMBlockCipher.newInstance(AESEngine.newInstance());
    private final ByteBuffer nonce = ByteBuffer.allocate(12);
    private Cipher jdk;
    private SecretKeySpec key;
    private byte[] message;
    private byte[] sealed;

    @Override
    void prepare() throws GeneralSecurityException {
        key = new SecretKeySpec(bytes(16), "AES");
        message = bytes(size);
        sealed = new byte[size + TAG_BITS / Byte.SIZE];
        jdk = Cipher.getInstance("AES/GCM/NoPadding");
        bouncyCastle.init(true, new AEADParameters(new KeyParameter(key.getEncoded()), TAG_BITS, nonce.array()));
    }

    @Benchmark
    public byte[] seal() throws InvalidCipherTextException {
        bouncyCastle.init(true, new AEADParameters(null, TAG_BITS, nextNonce()));
        bouncyCastle.doFinal(sealed, bouncyCastle.processBytes(message, 0, size, sealed, 0));
        return sealed;
    }

    @Benchmark
    public byte[] sealByJdk() throws GeneralSecurityException {
        jdk.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(TAG_BITS, nextNonce()));
        jdk.doFinal(message, 0, size, sealed);
        return sealed;
    }

    /** Associated data alone, which is GHASH. */
    @Benchmark
    public byte[] authenticate() throws InvalidCipherTextException {
        bouncyCastle.init(true, new AEADParameters(null, TAG_BITS, nextNonce()));
        bouncyCastle.processAADBytes(message, 0, size);
        bouncyCastle.doFinal(sealed, 0);
        return sealed;
    }

    @Benchmark
    public byte[] authenticateByJdk() throws GeneralSecurityException {
        jdk.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(TAG_BITS, nextNonce()));
        jdk.updateAAD(message);
        jdk.doFinal(sealed, 0);
        return sealed;
    }

    /** Both libraries refuse the nonce of the message before. */
    private byte[] nextNonce() {
        return nonce.putLong(0, nonce.getLong(0) + 1).array();
    }
}
