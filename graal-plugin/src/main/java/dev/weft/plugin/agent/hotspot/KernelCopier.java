package dev.weft.plugin.agent.hotspot;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import jdk.internal.misc.Unsafe;

/**
 * Copies memory by writing it into a pipe and reading it back. The kernel answers a bad address with an error, where a
 * load would crash the JVM. This needs no permission, unlike {@code /proc/self/mem}, which a {@code java} with file
 * capabilities may not open.
 *
 * <p>The pipe is a socket pair, from the system calls behind the JDK's file system. A {@link java.nio.channels.Pipe}
 * would start the JDK's networking, and so fix {@code java.net.preferIPv4Stack} before the program has set it.
 */
final class KernelCopier {
    /** The smallest page. An aligned chunk is thus readable as a whole or not at all, and it fits the pipe. */
    private static final int CHUNK = 4096;

    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final String FILE_CALLS = "sun.nio.fs.UnixNativeDispatcher";
    private static final String SOCKET_CALLS = "sun.nio.fs.LinuxWatchService";

    private final Method read;
    private final Method write;
    private final int source;
    private final int sink;
    private final long buffer;
    /** More than zero between calls only if a full heap came between a write and its read. */
    private int inTransit;

    KernelCopier() {
        int[] ends = new int[2];
        try {
            read = systemCall(FILE_CALLS, "read", int.class, long.class, int.class);
            write = systemCall(FILE_CALLS, "write", int.class, long.class, int.class);
            systemCall(SOCKET_CALLS, "socketpair", int[].class).invoke(null, (Object) ends);
        } catch (InvocationTargetException e) {
            throw new UnsupportedOperationException("cannot open a socket pair: " + e.getCause(), e);
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedOperationException("this JDK lacks " + e.getMessage(), e);
        }
        source = ends[0];
        sink = ends[1];
        buffer = UNSAFE.allocateMemory(CHUNK);
    }

    /** Fills an array from an address, and says whether all of the range was readable. */
    synchronized boolean copy(long address, byte[] to) {
        receive();
        for (int done = 0; done < to.length; ) {
            long from = address + done;
            int length = Math.min(to.length - done, CHUNK - Math.floorMod(from, CHUNK));
            int sent = transfer(write, sink, from, length);
            inTransit = Math.max(0, sent);
            if (sent <= 0 || receive() != sent) {
                return false;
            }
            UNSAFE.copyMemory(null, buffer, to, Unsafe.ARRAY_BYTE_BASE_OFFSET + done, sent);
            done += sent;
        }
        return true;
    }

    private int receive() {
        int received = inTransit == 0 ? 0 : Math.max(0, transfer(read, source, buffer, inTransit));
        inTransit -= received;
        return received;
    }

    /** The number of bytes moved, or -1 if the kernel refused. */
    private static int transfer(Method call, int descriptor, long address, int length) {
        try {
            return (int) call.invoke(null, descriptor, address, length);
        } catch (InvocationTargetException _) {
            return -1;
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot call " + call, e);
        }
    }

    private static Method systemCall(String holder, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        Method method = Class.forName(holder).getDeclaredMethod(name, parameters);
        // As setAccessible does, but for a package that is not open.
        UNSAFE.putBoolean(method, UNSAFE.objectFieldOffset(AccessibleObject.class, "override"), true);
        return method;
    }
}
