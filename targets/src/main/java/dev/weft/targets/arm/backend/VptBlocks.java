package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.VptMask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An MVE instruction has no predicate field: a head in front of up to four of them says which run as Then and which as
 * Else. This pass forms those blocks, after register allocation, from code that has only Then.
 *
 * <pre>
 * vcmp.s32 gt, q0, q1
 * vstrwt q0, [r0]            vpte.s32 gt, q0, q1
 * vpnot                 =>   vstrwt q0, [r0]
 * vstrwt q1, [r1]            vstrwe q1, [r1]
 * </pre>
 */
final class VptBlocks {
    /** @param end where the input goes on */
    private record Block(List<Insn> members, int end) {}

    private final List<Insn> input;
    private final Liveness liveness;
    private final List<Insn> output = new ArrayList<>();

    private VptBlocks(List<Insn> input) {
        this.input = input;
        this.liveness = Liveness.of(input);
    }

    static List<Insn> form(List<Insn> code) {
        checkInput(code);
        VptBlocks pass = new VptBlocks(code);
        int at = 0;
        while (at < code.size()) {
            if (code.get(at).isPredicated()) {
                at = pass.writeBlock(at);
            } else {
                pass.output.add(code.get(at++));
            }
        }
        return pass.output;
    }

    /** An IT block here is one instruction long, and a VPT block holds only predicated ones. So neither nests. */
    private static void checkInput(List<Insn> code) {
        for (int i = 0; i < code.size(); i++) {
            Insn insn = code.get(i);
            if (insn.predication() == Predication.ELSE) {
                throw new IllegalArgumentException("an Else before VPT blocks are formed: " + insn);
            }
            if (insn.isPredicated()
                    && (insn.isIt()
                            || insn.needsIt()
                            || (i > 0 && code.get(i - 1).isIt()))) {
                throw new IllegalArgumentException("a VPT block and an IT block would nest: " + insn);
            }
        }
    }

    private int writeBlock(int start) {
        Block block = collect(start, true);
        // Once a vpnot is absorbed, nothing may count on what it left in P0.
        if (liveness.isLiveAfter(Register.P0, block.end() - 1)) {
            block = collect(start, false);
        }
        String shape = block.members().stream()
                .map(member -> member.predication() == Predication.THEN ? "t" : "e")
                .collect(Collectors.joining());
        Insn head = takeHead();
        output.add(head.with(VptMask.of(shape)));
        output.addAll(block.members());
        return block.end();
    }

    private Block collect(int start, boolean absorbsInversions) {
        List<Insn> members = new ArrayList<>();
        boolean inverted = false;
        int at = start;
        while (members.size() < VptMask.MAX_LENGTH) {
            if (absorbsInversions && isInversion(at) && isPredicated(at + 1)) {
                inverted = !inverted;
                at++;
            } else if (!isPredicated(at)) {
                break;
            }
            members.add(input.get(at++).predicated(inverted ? Predication.ELSE : Predication.THEN));
        }
        return new Block(members, at);
    }

    private boolean isPredicated(int index) {
        return index < input.size() && input.get(index).isPredicated();
    }

    private boolean isInversion(int index) {
        return index < input.size() && input.get(index).encoding() == Mve.VPNOT && !isPredicated(index);
    }

    /** The comparison that made the predicate, taken from the output, if it can wait until here; or else a vpst. */
    private Insn takeHead() {
        List<Register> changed = new ArrayList<>();
        for (int at = output.size() - 1; at >= 0; at--) {
            Insn insn = output.get(at);
            if (insn.encoding() instanceof Mve mve
                    && mve.isComparison()
                    && !insn.isPredicated()
                    && Collections.disjoint(insn.reads(), changed)) {
                return output.remove(at).as(mve.asBlockHead());
            }
            changed.addAll(insn.writes());
            if (insn.isBranch()
                    || insn.encoding() == Pseudo.LABEL
                    || insn.reads().contains(Register.P0)
                    || changed.contains(Register.P0)) {
                break;
            }
        }
        return Mve.VPST.of(Register.P0);
    }
}
