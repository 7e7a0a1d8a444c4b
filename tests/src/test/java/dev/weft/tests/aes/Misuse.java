package dev.weft.tests.aes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** Calls that are not plain AES. Each gives a record of what happened, to compare with and without Weft's code. */
final class Misuse {
    private static final byte[] KEY = AesChecks.random(new Random(3), 16);

    private final Subject subject;
    private final List<String> observations = new ArrayList<>();

    private Misuse(Subject subject) {
        this.subject = subject;
    }

    /** Changed tables and keys come first, since the first exception may discard the compiled code. */
    static List<String> observe(Subject subject) {
        Misuse misuse = new Misuse(subject);
        for (boolean encrypt : List.of(true, false)) {
            misuse.tamper(subject.engine(encrypt, KEY));
        }
        for (boolean encrypt : List.of(true, false)) {
            misuse.overrun(encrypt);
        }
        misuse.call(subject.factory().get(), data(16), 0, data(16), 0);
        return misuse.observations;
    }

    private void tamper(Engine engine) {
        many(engine);
        switch (engine) {
            case NoTables own -> {
                own.keys()[3][1] ^= 1;
                many(engine);
                // The block overwrites S-box entries that its last round still needs.
                for (int to = 0; to <= 240; to += 16) {
                    byte[] original = own.box().clone();
                    call(engine, data(16), 0, own.box(), to);
                    System.arraycopy(original, 0, own.box(), 0, original.length);
                }
                own.box()[255] ^= 1;
            }
            case PassedTables own -> own.table()[100] ^= 1 << 20;
            case FieldsOnly _ -> {
                FieldsOnly.FORWARD[0] ^= 1;
                FieldsOnly.INVERSE_BOX[129] ^= 1;
                many(engine);
                FieldsOnly.FORWARD[0] ^= 1;
                FieldsOnly.INVERSE_BOX[129] ^= 1;
            }
            default -> {}
        }
        many(engine);
    }

    private void overrun(boolean encrypt) {
        Engine engine = subject.engine(encrypt, KEY);
        for (int at : new int[] {1, 6, 16, -1, Integer.MAX_VALUE - 7, Integer.MIN_VALUE}) {
            call(engine, data(16), 0, data(16), at);
            call(engine, data(16), at, data(16), 0);
        }
        if (engine instanceof NoTables own) {
            own.keys()[7] = new int[3];
            call(engine, data(16), 0, data(16), 0);
        }
    }

    /** Enough blocks to read every entry of a table. */
    private void many(Engine engine) {
        byte[] block = data(16);
        for (int i = 0; i < 100; i++) {
            call(engine, block, 0, block, 0);
        }
    }

    private void call(Engine engine, byte[] in, int from, byte[] out, int to) {
        String thrown = "";
        try {
            engine.process(in, from, out, to);
        } catch (RuntimeException e) {
            thrown = e.toString();
        }
        String fields = engine instanceof FlatTable own ? Arrays.toString(own.fields()) : "";
        observations.add(HexFormat.of().formatHex(out) + fields + thrown);
    }

    private static byte[] data(int length) {
        return AesChecks.random(new Random(length), length);
    }
}
