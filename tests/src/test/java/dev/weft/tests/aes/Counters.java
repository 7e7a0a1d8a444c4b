package dev.weft.tests.aes;

/** Counter modes that are written unlike Bouncy Castle's. */
final class Counters {
    private Counters() {}

    /** Whole blocks, with a 32-bit counter that wraps, and arrays that last for one block. */
    static void encryptByWords(Engine engine, byte[] nonce, int counter, byte[] data) {
        for (int at = 0; at <= data.length - 16; at += 16) {
            byte[] block = new byte[16];
            byte[] pad = new byte[16];
            System.arraycopy(nonce, 0, block, 0, 12);
            Words.putBig(block, 12, counter++);
            engine.process(block, 0, pad, 0);
            for (int k = 15; k >= 0; k--) {
                data[at + k] ^= pad[k];
            }
        }
    }

    /** A little-endian counter of 128 bits, which goes up before it is used, and a pad that is refilled when it is empty. */
    static final class LittleEndian {
        private final Engine engine;
        private final byte[] counter;
        private final byte[] pad = new byte[16];
        private int left;

        LittleEndian(Engine engine, byte[] counter) {
            this.engine = engine;
            this.counter = counter;
        }

        void encrypt(byte[] data, int from, int to) {
            while (from != to) {
                if (left == 0) {
                    for (int k = 0, sum = 1; k < 16; k++, sum >>= 8) {
                        sum += counter[k] & 255;
                        counter[k] = (byte) sum;
                    }
                    engine.process(counter, 0, pad, 0);
                    left = 16;
                }
                data[from++] ^= pad[16 - left--];
            }
        }
    }
}
