package dev.weft.tests.vm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import jdk.internal.misc.Unsafe;

/**
 * Native memory between two pages that fault on any access. It can hold a copy of an array object, header and all,
 * right against either page. The JVM must run without compressed pointers, and no collector may meet such a copy.
 */
final class GuardedMemory {
    enum Side {
        START,
        END
    }

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int PAGE = UNSAFE.pageSize();
    private static final int SIZE = 1 << 20;
    private static final int PROT_NONE = 0;
    private static final MethodHandle MPROTECT = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("mprotect"),
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));

    private final ByteBuffer memory;

    GuardedMemory() throws Throwable {
        ByteBuffer pages = ByteBuffer.allocateDirect(SIZE + 3 * PAGE).alignedSlice(PAGE);
        memory = pages.slice(PAGE, SIZE);
        for (int guard : new int[] {0, PAGE + SIZE}) {
            if ((int) MPROTECT.invokeExact(MemorySegment.ofBuffer(pages).asSlice(guard), (long) PAGE, PROT_NONE) != 0) {
                throw new IllegalStateException("mprotect failed");
            }
        }
    }

    /** A copy of a buffer or of an array of primitives. It lasts until the next call. */
    Object copy(Object original, Side side) {
        if (original instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.limit()];
            buffer.get(0, bytes);
            return buffer.isDirect()
                    ? memory.slice(offset(bytes.length, side), bytes.length).put(0, bytes)
                    : ByteBuffer.wrap((byte[]) copy(bytes, side));
        }
        Class<?> type = original.getClass();
        long bytes = UNSAFE.arrayBaseOffset(type) + (long) UNSAFE.arrayIndexScale(type) * Array.getLength(original);
        long address = MemorySegment.ofBuffer(memory).address() + offset(Math.toIntExact(bytes), side);
        UNSAFE.copyMemory(original, 0, null, address, bytes);
        Object[] reference = new Object[1];
        UNSAFE.putLong(reference, Unsafe.ARRAY_OBJECT_BASE_OFFSET, address);
        return reference[0];
    }

    private static int offset(int bytes, Side side) {
        return side == Side.START ? 0 : SIZE - bytes;
    }
}
