package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Type;
import dev.weft.targets.arm.isa.Assembler;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Encoding;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Vfp;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A function under construction: its instructions on virtual registers, its constant data and its scratch area. */
final class Listing {
    private final List<Insn> code = new ArrayList<>();
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    private final Map<List<Byte>, Integer> dataOffsets = new HashMap<>();
    private int registers = Register.FIRST_VIRTUAL;
    private int labels;
    private int scratchSize;

    List<Insn> code() {
        return code;
    }

    byte[] data() {
        return data.toByteArray();
    }

    int scratchSize() {
        return scratchSize;
    }

    void add(Insn insn) {
        code.add(insn);
    }

    Register fresh(Bank bank) {
        return new Register(bank, registers++);
    }

    /** Adds an instruction whose first operand is a new register, and gives that. */
    Register compute(Encoding encoding, long immediate, Operand... sources) {
        Register result = fresh(encoding.format().slots().getFirst().field().bank());
        List<Operand> operands = new ArrayList<>(List.of(sources));
        operands.addFirst(result);
        add(encoding.of().withOperands(operands).with(immediate));
        return result;
    }

    Register compute(Encoding encoding, Operand... sources) {
        return compute(encoding, 0, sources);
    }

    Register constant(int value) {
        return compute(Pseudo.CONSTANT, value);
    }

    /** Leaves the flags alone. */
    void addConstant(Register to, Register from, int amount) {
        Insn direct = (amount < 0 ? Core.SUBW : Core.ADDW).of(to, from).with(Math.abs((long) amount));
        add(direct.fits() ? direct : Core.ADD.of(to, from, constant(amount)));
    }

    /** The words of an S or D register. */
    List<Register> fromVfp(Type type, Operand value) {
        if (type.bytes() == Integer.BYTES) {
            return List.of(compute(Vfp.GET_SINGLE, value));
        }
        Register high = fresh(Bank.CORE);
        return List.of(compute(Vfp.GET_DOUBLE, high, value), high);
    }

    int newLabel() {
        return labels++;
    }

    void place(int label) {
        add(Pseudo.LABEL.of().with(label));
    }

    int dataOffset(List<Byte> bytes) {
        return dataOffsets.computeIfAbsent(bytes, _ -> {
            data.writeBytes(new byte[-data.size() & (Assembler.ALIGNMENT - 1)]);
            int offset = data.size();
            bytes.forEach(data::write);
            return offset;
        });
    }

    int reserveScratch(int bytes) {
        scratchSize += bytes;
        return scratchSize - bytes;
    }
}
