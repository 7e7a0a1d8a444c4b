package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.isa.Format.Role;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the allocator must know about each register: whom it clashes with, where it may go, and what it is worth. */
final class LiveRanges {
    private static final double LOOP_WEIGHT = 1000;

    static final class Range {
        final Register register;
        final Set<Range> clashes = new LinkedHashSet<>();
        /** A bit for each machine register that all its instructions can encode. */
        int allowed = -1;

        boolean inList;
        private double uses;
        private int length = 1;

        private Range(Register register) {
            this.register = register;
        }

        /** Low for a register that is rarely used, and in the way for long. */
        double worth() {
            return uses / length;
        }
    }

    /** Two registers of which the second must be, or had better be, {@code distance} after the first. */
    record Tie(Range first, Range second, int distance, double weight) {}

    private final Map<Register, Range> ranges = new LinkedHashMap<>();
    private final List<Tie> lists = new ArrayList<>();
    private final List<Tie> copies = new ArrayList<>();
    private final List<Set<Range>> points = new ArrayList<>();

    LiveRanges(List<Insn> code) {
        Liveness liveness = Liveness.of(code);
        boolean[] inLoop = new boolean[code.size()];
        for (int i = 0; i < code.size(); i++) {
            for (int at = code.get(i).isBranch() ? liveness.target(code.get(i)) : i; at < i; at++) {
                inLoop[at] = true;
            }
        }
        for (int i = 0; i < code.size(); i++) {
            noteOperands(code.get(i), inLoop[i] ? LOOP_WEIGHT : 1);
            noteClashes(code.get(i), liveness.after(i));
        }
    }

    /** In the order in which they first appear. */
    Collection<Range> all() {
        return ranges.values();
    }

    List<Tie> lists() {
        return lists;
    }

    List<Tie> copies() {
        return copies;
    }

    /** For each instruction, what needs a register just after it. */
    List<Set<Range>> points() {
        return points;
    }

    private Range of(Register register) {
        return ranges.computeIfAbsent(register, Range::new);
    }

    private void noteOperands(Insn insn, double weight) {
        for (int i = 0; i < insn.operands().size(); i++) {
            Range range = of(insn.register(i));
            range.uses += weight;
            range.allowed &= insn.slots().get(i).field().allowed(insn.size());
            if (insn.slots().get(i).field().followsPrevious()) {
                Range previous = of(insn.register(i - 1));
                lists.add(new Tie(previous, range, 1, weight));
                previous.inList = true;
                range.inList = true;
            }
        }
        if (Pseudo.isCopy(insn)) {
            copies.add(new Tie(of(insn.register(0)), of(insn.register(1)), 0, weight));
        }
    }

    private void noteClashes(Insn insn, List<Register> live) {
        Set<Range> point = new LinkedHashSet<>();
        live.forEach(register -> point.add(of(register)));
        insn.writes().forEach(register -> point.add(of(register)));
        if (insn.slots().stream().anyMatch(slot -> slot.role() == Role.WRITE_EARLY)) {
            insn.reads().forEach(register -> point.add(of(register)));
        }
        point.forEach(range -> range.length++);
        points.add(point);
        for (Register register : insn.writes()) {
            Range written = of(register);
            for (Range other : point) {
                boolean sameValue = Pseudo.isCopy(insn) && other.register.equals(insn.register(1));
                if (!other.equals(written) && other.register.bank() == register.bank() && !sameValue) {
                    written.clashes.add(other);
                    other.clashes.add(written);
                }
            }
        }
    }
}
