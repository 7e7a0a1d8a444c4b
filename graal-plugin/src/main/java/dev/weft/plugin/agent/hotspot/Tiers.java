package dev.weft.plugin.agent.hotspot;

import java.lang.ref.Reference;
import java.lang.reflect.Modifier;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/**
 * Keeps classes from C2, whose queue belongs to the program. HotSpot then gives their hot methods C1's code without
 * profiling. A compiler directive could do the same, but would hide the user's own.
 */
public final class Tiers {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final long klassOffset;
    private final long methodsOffset;
    private final long lengthOffset;
    private final long dataOffset;
    private final long flagsOffset = Jvmci.CONFIG.getFieldOffset("Method::_flags._status", Integer.class, "u4");
    private final long accessOffset =
            Jvmci.CONFIG.getFieldOffset("Method::_access_flags", Integer.class, "AccessFlags");
    private final int notForC2;

    /** Through a lambda, C2 would inline much of the compiler into the JDK's streams and collections. */
    private final int notInlined = Jvmci.CONFIG.getConstant("MethodFlags::_misc_dont_inline", Integer.class);

    Tiers(VmStructs vm) {
        klassOffset = UNSAFE.getInt(vm.get("java_lang_Class::_klass_offset"));
        methodsOffset = vm.get("InstanceKlass::_methods");
        lengthOffset = vm.get("Array<int>::_length");
        dataOffset = vm.get("Array<Method*>::_data");
        notForC2 = findBit();
    }

    /** Takes a class or interface that nothing is redefining. */
    public void keepFromC2(Class<?> type) {
        try {
            long methods = UNSAFE.getLong(UNSAFE.getLong(type, klassOffset) + methodsOffset);
            for (int i = UNSAFE.getInt(methods + lengthOffset) - 1; i >= 0; i--) {
                long method = UNSAFE.getLong(methods + dataOffset + (long) i * Long.BYTES);
                boolean isLambda = type.isSynthetic() && Modifier.isPublic(UNSAFE.getChar(method + accessOffset));
                UNSAFE.getAndBitwiseOrInt(null, method + flagsOffset, notForC2 | (isLambda ? notInlined : 0));
            }
        } finally {
            Reference.reachabilityFence(type);
        }
    }

    /** HotSpot does not export the bit. It is one of the three that JVMCI sets to keep a method from all compilers. */
    private int findBit() {
        HotSpotResolvedJavaMethod dummy = Jvmci.method(Dummy.class.getDeclaredConstructors()[0]);
        long flags = JvmciInternals.address(dummy) + flagsOffset;
        int before = UNSAFE.getInt(flags);
        dummy.setNotInlinableOrCompilable();
        for (int set = UNSAFE.getInt(flags) & ~before; set != 0; set &= set - 1) {
            UNSAFE.putInt(flags, before);
            boolean wasCompilable = JvmciInternals.isCompilable(dummy);
            UNSAFE.putInt(flags, before | Integer.lowestOneBit(set));
            if (wasCompilable && !JvmciInternals.isCompilable(dummy)) {
                return Integer.lowestOneBit(set);
            }
        }
        return 0; // The user has kept all of Weft from C2 already.
    }

    private static final class Dummy {}
}
