package dev.weft.plugin.agent.hotspot;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jdk.internal.misc.Unsafe;

/**
 * Reads memory that HotSpot may free at any moment. The kernel does the reading, so a stale pointer gives zeros or
 * nonsense, and never a crash. What is read is therefore only a hint, to be confirmed through JVMCI.
 */
final class ProcessMemory {
    private final KernelCopier copier = new KernelCopier();

    /** Tries the reading on a word that is known to be readable and constant. */
    ProcessMemory(long knownAddress) {
        if (pointer(knownAddress) != Unsafe.getUnsafe().getLong(knownAddress)) {
            throw new UnsupportedOperationException("this system does not let the JVM read its memory through a pipe");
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

    ByteBuffer read(long address, int length) {
        byte[] bytes = new byte[length];
        return ByteBuffer.wrap(copier.copy(address, bytes) ? bytes : new byte[length])
                .order(ByteOrder.nativeOrder());
    }
}
