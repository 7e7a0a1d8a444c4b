package dev.weft.tests.aes;

/** A 128-bit block cipher in plain Java. */
interface Engine {
    void init(boolean encrypt, byte[] key);

    void process(byte[] in, int from, byte[] out, int to);
}
