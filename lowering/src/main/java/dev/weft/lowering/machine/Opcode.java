package dev.weft.lowering.machine;

/** One form of a machine instruction. Only the target that made it looks inside. It must have value equality. */
public interface Opcode {
    String mnemonic();
}
