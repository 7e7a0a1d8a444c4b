package dev.weft.plugin.agent.hotspot;

/** The views into the running JVM. */
public record HotSpot(
        CodeCache code,
        DebugInfo debugInfo,
        MethodTable methods,
        JavaThreads threads,
        Tiers tiers,
        Verification verification,
        NativeCode natives) {
    /** Opens them, or throws {@link UnsupportedOperationException} with what this JVM or system lacks. */
    public static HotSpot open() {
        VmStructs vm = new VmStructs("");
        ProcessMemory memory = new ProcessMemory(vm.get("CodeCache::_low_bound"));
        return new HotSpot(
                new CodeCache(vm, memory),
                new DebugInfo(vm, memory),
                new MethodTable(vm, memory),
                new JavaThreads(vm, memory),
                new Tiers(vm),
                new Verification(vm),
                new NativeCode(vm));
    }
}
