package dev.weft.plugin.compiler.driver;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import jdk.graal.compiler.debug.TTY;
import jdk.graal.compiler.serviceprovider.GlobalAtomicLong;

/** Graal expects to stay for good. These are the two ways in which a thread would keep its classes loaded. */
final class GraalRoots {
    private GraalRoots() {}

    /** Its cleaner's thread would wait for ever to free a few words that static fields hold. */
    static void forestallCleaner() {
        staticField(GlobalAtomicLong.class, "cleaner", Cleaner.class).set(Cleaner.create(_ -> new Thread() {
            @Override
            public void start() {}
        }));
    }

    /** Call this on a thread that has compiled. */
    static void leaveThread() {
        ((ThreadLocal<?>) staticField(TTY.class, "log", ThreadLocal.class).get()).remove();
    }

    private static VarHandle staticField(Class<?> holder, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(holder, MethodHandles.lookup())
                    .findStaticVarHandle(holder, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Graal differs from the one that Weft knows", e);
        }
    }
}
