package dev.weft.tests.aes;

import dev.weft.tests.harness.Jit;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.AESLightEngine;
import org.bouncycastle.crypto.params.KeyParameter;
import org.h2.security.AES;

/**
 * An engine, and where its rounds are.
 *
 * @param suffix what follows "encrypt" and "decrypt" in the names of the methods to compile
 */
record Subject(Class<?> owner, String suffix, Supplier<Engine> factory, List<Integer> keySizes) {
    private static final List<Integer> ALL_SIZES = List.of(16, 24, 32);

    static final Subject BOUNCY_CASTLE = bouncyCastle(AESEngine::newInstance);
    static final Subject H2 = new Subject(AES.class, "Block", H2Engine::new, List.of(16));
    static final Subject FLAT_TABLE = own(FlatTable::new);
    static final Subject NO_TABLES = own(NoTables::new);
    static final Subject PASSED_TABLES = own(PassedTables::new);
    static final Subject FIELDS_ONLY = own(FieldsOnly::new);

    @SuppressWarnings("deprecation") // Still in use, and the only released engine with four little-endian tables.
    static final List<Subject> ALL = List.of(
            BOUNCY_CASTLE,
            bouncyCastle(AESLightEngine::new),
            bouncyCastle(() -> new org.bouncycastle.crypto.engines.AESFastEngine()),
            H2,
            own(FourTables::new),
            FLAT_TABLE,
            NO_TABLES,
            PASSED_TABLES,
            FIELDS_ONLY);

    Engine engine(boolean encrypt, byte[] key) {
        Engine engine = factory.get();
        engine.init(encrypt, key);
        return engine;
    }

    /** Has Weft take both directions, with a profile that has seen only the shortest key. */
    void optimize() {
        byte[] in = Vectors.bytes(Vectors.MESSAGE);
        byte[] out = new byte[16];
        for (boolean encrypt : List.of(true, false)) {
            Engine engine = engine(encrypt, Vectors.bytes(Vectors.KEY_128));
            Jit.optimize(owner, (encrypt ? "encrypt" : "decrypt") + suffix, () -> engine.process(in, 0, out, 0));
        }
    }

    static Engine adapt(BlockCipher cipher) {
        return new Engine() {
            @Override
            public void init(boolean encrypt, byte[] key) {
                cipher.init(encrypt, new KeyParameter(key));
            }

            @Override
            public void process(byte[] in, int from, byte[] out, int to) {
                cipher.processBlock(in, from, out, to);
            }
        };
    }

    private static Subject bouncyCastle(Supplier<BlockCipher> factory) {
        return new Subject(factory.get().getClass(), "Block", () -> adapt(factory.get()), ALL_SIZES);
    }

    private static Subject own(Supplier<Engine> factory) {
        return new Subject(factory.get().getClass(), "", factory, ALL_SIZES);
    }

    /** H2 works only in place. */
    private static final class H2Engine implements Engine {
        private final AES aes = new AES();
        private boolean encrypting;

        @Override
        public void init(boolean encrypt, byte[] key) {
            encrypting = encrypt;
            aes.setKey(key);
        }

        @Override
        public void process(byte[] in, int from, byte[] out, int to) {
            System.arraycopy(in, from, out, to, Math.min(16, out.length - to));
            if (encrypting) {
                aes.encrypt(out, to, 16);
            } else {
                aes.decrypt(out, to, 16);
            }
        }
    }
}
