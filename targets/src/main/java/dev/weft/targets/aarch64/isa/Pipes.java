package dev.weft.targets.aarch64.isa;

import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.target.ScalarRates;
import java.util.List;

/**
 * A throughput model of a family of cores: two kinds of vector pipe, a load unit, a store unit and the dispatch width.
 * The figures follow LLVM's scheduling models of the cores that the constants are named for.
 */
public enum Pipes {
    /** Two 64-bit pipes for floating point and permutes, so most 128-bit forms of those take several passes. */
    CORTEX_A57(1, 3, new ScalarRates(2.5, 1, 1)),
    NEOVERSE_N1(1, 4, new ScalarRates(3.5, 2, 1)),
    NEOVERSE_V2(2, 6, new ScalarRates(5, 3, 2));

    /** What a micro-operation costs even off the critical resource, so that the shorter of two equal loops wins. */
    private static final double FRICTION = 0.02;

    /** Micro-operations for the first kind of vector pipe, the second or either; and cycles of the memory units. */
    private record Usage(double first, double second, double either, double load, double store, double total) {
        static final Usage NONE = vector(0, 0, 0);

        static Usage vector(double first, double second, double either) {
            return new Usage(first, second, either, 0, 0, first + second + either);
        }

        Usage plus(Usage that) {
            return new Usage(
                    first + that.first,
                    second + that.second,
                    either + that.either,
                    load + that.load,
                    store + that.store,
                    total + that.total);
        }
    }

    private final int pipesOfEachKind;
    private final int dispatchWidth;

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final ScalarRates scalarRates;

    Pipes(int pipesOfEachKind, int dispatchWidth, ScalarRates scalarRates) {
        this.pipesOfEachKind = pipesOfEachKind;
        this.dispatchWidth = dispatchWidth;
        this.scalarRates = scalarRates;
    }

    public ScalarRates scalarRates() {
        return scalarRates;
    }

    public double cycles(List<Instruction> instructions) {
        Usage sum = instructions.stream().map(i -> usage(i.form())).reduce(Usage.NONE, Usage::plus);
        double vector = Math.max(Math.max(sum.first, sum.second), (sum.first + sum.second + sum.either) / 2);
        double memory = this == CORTEX_A57 ? Math.max(sum.load, sum.store) : sum.load + sum.store;
        return Math.max(Math.max(vector, memory) / pipesOfEachKind, sum.total / dispatchWidth) + FRICTION * sum.total;
    }

    /** The cost of a computing instruction out of context, where 1 is that of an addition. */
    public double weight(NeonOpcode opcode, int operands) {
        Usage usage = computing(opcode, operands);
        return usage.total + (usage.first + usage.second) / 4;
    }

    private Usage usage(Form form) {
        NeonOpcode opcode = NeonOpcode.of(form);
        return switch (opcode.op().work) {
            case LOAD -> load(opcode, form.outputs().size());
            case STORE ->
                opcode.op().layout() == Layout.GUARDED ? guardedStore(Long.bitCount(form.immediate())) : store(form);
            default -> computing(opcode, form.operands().size());
        };
    }

    private Usage computing(NeonOpcode opcode, int operands) {
        boolean narrow = this == CORTEX_A57;
        int halves = opcode.q() ? 2 : 1;
        return switch (opcode.op().work) {
            case SIMPLE -> Usage.vector(0, 0, 1);
            case SELECT, FLOAT, INSERT -> Usage.vector(0, 0, narrow ? halves : 1);
            case ZIP -> Usage.vector(0, 0, narrow ? 3 : 1);
            case LOOKUP -> Usage.vector(0, 0, lookUp(opcode.isTied(), operands - (opcode.isTied() ? 2 : 1)));
            case SHIFT -> narrow ? Usage.vector(0, 0, 1) : Usage.vector(0, 1, 0);
            case SLOW_SHIFT -> Usage.vector(0, 1, 0);
            case LANE_SHIFT -> Usage.vector(0, narrow ? halves : 1, 0);
            case MULTIPLY -> Usage.vector(halves, 0, 0);
            case HALF_MULTIPLY -> Usage.vector(1, 0, 0);
            case CONVERT -> narrow || opcode.op() == Neon.SCVTF_FIXED ? Usage.vector(0, 0, 2) : Usage.vector(2, 0, 0);
            case DIVIDE -> new Usage((narrow ? 17 : 5) * halves, 0, 0, 0, 0, halves);
            case TRANSFER -> Usage.vector(0, 1, 1);
            case LOAD, STORE -> throw new IllegalArgumentException(opcode + " has an address");
        };
    }

    private int lookUp(boolean keeps, int registers) {
        if (this == CORTEX_A57) {
            return 2 * registers + 1;
        }
        return (registers <= 2 ? 1 : 3) + (keeps ? (registers + 1) / 2 : 0);
    }

    private Usage load(NeonOpcode opcode, int registers) {
        int shuffles = opcode.op().layout == Layout.STRUCTURE ? registers : 0;
        return new Usage(0, 0, shuffles, this == CORTEX_A57 ? registers : registers / 2.0, 0, registers + shuffles);
    }

    private Usage store(Form form) {
        NeonOpcode opcode = NeonOpcode.of(form);
        int registers = form.operands().size();
        boolean structure = opcode.op().layout == Layout.STRUCTURE;
        int halves = registers * (structure || opcode.lane().bytes() == NeonOpcode.SIZE ? 2 : 1);
        if (this == CORTEX_A57) {
            return new Usage(0, 0, structure ? registers : 0, 0, halves, halves + registers);
        }
        // The data of a store passes through a vector pipe.
        double passes = structure && registers == 4 ? 6 : registers;
        return new Usage(0, 0, passes, 0, passes / 2, 2 * passes);
    }

    private static Usage guardedStore(int lanes) {
        return new Usage(0, 0, lanes, 0, lanes, 1 + 5 * lanes);
    }
}
