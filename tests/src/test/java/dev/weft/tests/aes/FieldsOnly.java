package dev.weft.tests.aes;

/** Its rounds read and write nothing but fields, which the caller fills and empties. Anybody may change its tables. */
@SuppressWarnings("OperatorPrecedence") // Spelled as real engines are.
final class FieldsOnly implements Engine {
    static final int[] FORWARD = Fips197.littleEndian(Fips197.roundTable(true, 0));
    static final int[] BACKWARD = Fips197.littleEndian(Fips197.roundTable(false, 0));
    static final byte[] BOX = Fips197.sboxBytes(true);
    static final byte[] INVERSE_BOX = Fips197.sboxBytes(false);

    private int[] schedule = {};
    private int rounds;
    private boolean encrypting;
    private int s0;
    private int s1;
    private int s2;
    private int s3;

    @Override
    public void init(boolean encrypt, byte[] key) {
        encrypting = encrypt;
        schedule = Fips197.littleEndian(Fips197.forwardKeys(encrypt, key));
        rounds = key.length / 4 + 6;
    }

    @Override
    public void process(byte[] in, int from, byte[] out, int to) {
        s0 = Words.little(in, from);
        s1 = Words.little(in, from + 4);
        s2 = Words.little(in, from + 8);
        s3 = Words.little(in, from + 12);
        if (encrypting) {
            encrypt(schedule);
        } else {
            decrypt(schedule);
        }
        Words.putLittle(out, to, s0);
        Words.putLittle(out, to + 4, s1);
        Words.putLittle(out, to + 8, s2);
        Words.putLittle(out, to + 12, s3);
    }

    private void encrypt(int[] keys) {
        s0 ^= keys[0];
        s1 ^= keys[1];
        s2 ^= keys[2];
        s3 ^= keys[3];
        int k = 4;
        for (; k < 4 * rounds - 4; k += 8) {
            int t0 = column(FORWARD, s0, s1, s2, s3) ^ keys[k];
            int t1 = column(FORWARD, s1, s2, s3, s0) ^ keys[k + 1];
            int t2 = column(FORWARD, s2, s3, s0, s1) ^ keys[k + 2];
            int t3 = column(FORWARD, s3, s0, s1, s2) ^ keys[k + 3];
            s0 = column(FORWARD, t0, t1, t2, t3) ^ keys[k + 4];
            s1 = column(FORWARD, t1, t2, t3, t0) ^ keys[k + 5];
            s2 = column(FORWARD, t2, t3, t0, t1) ^ keys[k + 6];
            s3 = column(FORWARD, t3, t0, t1, t2) ^ keys[k + 7];
        }
        int t0 = column(FORWARD, s0, s1, s2, s3) ^ keys[k];
        int t1 = column(FORWARD, s1, s2, s3, s0) ^ keys[k + 1];
        int t2 = column(FORWARD, s2, s3, s0, s1) ^ keys[k + 2];
        int t3 = column(FORWARD, s3, s0, s1, s2) ^ keys[k + 3];
        s0 = last(BOX, t0, t1, t2, t3) ^ keys[k + 4];
        s1 = last(BOX, t1, t2, t3, t0) ^ keys[k + 5];
        s2 = last(BOX, t2, t3, t0, t1) ^ keys[k + 6];
        s3 = last(BOX, t3, t0, t1, t2) ^ keys[k + 7];
    }

    private void decrypt(int[] keys) {
        s0 ^= keys[0];
        s1 ^= keys[1];
        s2 ^= keys[2];
        s3 ^= keys[3];
        int k = 4;
        for (; k < 4 * rounds - 4; k += 8) {
            int t0 = column(BACKWARD, s0, s3, s2, s1) ^ keys[k];
            int t1 = column(BACKWARD, s1, s0, s3, s2) ^ keys[k + 1];
            int t2 = column(BACKWARD, s2, s1, s0, s3) ^ keys[k + 2];
            int t3 = column(BACKWARD, s3, s2, s1, s0) ^ keys[k + 3];
            s0 = column(BACKWARD, t0, t3, t2, t1) ^ keys[k + 4];
            s1 = column(BACKWARD, t1, t0, t3, t2) ^ keys[k + 5];
            s2 = column(BACKWARD, t2, t1, t0, t3) ^ keys[k + 6];
            s3 = column(BACKWARD, t3, t2, t1, t0) ^ keys[k + 7];
        }
        int t0 = column(BACKWARD, s0, s3, s2, s1) ^ keys[k];
        int t1 = column(BACKWARD, s1, s0, s3, s2) ^ keys[k + 1];
        int t2 = column(BACKWARD, s2, s1, s0, s3) ^ keys[k + 2];
        int t3 = column(BACKWARD, s3, s2, s1, s0) ^ keys[k + 3];
        s0 = last(INVERSE_BOX, t0, t3, t2, t1) ^ keys[k + 4];
        s1 = last(INVERSE_BOX, t1, t0, t3, t2) ^ keys[k + 5];
        s2 = last(INVERSE_BOX, t2, t1, t0, t3) ^ keys[k + 6];
        s3 = last(INVERSE_BOX, t3, t2, t1, t0) ^ keys[k + 7];
    }

    private static int column(int[] table, int a, int b, int c, int d) {
        return table[a & 255]
                ^ Integer.rotateLeft(table[b >> 8 & 255], 8)
                ^ Integer.rotateLeft(table[c >> 16 & 255], 16)
                ^ Integer.rotateLeft(table[d >>> 24], 24);
    }

    private static int last(byte[] box, int a, int b, int c, int d) {
        return box[a & 255] & 255
                ^ (box[b >> 8 & 255] & 255) << 8
                ^ (box[c >> 16 & 255] & 255) << 16
                ^ box[d >>> 24] << 24;
    }
}
