package dev.weft.plugin.agent.hotspot;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.hotspot.HotSpotResolvedObjectType;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Finds a class's nestmates without loading any, which {@link Class#getNestMembers} cannot. */
public final class Nests {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final VmStructs VM = new VmStructs("");

    private Nests() {}

    /** The host and all members of a class's nest, or nothing if the program has not yet linked one of them. */
    public static Optional<List<ResolvedJavaType>> of(ResolvedJavaType type) {
        try {
            int hostIndex = UNSAFE.getChar(klass(type) + VM.get("InstanceKlass::_nest_host_index"));
            return (hostIndex == 0 ? Optional.of(type) : linked(type, hostIndex))
                    .flatMap(Nests::withMembers)
                    .filter(nest -> nest.contains(type));
        } finally {
            Reference.reachabilityFence(type);
        }
    }

    private static Optional<List<ResolvedJavaType>> withMembers(ResolvedJavaType host) {
        long indices = UNSAFE.getLong(klass(host) + VM.get("InstanceKlass::_nest_members"));
        int count = indices == 0 ? 0 : UNSAFE.getInt(indices + VM.get("Array<int>::_length"));
        List<ResolvedJavaType> nest = new ArrayList<>(List.of(host));
        for (long i = 0; i < count; i++) {
            linked(host, UNSAFE.getChar(indices + VM.get("Array<u2>::_data") + i * Character.BYTES))
                    .ifPresent(nest::add);
        }
        return nest.size() == 1 + count ? Optional.of(nest) : Optional.empty();
    }

    /** Linking would run the verifier, which loads classes. */
    private static Optional<ResolvedJavaType> linked(ResolvedJavaType owner, int poolIndex) {
        return ((HotSpotResolvedObjectType) owner).getConstantPool().lookupType(poolIndex, -1)
                                instanceof ResolvedJavaType type
                        && type.isLinked()
                ? Optional.of(type)
                : Optional.empty();
    }

    private static long klass(ResolvedJavaType type) {
        return UNSAFE.getLong(Jvmci.mirror(type), (long) UNSAFE.getInt(VM.get("java_lang_Class::_klass_offset")));
    }
}
