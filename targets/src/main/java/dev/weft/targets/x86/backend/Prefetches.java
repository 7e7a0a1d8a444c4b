package dev.weft.targets.x86.backend;

import dev.weft.lowering.machine.Address;
import jdk.graal.compiler.lir.amd64.AMD64AddressValue;
import jdk.graal.compiler.lir.amd64.AMD64PrefetchOp;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.vm.ci.meta.Value;

/** A {@link Prefetch} in LIR. */
public final class Prefetches {
    /** In the numbering of HotSpot's AllocatePrefetchInstr. */
    private static final int TO_EVERY_LEVEL = 1;

    private Prefetches() {}

    public static void emit(LIRGeneratorTool lir, Value pointer, Address address) {
        var line = new AMD64AddressValue(pointer.getValueKind(), lir.asAllocatable(pointer), address.offset());
        lir.append(new AMD64PrefetchOp(line, TO_EVERY_LEVEL));
    }
}
