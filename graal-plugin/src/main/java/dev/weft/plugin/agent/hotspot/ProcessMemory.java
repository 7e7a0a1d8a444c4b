package dev.weft.plugin.agent.hotspot;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jdk.internal.misc.Unsafe;

/**
 * Reads memory that HotSpot may free at any moment. The kernel does the reading, so a stale pointer gives zeros or
 * nonsense, and never a crash. What is read is therefore only a hint, to be confirmed through JVMCI.
 */
final class ProcessMemory {
    private static final String PATH = "/proc/self/mem";

    private final RandomAccessFile file;

    /** Opens the memory, and tries it on a word that is known to be readable and constant. */
    ProcessMemory(long knownAddress) {
        try {
            file = new RandomAccessFile(PATH, "r");
        } catch (IOException e) {
            throw new UnsupportedOperationException("cannot read " + e.getMessage(), e);
        }
        if (pointer(knownAddress) != Unsafe.getUnsafe().getLong(knownAddress)) {
            throw new UnsupportedOperationException(PATH + " does not show this JVM's memory");
        }
    }

    long pointer(long address) {
        return read(address, Long.BYTES).getLong();
    }

    int int32(long address) {
        return read(address, Integer.BYTES).getInt();
    }

    int uint16(long address) {
        return read(address, Character.BYTES).getChar();
    }

    long[] pointers(long address, int count) {
        long[] pointers = new long[count];
        read(address, count * Long.BYTES).asLongBuffer().get(pointers);
        return pointers;
    }

    private synchronized ByteBuffer read(long address, int length) {
        byte[] bytes = new byte[length];
        try {
            file.seek(address);
            file.readFully(bytes);
        } catch (IOException _) {
            bytes = new byte[length];
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
