package dev.weft.lowering.cost;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sets a kernel for straight-line code against C2's code for it. All figures are cycles for one call. */
public final class StraightCost implements Cost {
    /** C2 might have inlined the method, and a wide load may have to wait for the caller's narrow stores. */
    private static final double CALL_CYCLES = 4;

    /** The share of a kernel's entry checks that C2 makes too. It needs none for overlap, and may hoist the others. */
    private static final double STOCK_CHECKS = 0.5;

    private static final double CLEAR_GAIN = 1.2;

    /** Such code is a cipher's block, which no clock checks. A loop around it would gain far more. */
    private static final double CLEAR_GAIN_WITH_TABLES = 1.6;

    /** Those of a constant, which the targets' models leave out since a loop hoists them. */
    private static final double CONSTANT_CYCLES = 0.25;

    /** The mean over simple operations and shuffles. */
    private static final double LATENCY = 2;

    /** How much of a chain of instructions runs beside the calls before and after. */
    private static final double HIDDEN_LATENCY = 48;

    /** Of the scalar operations that feed the kernel, or work on its results. */
    private static final double SCALARS_PER_CYCLE = 3;

    /** With a branch that is mispredicted now and then. */
    private static final double CONDITIONAL_STORE_CYCLES = 2;

    /** A kernel for more nodes than this takes too long to find, and spills. */
    private static final int MOST_NODES = 2500;

    private final double stockCycles;
    private final double scalarCycles;
    private final boolean usesTables;

    /** The code is as it was lifted. */
    public StraightCost(Loop code, Target target) {
        ScalarLoop scalar = new ScalarLoop(code);
        this.usesTables = scalar.looksUp();
        this.stockCycles = scalar.cycles(target.scalarRates());
        this.scalarCycles = scalar.checkedCycles(target.scalarRates());
    }

    /** Turns down, before any kernel is tried, a body that has few lanes or that scalar code would mostly compute. */
    public static Outcome<Body> screen(Body body) {
        List<Node> nodes = Nodes.reachable(body.roots()).stream()
                .filter(node -> !node.args().isEmpty() && !node.op().movesBytes())
                .toList();
        long scalar = nodes.stream().filter(Node::isInvariant).count();
        if (nodes.size() > MOST_NODES) {
            return Outcome.declined(0, "it has %d operations, and the limit is %d".formatted(nodes.size(), MOST_NODES));
        }
        if (nodes.stream().noneMatch(node -> node.type() == Type.I128)
                && 2 * scalar > nodes.size() + body.stores().size()) {
            return Outcome.declined(0, "most of its values come from look-ups or scattered elements");
        }
        return Outcome.done(body);
    }

    public static double cycles(Kernel kernel, Body body, Target target) {
        List<Instruction> instructions = new ArrayList<>(Kernel.instructions(kernel.body()));
        instructions.addAll(Kernel.instructions(kernel.epilogue()));
        long constants =
                instructions.stream().filter(each -> each.data() != null).count();
        long scalars = Nodes.reachable(body.roots()).stream()
                .filter(node -> node.isInvariant() && !node.args().isEmpty())
                .count();
        scalars +=
                Nodes.reachable(body.resume(), node -> !node.args().isEmpty()).size();
        double throughput = target.cycles(instructions)
                + target.spillCycles() * Pressure.spills(instructions, target)
                + CONSTANT_CYCLES * constants
                + scalars / SCALARS_PER_CYCLE;
        return Math.max(throughput, LATENCY * longestChain(instructions) - HIDDEN_LATENCY);
    }

    @Override
    public Plan.Estimate estimate(Entry entry, KernelWriter.Written written) {
        return estimate(KernelCost.entryCycles(entry) + written.cycles() + CALL_CYCLES, entry, written.kernel());
    }

    /** For a plan that was made without the stores that scalar code makes behind its kernel. */
    public Plan reweigh(Plan plan, int scalarStores) {
        double weft = plan.estimate().weftCycles() + scalarStores * CONDITIONAL_STORE_CYCLES;
        return plan.withEstimate(estimate(weft, plan.entry(), plan.kernel()));
    }

    private Plan.Estimate estimate(double weft, Entry entry, Kernel kernel) {
        double stock = stockCycles + STOCK_CHECKS * KernelCost.entryCycles(entry);
        boolean checksTables = usesTables && kernel.body().stream().anyMatch(Statement.Leave.class::isInstance);
        String objection = checksTables
                ? "checking its tables on every call would cost what vector code saves"
                : "vector code for it would gain too little over C2";
        return new Plan.Estimate(
                stock,
                weft,
                Math.max(stock, scalarCycles),
                1,
                Optional.of(objection)
                        .filter(_ -> stock < (checksTables ? CLEAR_GAIN_WITH_TABLES : CLEAR_GAIN) * weft));
    }

    private static int longestChain(List<Instruction> instructions) {
        Map<Instruction, Integer> lengths = new HashMap<>();
        for (Instruction instruction : instructions) {
            int before = instruction.operands().stream()
                    .mapToInt(operand ->
                            operand instanceof Value.Output output ? lengths.getOrDefault(output.instruction(), 0) : 0)
                    .max()
                    .orElse(0);
            lengths.put(instruction, before + 1);
        }
        return lengths.values().stream().max(Integer::compare).orElse(0);
    }
}
