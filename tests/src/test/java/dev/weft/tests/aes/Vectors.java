package dev.weft.tests.aes;

import java.util.HexFormat;
import java.util.List;

/** Published test vectors. */
final class Vectors {
    record Vector(String key, String plaintext, String ciphertext) {}

    /** The first two blocks of the examples in appendix F of SP 800-38A. */
    static final String MESSAGE = "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51";

    static final String KEY_128 = "2b7e151628aed2a6abf7158809cf4f3c";
    private static final String KEY_192 = "8e73b0f7da0e6452c810f32b809079e562f8ead2522c6b7b";
    private static final String KEY_256 = "603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4";

    /** From appendix C of FIPS 197. */
    private static final String BLOCK = "00112233445566778899aabbccddeeff";

    private static final String COUNTING = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

    static final List<Vector> ECB = List.of(
            new Vector(COUNTING.substring(0, 32), BLOCK, "69c4e0d86a7b0430d8cdb78070b4c55a"),
            new Vector(COUNTING.substring(0, 48), BLOCK, "dda97ca4864cdfe06eaf70a0ec0d7191"),
            new Vector(COUNTING, BLOCK, "8ea2b7ca516745bfeafc49904b496089"),
            new Vector(KEY_128, MESSAGE, "3ad77bb40d7a3660a89ecaf32466ef97f5d3d58503b9699de785895a96fdbaaf"),
            new Vector(KEY_192, MESSAGE, "bd334f1d6e45f25ff712a214571fa5cc974104846d0ad3ad7734ecb3ecee4eef"),
            new Vector(KEY_256, MESSAGE, "f3eed1bdb5d2a03c064b5a7e3db181f8591ccb10d410ed26dc5ba74a31362870"));

    static final String CBC_IV = COUNTING.substring(0, 32);
    static final List<Vector> CBC = List.of(
            new Vector(KEY_128, MESSAGE, "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2"),
            new Vector(KEY_192, MESSAGE, "4f021db243bc633d7178183a9fa071e8b4d9ada9ad7dedf4e5e738763f69145a"),
            new Vector(KEY_256, MESSAGE, "f58c4c04d6e5f1ba779eabfb5f7bfbd69cfc4e967edb808d679f777bc6702c7d"));

    static final String CTR_IV = "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff";
    static final List<Vector> CTR = List.of(
            new Vector(KEY_128, MESSAGE, "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff"),
            new Vector(KEY_192, MESSAGE, "1abc932417521ca24f2b0459fe7e6e0b090339ec0aa6faefd5ccc2c6f4ce8e94"),
            new Vector(KEY_256, MESSAGE, "601ec313775789a5b7a7f504bbf3d228f443e3ca4d62b59aca84e990cacaf5c5"));

    static final List<Vector> CFB = List.of(
            new Vector(KEY_128, MESSAGE, "3b3fd92eb72dad20333449f8e83cfb4ac8a64537a0b3a93fcde3cdad9f1ce58b"),
            new Vector(KEY_192, MESSAGE, "cdc80d6fddf18cab34c25909c99a417467ce7f7f81173621961a2b70171d3d7a"),
            new Vector(KEY_256, MESSAGE, "dc7e84bfda79164b7ecd8486985d386039ffed143b28b1c832113c6331e5407b"));

    private Vectors() {}

    static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex);
    }
}
