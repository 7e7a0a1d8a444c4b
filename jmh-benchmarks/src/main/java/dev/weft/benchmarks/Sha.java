package dev.weft.benchmarks;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA1Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.openjdk.jmh.annotations.Benchmark;

/** Bouncy Castle's digests of one message. */
@SuppressWarnings("NullAway.Init") // JMH calls prepare().
public class Sha extends Workloads {
    private final Digest sha1 = new SHA1Digest();
    private final Digest sha256 = new SHA256Digest();
    private MessageDigest jdkSha1;
    private MessageDigest jdkSha256;
    private byte[] message;

    @Override
    void prepare() throws NoSuchAlgorithmException {
        message = bytes(size);
        jdkSha1 = MessageDigest.getInstance("SHA-1");
        jdkSha256 = MessageDigest.getInstance("SHA-256");
    }

    @Benchmark
    public byte[] sha1() {
        return digest(sha1);
    }

    @Benchmark
    public byte[] sha1ByJdk() {
        return jdkSha1.digest(message);
    }

    @Benchmark
    public byte[] sha1ByOpenSsl() throws Throwable {
        return OpenSsl.Digests.SHA1.of(message);
    }

    @Benchmark
    public byte[] sha256() {
        return digest(sha256);
    }

    @Benchmark
    public byte[] sha256ByJdk() {
        return jdkSha256.digest(message);
    }

    @Benchmark
    public byte[] sha256ByOpenSsl() throws Throwable {
        return OpenSsl.Digests.SHA256.of(message);
    }

    private byte[] digest(Digest digest) {
        byte[] out = new byte[digest.getDigestSize()];
        digest.update(message, 0, message.length);
        digest.doFinal(out, 0);
        return out;
    }
}
