package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which registers may still be read after each instruction. */
final class Liveness {
    private final List<Insn> code;
    private final List<Register> registers = new ArrayList<>();
    private final Map<Register, Integer> ids = new HashMap<>();
    private final Map<Long, Integer> labels = new HashMap<>();
    private final List<BitSet> after;

    /** @param skipDead whether an instruction that nothing needs counts as gone already */
    private Liveness(List<Insn> code, boolean skipDead) {
        this.code = code;
        this.after = Stream.generate(BitSet::new).limit(code.size()).toList();
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i).encoding() == Pseudo.LABEL) {
                labels.put(code.get(i).immediate(), i);
            }
        }
        boolean changed = true;
        while (changed) {
            changed = sweep(skipDead);
        }
    }

    static Liveness of(List<Insn> code) {
        return new Liveness(code, false);
    }

    /** Drops what has no effect, even a counter that only feeds itself. */
    static List<Insn> withoutDeadCode(List<Insn> code) {
        Liveness liveness = new Liveness(code, true);
        return IntStream.range(0, code.size())
                .filter(i -> !liveness.isDead(i))
                .mapToObj(code::get)
                .toList();
    }

    boolean isLiveAfter(Register register, int index) {
        return after.get(index).get(id(register));
    }

    List<Register> after(int index) {
        return after.get(index).stream().mapToObj(registers::get).toList();
    }

    /** Where a branch goes. */
    int target(Insn branch) {
        return Objects.requireNonNull(labels.get(branch.immediate()));
    }

    private int id(Register register) {
        return ids.computeIfAbsent(register, _ -> {
            registers.add(register);
            return registers.size() - 1;
        });
    }

    /** Gives whether another sweep is due. */
    private boolean sweep(boolean skipDead) {
        boolean changed = false;
        BitSet live = new BitSet();
        for (int i = code.size() - 1; i >= 0; i--) {
            Insn insn = code.get(i);
            if (insn.encoding() == Core.B || insn.encoding() == Pseudo.RETURN || insn.encoding() == Core.BX_LR) {
                live.clear();
            }
            if (insn.isBranch()) {
                live.or(after.get(target(insn)));
            }
            changed |= insn.encoding() == Pseudo.LABEL && !live.equals(after.get(i));
            after.get(i).or(live);
            if (!skipDead || !isDead(i)) {
                insn.writes().forEach(register -> live.clear(id(register)));
                insn.reads().forEach(register -> live.set(id(register)));
            }
        }
        return changed;
    }

    private boolean isDead(int index) {
        Insn insn = code.get(index);
        boolean hasEffect = insn.writes().isEmpty()
                || insn.writeBack()
                || insn.isBranch()
                || insn.encoding() == Mve.DLSTP
                || (insn.encoding() instanceof Core core && core.setsFlags());
        return !hasEffect && insn.writes().stream().noneMatch(register -> isLiveAfter(register, index));
    }
}
