package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelRewriter;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.MappedMemory;
import dev.weft.targets.x86.isa.Operands;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Makes a load that has one user into that user's memory operand.
 *
 * <pre>
 * x = vmovdqu [p]; y = vpaddd a, x     y = vpaddd a, [p]
 * </pre>
 */
public final class LoadFolding {
    private final List<Stream> streams;
    private final Map<Value, Integer> uses;
    private final Map<Instruction, Optional<Form>> changes = new HashMap<>();

    private LoadFolding(Kernel kernel) {
        this.streams = kernel.streams();
        this.uses = KernelRewriter.useCounts(kernel);
    }

    public static Kernel apply(Kernel kernel) {
        LoadFolding folding = new LoadFolding(kernel);
        folding.scan(kernel.body());
        return KernelRewriter.rewrite(kernel, old -> folding.changes.getOrDefault(old, Optional.of(old.form())));
    }

    private void scan(List<Statement> statements) {
        Set<Value> unchanged = new HashSet<>();
        for (Statement statement : statements) {
            if (statement instanceof Instruction instruction && !instruction.isStore()) {
                X86Opcode opcode = (X86Opcode) instruction.opcode();
                if (instruction.address() == null) {
                    fold(instruction, opcode, unchanged);
                } else if (opcode.insn() == Insn.VMOVDQU && opcode.masking() == Masking.NONE) {
                    unchanged.add(instruction.output(0));
                }
                continue;
            }
            unchanged.clear();
            if (statement instanceof Statement.Repeat repeat) {
                scan(repeat.body());
            } else if (statement instanceof Statement.Sweep sweep) {
                scan(sweep.body());
            } else if (statement instanceof Statement.When when) {
                scan(when.body());
            } else if (statement instanceof Statement.Rounds rounds) {
                scan(rounds.body());
            }
        }
    }

    private void fold(Instruction user, X86Opcode opcode, Set<Value> loads) {
        int last = opcode.memoryOperand();
        if (last < 0 || last >= user.operands().size()) {
            return;
        }
        for (int position = last;
                position >= last - (opcode.insn().operands == Operands.COMMUTES ? 1 : 0);
                position--) {
            Value operand = user.operands().get(position);
            if (loads.contains(operand)
                    && uses.getOrDefault(operand, 0) == 1
                    && operand instanceof Value.Output(Instruction load, int _)
                    && ((X86Opcode) load.opcode()).size() >= opcode.memoryBytes()
                    && MappedMemory.allows(opcode.insn(), Objects.requireNonNull(load.address()), streams)) {
                List<Value> others = new ArrayList<>(user.operands());
                others.remove(position);
                changes.put(
                        user, Optional.of(user.form().withOperands(others).at(Objects.requireNonNull(load.address()))));
                changes.put(load, Optional.empty());
                return;
            }
        }
    }
}
