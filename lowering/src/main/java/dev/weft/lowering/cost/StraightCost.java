package dev.weft.lowering.cost;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.target.ScalarRates;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sets a kernel for straight-line code against C2's code for it. All figures are cycles for one call. */
public final class StraightCost implements Cost {
    /** C2 might have inlined the method, and a wide load may have to wait for the caller's narrow stores. */
    private static final double CALL_CYCLES = 4;

    private static final double CLEAR_GAIN = 1.2;

    /** Those of a constant, which the targets' models leave out since a loop hoists them. */
    private static final double CONSTANT_CYCLES = 0.25;

    /** The mean over simple operations and shuffles. */
    private static final double LATENCY = 2;

    /** How much of a chain of instructions runs beside the calls before and after. */
    private static final double HIDDEN_LATENCY = 48;

    /** Of the scalar operations that feed the kernel. */
    private static final double SCALARS_PER_CYCLE = 3;

    /** A kernel for more nodes than this takes too long to find, and spills. */
    private static final int MOST_NODES = 2500;

    private final double stockCycles;

    /** The code is as it was lifted. */
    public StraightCost(Loop code, Target target) {
        this.stockCycles = stockCycles(code, target.scalarRates());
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
        double throughput = target.cycles(instructions)
                + target.spillCycles() * Math.max(0, Pressure.of(instructions) - target.vectorRegisters())
                + CONSTANT_CYCLES * constants
                + scalars / SCALARS_PER_CYCLE;
        return Math.max(throughput, LATENCY * longestChain(instructions) - HIDDEN_LATENCY);
    }

    @Override
    public Plan.Estimate estimate(Entry entry, KernelWriter.Written written) {
        double weft = KernelCost.entryCycles(entry) + written.cycles() + CALL_CYCLES;
        boolean checksTables = written.kernel().body().stream().anyMatch(Statement.Leave.class::isInstance);
        String objection = checksTables
                ? "checking its tables on every call would cost what vector code saves"
                : "vector code for it would gain too little over C2";
        return new Plan.Estimate(
                stockCycles, weft, stockCycles, 1, Optional.of(objection).filter(_ -> stockCycles < CLEAR_GAIN * weft));
    }

    /** C2 folds the indices of neighbouring elements into addressing modes, and merges their bounds checks. */
    private static double stockCycles(Loop code, ScalarRates rates) {
        Set<Node> data = new HashSet<>();
        for (Node node : Nodes.reachable(code.withGuards(List.of()).roots())) {
            if (node.is(Op.LOAD) || node.args().stream().anyMatch(data::contains)) {
                data.add(node);
            }
        }
        double loads = (double) data.stream().filter(node -> node.is(Op.LOAD)).count();
        double stores = code.stores().size();
        double operations = data.stream().mapToDouble(Timings::scalarWeight).sum() + stores;
        return Math.max(operations / rates.operations(), Math.max(loads / rates.loads(), stores / rates.stores()));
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
