package dev.weft.targets.x86.isa;

import dev.weft.lowering.machine.Opcode;

/** The one instruction that has no VEX form. Graal encodes it. */
public record Prefetch() implements Opcode {
    @Override
    public String mnemonic() {
        return "prefetcht0";
    }
}
