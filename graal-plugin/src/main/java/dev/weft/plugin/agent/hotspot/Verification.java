package dev.weft.plugin.agent.hotspot;

import java.io.Serializable;
import java.lang.ref.Reference;
import jdk.internal.misc.Unsafe;

/**
 * Spares the compiler's classes the bytecode verifier, as HotSpot spares the JDK's own. Verifying Graal, and loading the
 * classes that only the verifier asks for, would take a fifth of the first compilation.
 */
public final class Verification {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final long klassOffset;
    private final long flagsOffset =
            Jvmci.CONFIG.getFieldOffset("InstanceKlass::_misc_flags._flags", Integer.class, "u2");
    private final int shouldVerify;

    Verification(VmStructs vm) {
        klassOffset = UNSAFE.getInt(vm.get("java_lang_Class::_klass_offset"));
        // HotSpot does not export the bit. It is all that one of Weft's interfaces has and a like one of the JDK's
        // lacks.
        int extra = UNSAFE.getChar(flags(Empty.class)) & ~UNSAFE.getChar(flags(Serializable.class));
        boolean userVerifiesAll = Jvmci.flag("BytecodeVerificationLocal", Boolean.class, false);
        shouldVerify = Integer.bitCount(extra) == 1 && !userVerifiesAll ? extra : 0;
    }

    /** Takes a class or interface that has just been defined, and that no other thread can see yet. */
    public void skip(Class<?> type) {
        try {
            UNSAFE.putChar(flags(type), (char) (UNSAFE.getChar(flags(type)) & ~shouldVerify));
        } finally {
            Reference.reachabilityFence(type);
        }
    }

    private long flags(Class<?> type) {
        return UNSAFE.getLong(type, klassOffset) + flagsOffset;
    }

    private interface Empty {}
}
