package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** OpenSSL's digests and ciphers, in hand-written assembly, through the foreign function API. */
final class OpenSsl {
    private static final String LIBRARY = "libcrypto.so.3";

    /** Enough for either context. */
    private static final int CONTEXT_BYTES = 128;

    private OpenSsl() {}

    /** One digest. Its low-level functions are used, since the others look up a provider on every call. */
    record Digest(MethodHandle start, MethodHandle update, MethodHandle finish, int length) {
        static Digest named(String name, int length) {
            return new Digest(
                    find(name + "_Init", FunctionDescriptor.ofVoid(ADDRESS)),
                    find(name + "_Update", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG)),
                    find(name + "_Final", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS)),
                    length);
        }

        byte[] of(byte[] message) throws Throwable {
            MemorySegment context = MemorySegment.ofArray(new long[CONTEXT_BYTES / Long.BYTES]);
            byte[] digest = new byte[length];
            start.invokeExact(context);
            update.invokeExact(context, MemorySegment.ofArray(message), (long) message.length);
            finish.invokeExact(MemorySegment.ofArray(digest), context);
            return digest;
        }
    }

    /** A stream cipher, by the name of its {@code EVP_} function. The library is not needed before the first call. */
    static final class Stream {
        private final String name;
        private final byte[] key;
        private final byte[] iv;
        private MemorySegment context = MemorySegment.NULL;

        Stream(String name, byte[] key, byte[] iv) {
            this.name = name;
            this.key = key.clone();
            this.iv = iv.clone();
        }

        byte[] encrypt(byte[] in, byte[] out) throws Throwable {
            if (context.address() == 0) {
                context = (MemorySegment) find("EVP_CIPHER_CTX_new", FunctionDescriptor.of(ADDRESS))
                        .invokeExact();
                MemorySegment cipher = (MemorySegment)
                        find("EVP_" + name, FunctionDescriptor.of(ADDRESS)).invokeExact();
                Ciphers.START.invokeExact(context, cipher, MemorySegment.ofArray(key), MemorySegment.ofArray(iv));
            }
            Ciphers.UPDATE.invokeExact(
                    context,
                    MemorySegment.ofArray(out),
                    MemorySegment.ofArray(new int[1]),
                    MemorySegment.ofArray(in),
                    in.length);
            return out;
        }
    }

    private static final class Ciphers {
        static final MethodHandle START =
                find("EVP_EncryptInit", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS));
        static final MethodHandle UPDATE =
                find("EVP_EncryptUpdate", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_INT));
    }

    /** Apart from their owner, so that a missing library fails only the calls. */
    static final class Digests {
        static final Digest SHA1 = Digest.named("SHA1", 20);
        static final Digest SHA256 = Digest.named("SHA256", 32);

        private Digests() {}
    }

    static boolean isInstalled() {
        try {
            return SymbolLookup.libraryLookup(LIBRARY, Arena.global())
                    .find("SHA256_Init")
                    .isPresent();
        } catch (IllegalArgumentException missing) {
            return false;
        }
    }

    private static MethodHandle find(String name, FunctionDescriptor type) {
        MemorySegment function =
                SymbolLookup.libraryLookup(LIBRARY, Arena.global()).findOrThrow(name);
        return Linker.nativeLinker().downcallHandle(function, type, Linker.Option.critical(true));
    }
}
