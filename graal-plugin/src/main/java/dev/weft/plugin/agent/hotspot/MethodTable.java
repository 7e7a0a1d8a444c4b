package dev.weft.plugin.agent.hotspot;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * Answers cheap questions about the address of a method, and turns it into a JVMCI method when that is worth it. Any
 * other address gets meaningless answers, and resolves to nothing.
 */
public final class MethodTable {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final VmStructs vm;
    private final ProcessMemory memory;

    MethodTable(VmStructs vm, ProcessMemory memory) {
        this.vm = vm;
        this.memory = memory;
    }

    public int codeSize(long method) {
        return memory.uint16(constMethod(method) + vm.get("ConstMethod::_code_size"));
    }

    /** Whether the interpreter has run a loop in the method. */
    public boolean hasLooped(long method) {
        return counter(method, "MethodCounters::_backedge_counter") != 0;
    }

    /** How often the interpreter has begun the method. */
    public int interpretedCalls(long method) {
        return counter(method, "MethodCounters::_invocation_counter") >>> 1; // The low bit is a carry.
    }

    private int counter(long method, String field) {
        long counters = memory.pointer(method + vm.get("Method::_method_counters"));
        return counters == 0 ? 0 : memory.int32(counters + vm.get(field));
    }

    /**
     * The methods at these addresses. An address is never trusted: it only picks one of the loaded classes, and counts
     * if JVMCI finds the same address among that class's methods.
     */
    public List<HotSpotResolvedJavaMethod> resolve(
            Collection<Long> addresses, Class<?>[] loaded, Predicate<Class<?>> wanted) {
        Map<Long, Set<Long>> byHolder =
                addresses.stream().collect(Collectors.groupingBy(this::holder, HashMap::new, Collectors.toSet()));
        long klassOffset = UNSAFE.getInt(vm.get("java_lang_Class::_klass_offset"));
        List<HotSpotResolvedJavaMethod> methods = new ArrayList<>();
        for (Class<?> type : loaded) {
            Set<Long> members = byHolder.get(UNSAFE.getLong(type, klassOffset));
            if (members != null && wanted.test(type)) {
                ResolvedJavaType holder = Jvmci.type(type);
                Stream.of(holder.getDeclaredMethods(false), holder.getDeclaredConstructors(false))
                        .flatMap(Stream::of)
                        .map(HotSpotResolvedJavaMethod.class::cast)
                        .filter(method -> members.contains(JvmciInternals.address(method)))
                        .forEach(methods::add);
            }
        }
        return methods;
    }

    private long holder(long method) {
        long constants = memory.pointer(constMethod(method) + vm.get("ConstMethod::_constants"));
        return memory.pointer(constants + vm.get("ConstantPool::_pool_holder"));
    }

    private long constMethod(long method) {
        return memory.pointer(method + vm.get("Method::_constMethod"));
    }
}
