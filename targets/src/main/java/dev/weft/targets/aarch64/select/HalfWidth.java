package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelRewriter;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Layout;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Uses the 64-bit form of an instruction if nothing reads the upper half of its result, as in tails and in loops with
 * two accumulators. Cores with 64-bit pipes run that form at twice the rate.
 *
 * <pre>
 * fmla v0.4s, v1.4s, v2.4s    fmla v0.2s, v1.2s, v2.2s
 * str  d0, [x0]               str  d0, [x0]
 * </pre>
 */
public final class HalfWidth {
    private static final int HALF = NeonOpcode.SIZE / 2;

    /** The values whose upper half is read. */
    private final Set<Value> whole = new HashSet<>();

    private HalfWidth() {}

    public static Kernel apply(Kernel kernel) {
        HalfWidth pass = new HalfWidth();
        int known;
        do {
            known = pass.whole.size();
            pass.findWhole(kernel.epilogue());
            pass.findWhole(kernel.body());
        } while (pass.whole.size() > known);
        return KernelRewriter.rewrite(kernel, instruction -> Optional.of(pass.narrowed(instruction)));
    }

    private Form narrowed(Instruction instruction) {
        Form form = instruction.form();
        NeonOpcode opcode = NeonOpcode.of(form);
        // Two 64-bit lanes have no form with one.
        if (opcode.op().layout().keepsHalvesApart() && opcode.lane().bytes() < HALF && !isWhole(instruction)) {
            return new Form(opcode.withQ(false), form.outputs(), form.operands(), null, form.immediate(), null);
        }
        return form;
    }

    private void findWhole(List<Statement> statements) {
        for (Statement statement : statements.reversed()) {
            switch (statement) {
                case Instruction instruction -> whole.addAll(readWhole(instruction));
                case Statement.Repeat repeat -> findWhole(repeat.body());
                case Statement.Sweep sweep -> findWhole(sweep.body());
                case Statement.When when -> findWhole(when.body());
                case Statement.Assign(var variable, Value value) when whole.contains(variable) -> whole.add(value);
                case Statement.Rounds rounds -> findWhole(rounds.body());
                case Statement.Assign _,
                        Statement.Advance _,
                        Statement.Append _,
                        Statement.Leave _,
                        Statement.Require _,
                        Statement.Stop _ -> {}
            }
        }
    }

    private List<Value> readWhole(Instruction instruction) {
        NeonOpcode opcode = NeonOpcode.of(instruction.form());
        Type lane = opcode.lane();
        Layout layout = opcode.op().layout();
        boolean readsUpper =
                switch (layout) {
                    case LANES, LEFT_SHIFT, RIGHT_SHIFT -> isWhole(instruction);
                    case ACROSS -> isWhole(instruction) || !transposesWithinHalves(opcode);
                    case LONG, LONG_SHIFT -> opcode.q() || opcode.isTied();
                    case ELEMENT -> instruction.immediate() * lane.bytes() >= HALF;
                    case SINGLE -> lane.bytes() > HALF;
                    default -> true;
                };
        return readsUpper ? instruction.operands() : List.of();
    }

    private static boolean transposesWithinHalves(NeonOpcode opcode) {
        return (opcode.op() == Neon.TRN1 || opcode.op() == Neon.TRN2)
                && opcode.lane().bytes() < HALF;
    }

    private boolean isWhole(Instruction instruction) {
        return whole.contains(instruction.output(0));
    }
}
