package dev.weft.plugin.agent.hotspot;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.runtime.ObjectMethods;
import jdk.internal.misc.Unsafe;

/**
 * The JDK's handles for records' methods remember the last record that they were adapted to, softly. If that was one of
 * Graal's, all of Graal would stay loaded until memory is short.
 */
public final class HandleCaches {
    private HandleCaches() {}

    public static void forget() {
        Unsafe unsafe = Unsafe.getUnsafe();
        long cache = unsafe.objectFieldOffset(MethodHandle.class, "asTypeSoftCache");
        for (Field field : ObjectMethods.class.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers())
                    && field.getType() == MethodHandle.class
                    && unsafe.getReference(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field))
                            instanceof MethodHandle handle) {
                unsafe.putReference(handle, cache, null);
            }
        }
    }
}
