package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.isa.Encoding;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Simd;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Takes a value out of its register: it is fetched again before each run of instructions that use it. */
final class Spiller {
    /** Repeating one of these is no dearer than a load, and needs no slot. */
    private static final Set<Encoding> REPEATABLE = Set.of(
            Pseudo.CONSTANT,
            Pseudo.DATA_ADDRESS,
            Pseudo.SCRATCH_ADDRESS,
            Pseudo.ARGUMENT,
            Simd.VMOV_IMM,
            Simd.VMVN_IMM);

    private final Function<Bank, Register> fresh;
    private final Set<Register> shortLived = new HashSet<>();
    private int stackBytes;

    Spiller(Function<Bank, Register> fresh) {
        this.fresh = fresh;
    }

    int stackBytes() {
        return stackBytes;
    }

    boolean canSpill(Register register) {
        return register.isVirtual() && !shortLived.contains(register);
    }

    List<Insn> spill(List<Insn> code, Register victim) {
        List<Insn> writers = code.stream()
                .filter(insn -> mentions(insn, victim) && insn.writes().contains(victim))
                .toList();
        boolean repeats =
                writers.size() == 1 && REPEATABLE.contains(writers.getFirst().encoding());
        int slot = stackBytes;
        stackBytes += repeats ? 0 : victim.bank() == Bank.CORE ? 4 : 16;
        List<Insn> result = new ArrayList<>();
        int at = 0;
        while (at < code.size()) {
            int end = at;
            while (end < code.size() && mentions(code.get(end), victim)) {
                end++;
            }
            if (end == at) {
                result.add(code.get(at++));
                continue;
            }
            List<Insn> run = new ArrayList<>(code.subList(at, end));
            boolean writes = run.stream().anyMatch(insn -> insn.writes().contains(victim));
            if (run.getFirst().reads().contains(victim)) {
                run.addFirst(repeats ? writers.getFirst() : Pseudo.reload(victim, slot));
            }
            if (writes && !repeats) {
                run.add(Pseudo.spill(victim, slot));
            }
            Register standIn = fresh.apply(victim.bank());
            shortLived.add(standIn);
            run.forEach(insn -> result.add(insn.renamed(register -> register.equals(victim) ? standIn : register)));
            at = end;
        }
        return result;
    }

    private static boolean mentions(Insn insn, Register register) {
        return insn.operands().stream().anyMatch(operand -> operand.register().equals(register));
    }
}
