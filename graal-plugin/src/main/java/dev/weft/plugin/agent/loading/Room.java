package dev.weft.plugin.agent.loading;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.Set;
import jdk.internal.misc.VM;

/** How much memory is left for the program and Graal to share. Garbage counts as used. */
public final class Room {
    /** What Graal needs while it loads and compiles, in the heap and again in the metaspace. */
    public static final long FOR_GRAAL = 40 << 20;

    /**
     * What must be free in the metaspace besides. Graal cannot be unloaded while C1 or C2 is looking at one of its classes,
     * so it takes time, and perhaps several collections, before the program may get to the limit.
     */
    static final long SPARE_FOR_CLASSES = 80 << 20;

    /** The lowest limit on the metaspace under which Graal is loaded beside a small program. */
    public static final long LEAST_METASPACE = 2 * FOR_GRAAL + SPARE_FOR_CLASSES;

    private static final boolean CLASSES_ARE_LIMITED = areClassesLimited();

    private Room() {}

    /** Whether Graal is a good part of all that the program may have. */
    static boolean isScarce() {
        return Math.min(Runtime.getRuntime().maxMemory(), forClasses()) < 3 * FOR_GRAAL;
    }

    static long inHeap() {
        Runtime heap = Runtime.getRuntime();
        return heap.maxMemory() - heap.totalMemory() + heap.freeMemory();
    }

    static long forClasses() {
        if (!CLASSES_ARE_LIMITED) {
            return Long.MAX_VALUE;
        }
        return ModuleLayer.boot().findModule("java.management").isPresent() ? ClassPools.room() : 0;
    }

    /** The management API is loaded only if it is needed. */
    private static final class ClassPools {
        private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> Set.of("Metaspace", "Compressed Class Space").contains(pool.getName()))
                .toList();

        static long room() {
            long room = Long.MAX_VALUE;
            for (MemoryPoolMXBean pool : POOLS) {
                MemoryUsage usage = pool.getUsage();
                room = usage.getMax() < 0 ? room : Math.min(room, usage.getMax() - usage.getCommitted());
            }
            return room;
        }
    }

    private static boolean areClassesLimited() {
        for (String argument : VM.getRuntimeArguments()) {
            if (argument.contains("MaxMetaspaceSize=") || argument.contains("CompressedClassSpaceSize=")) {
                return true;
            }
        }
        return false;
    }
}
