package dev.weft.plugin.agent.hotspot;

import jdk.internal.misc.Unsafe;

/** Finds the kernel's name for a platform thread. */
public final class JavaThreads {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final long JAVA_THREAD = UNSAFE.objectFieldOffset(Thread.class, "eetop");

    private final VmStructs vm;
    private final ProcessMemory memory;

    JavaThreads(VmStructs vm, ProcessMemory memory) {
        this.vm = vm;
        this.memory = memory;
    }

    /** Gives zero or nonsense for a thread that has ended. */
    public int kernelId(Thread thread) {
        long osThread = memory.pointer(UNSAFE.getLong(thread, JAVA_THREAD) + vm.get("Thread::_osthread"));
        return memory.int32(osThread + vm.get("OSThread::_thread_id"));
    }
}
