package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;

/** Intel's storage acceleration library, in hand-written assembly, through the foreign function API. */
final class Isal {
    private Isal() {}

    /** Apart from its owner, so that a missing library fails only the calls. */
    private static final class Functions {
        static final MethodHandle CRC32 =
                find("crc32_gzip_refl", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_LONG));
        static final MethodHandle CRC64 =
                find("crc64_ecma_refl", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG));
        static final MethodHandle CAUCHY =
                find("gf_gen_cauchy1_matrix", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_INT));
        static final MethodHandle TABLES =
                find("ec_init_tables", FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
        static final MethodHandle ENCODE = find(
                "ec_encode_data", FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, ADDRESS, ADDRESS));

        private static MethodHandle find(String name, FunctionDescriptor type) {
            return Linker.nativeLinker()
                    .downcallHandle(library().findOrThrow(name), type, Linker.Option.critical(true));
        }
    }

    static boolean isInstalled() {
        try {
            return library().find("ec_encode_data").isPresent();
        } catch (IllegalArgumentException missing) {
            return false;
        }
    }

    private static SymbolLookup library() {
        return SymbolLookup.libraryLookup(System.mapLibraryName("isal"), Arena.global());
    }

    static int crc32(byte[] data) throws Throwable {
        return (int) Functions.CRC32.invokeExact(0, MemorySegment.ofArray(data), (long) data.length);
    }

    static long crc64(byte[] data) throws Throwable {
        return (long) Functions.CRC64.invokeExact(0L, MemorySegment.ofArray(data), (long) data.length);
    }

    /** A Reed-Solomon coder with its own native copy of the shards. */
    static final class Encoder {
        private static final int TABLE_BYTES_PER_COEFFICIENT = 32;
        private static final int CACHE_LINE = 64;

        private final Arena arena = Arena.ofAuto();
        private final int length;
        private final int dataShards;
        private final int parityShards;
        private final MemorySegment tables;
        private final MemorySegment dataPointers;
        private final MemorySegment parityPointers;
        private final ByteBuffer lastParity;

        Encoder(byte[][] data, int parityShards) throws Throwable {
            this.length = data[0].length;
            this.dataShards = data.length;
            this.parityShards = parityShards;
            int shards = dataShards + parityShards;
            MemorySegment matrix = arena.allocate(JAVA_BYTE, (long) shards * dataShards);
            tables = arena.allocate(JAVA_BYTE, (long) TABLE_BYTES_PER_COEFFICIENT * dataShards * parityShards);
            Functions.CAUCHY.invokeExact(matrix, shards, dataShards);
            Functions.TABLES.invokeExact(
                    dataShards, parityShards, matrix.asSlice((long) dataShards * dataShards), tables);

            dataPointers = arena.allocate(ADDRESS, shards);
            parityPointers = dataPointers.asSlice(ADDRESS.byteSize() * dataShards);
            MemorySegment shard = MemorySegment.NULL;
            for (int i = 0; i < shards; i++) {
                shard = arena.allocate(length, CACHE_LINE);
                if (i < dataShards) {
                    shard.copyFrom(MemorySegment.ofArray(data[i]));
                }
                dataPointers.setAtIndex(ADDRESS, i, shard);
            }
            lastParity = shard.asByteBuffer();
        }

        /** Computes every shard of parity, and returns the last. */
        ByteBuffer encode() throws Throwable {
            Functions.ENCODE.invokeExact(length, dataShards, parityShards, tables, dataPointers, parityPointers);
            return lastParity;
        }
    }
}
