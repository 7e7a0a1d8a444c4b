package dev.weft.plugin.agent.hotspot;

import java.lang.reflect.Field;
import jdk.internal.misc.CDS;
import jdk.internal.misc.Unsafe;

/**
 * Works round a crash of HotSpot 25. Once it has written a dynamic CDS archive, its table of archived lambdas points
 * to freed memory, and the next thread that links a lambda of the JDK's reads it. At exit that is mostly Weft's.
 */
public final class ArchivedLambdas {
    private ArchivedLambdas() {}

    /** In a JVM that can write such an archive, has lambdas made afresh instead of looked up. */
    public static void avoidWhereUnsafe() {
        if (!CDS.isDumpingArchive() || CDS.isDumpingStaticArchive()) {
            return;
        }
        Unsafe unsafe = Unsafe.getUnsafe();
        try {
            Field status = CDS.class.getDeclaredField("configStatus");
            Field bit = CDS.class.getDeclaredField("IS_USING_ARCHIVE");
            int usingArchive = unsafe.getInt(unsafe.staticFieldBase(bit), unsafe.staticFieldOffset(bit));
            unsafe.getAndBitwiseAndInt(unsafe.staticFieldBase(status), unsafe.staticFieldOffset(status), ~usingArchive);
        } catch (NoSuchFieldException e) {
            throw new LinkageError("this JDK's CDS differs from the one that Weft knows", e);
        }
    }
}
