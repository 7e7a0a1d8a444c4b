package dev.weft.targets.arm.isa;

/**
 * A register, or a D or S register within a Q register. Code fills a Q register from part 0 up, so writing part 0 starts
 * a new value, and writing any other keeps the rest.
 */
public sealed interface Operand permits Register, Operand.Part {
    Register register();

    int part();

    record Part(Register register, int part) implements Operand {}
}
