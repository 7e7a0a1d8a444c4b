package dev.weft.targets.x86;

import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Opcode;
import jdk.graal.compiler.lir.amd64.AMD64AddressValue;
import jdk.graal.compiler.lir.amd64.AMD64PrefetchOp;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.vm.ci.meta.Value;

/** The one instruction that has no VEX form. Graal encodes it. */
record Prefetch() implements Opcode {
    /** In the numbering of HotSpot's AllocatePrefetchInstr. */
    private static final int TO_EVERY_LEVEL = 1;

    @Override
    public String mnemonic() {
        return "prefetcht0";
    }

    static void emit(LIRGeneratorTool lir, Value pointer, Address address) {
        var line = new AMD64AddressValue(pointer.getValueKind(), lir.asAllocatable(pointer), address.offset());
        lir.append(new AMD64PrefetchOp(line, TO_EVERY_LEVEL));
    }
}
