package dev.weft.targets.arm.backend;

import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Opcode;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import java.util.List;

/**
 * The opcode of a kernel's instruction: a few machine instructions on placeholder registers. Usually there is one, after
 * a copy if it overwrites an operand. A mask among the operands or outputs is always P0.
 *
 * <p>An access through {@link #POINTER} has as its immediate an offset from the instruction's address. A data address
 * refers to the instruction's data, and a scratch address asks for as many bytes as its immediate.
 */
public record Snippet(List<Insn> steps) implements Opcode {
    public enum Placeholder {
        OPERAND,
        /** The upper word of a 64-bit scalar. */
        OPERAND_HIGH,
        OUTPUT,
        OUTPUT_HIGH,
        TEMPORARY;

        private static final int CAPACITY = 256;
        private static final List<Placeholder> ALL = List.of(values());

        public Register get(Bank bank, int index) {
            return new Register(bank, (1 + ALL.indexOf(this)) * CAPACITY + index);
        }

        static Placeholder of(Register register) {
            return ALL.get(register.number() / CAPACITY - 1);
        }

        static int index(Register register) {
            return register.number() % CAPACITY;
        }
    }

    public static final Register POINTER = new Register(Bank.CORE, Register.FIRST_VIRTUAL);

    public static Snippet of(Instruction instruction) {
        return (Snippet) instruction.opcode();
    }

    /** The steps that remain if the allocator gets rid of every copy. */
    public List<Insn> work() {
        return steps.stream().filter(step -> !Pseudo.isCopy(step)).toList();
    }

    /** The step that the others serve. */
    public Insn main() {
        return work().getLast();
    }

    @Override
    public String mnemonic() {
        return main().mnemonic();
    }
}
