package dev.weft.plugin.compiler.phase;

import dev.weft.lowering.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.BinaryNode;
import jdk.graal.compiler.nodes.calc.UnaryNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.java.AccessIndexedNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;
import jdk.graal.compiler.phases.schedule.SchedulePhase;
import jdk.graal.compiler.replacements.nodes.BasicArrayCopyNode;
import org.jspecify.annotations.Nullable;

/**
 * Whether a method should leave C2. Its kernels gain, but the rest of it runs as Graal's scalar code, which is slower,
 * and its callers can no longer inline it. All figures are a model's cycles for one call.
 */
final class Profit {
    /** Graal's time for scalar code, over C2's. */
    private static final double SCALAR_SLOWDOWN = 1 / 0.7;

    /** The same for a loop that C2 vectorizes. */
    private static final double LOST_VECTORS_SLOWDOWN = 4;

    private static final double CALL_CYCLES = 6;

    /** Graal's estimates are latencies, and a core overlaps several operations. */
    private static final double OVERLAP = 3;

    private static final int DEAREST_NODE = 32;

    private static final double CLEAR_GAIN = 1.15;

    /** Fewer multiply-adds in one call do not make up for the call. */
    private static final double FEWEST_FUSIONS = 4;

    /** With more other work for each, multiply-adds are not what the method is about. */
    private static final double MOST_CYCLES_PER_FUSION = 16;

    private final ControlFlowGraph cfg;
    private final StructuredGraph.ScheduleResult schedule;
    private final Map<HIRBlock, Double> covered = new HashMap<>();
    private final boolean hasOwnKernel;
    private double stock;
    private double weft = CALL_CYCLES;

    /** The planned loops are in order, outer loops before those in them. */
    Profit(StructuredGraph graph, List<PlannedLoop> planned) {
        SchedulePhase.runWithoutContextOptimizations(graph, SchedulePhase.SchedulingStrategy.LATEST_OUT_OF_LOOPS, true);
        schedule = graph.getLastSchedule();
        cfg = schedule.getCFG();
        hasOwnKernel = planned.stream()
                .anyMatch(loop -> loop.lifted().begin().stateAfter().outerFrameState() == null);
        planned.stream().filter(PlannedLoop::isLongEnough).forEach(this::addKernel);
        Arrays.stream(cfg.getBlocks()).forEach(this::addScalarCode);
    }

    static boolean losesToScalarCode(Plan plan) {
        return plan.estimate().speedUp() * SCALAR_SLOWDOWN < 1;
    }

    /** A method that only inlines a planned loop gains as much by calling the method that has it. */
    boolean favoursKernels() {
        return hasOwnKernel && stock > CLEAR_GAIN * weft;
    }

    /**
     * The user asked for fusion by name, so it needs to show no gain: only that the method is rich in multiply-adds, and
     * loses none of C2's vector code. Graal's arithmetic on floats is as good as C2's.
     */
    boolean favoursFusion(Map<ValueNode, Integer> sites) {
        double fusions = sites.entrySet().stream()
                .mapToDouble(site ->
                        site.getValue() * schedule.blockFor(site.getKey()).getRelativeFrequency())
                .sum();
        return fusions >= FEWEST_FUSIONS
                && stock <= MOST_CYCLES_PER_FUSION * fusions
                && weft - CALL_CYCLES < CLEAR_GAIN * SCALAR_SLOWDOWN * stock;
    }

    private void addKernel(PlannedLoop loop) {
        HIRBlock header = cfg.blockFor(loop.lifted().begin());
        double share = loop.coverage() * (1 - covered.getOrDefault(header, 0.0));
        double runs = share * header.getDominator().getRelativeFrequency();
        stock += runs * loop.likeliest().estimate().stockCycles();
        weft += runs * loop.likeliest().estimate().weftCycles();
        header.getLoop().getBlocks().forEach(block -> covered.merge(block, share, Double::sum));
    }

    private void addScalarCode(HIRBlock block) {
        int latency = schedule.nodesFor(block).stream()
                .filter(node -> !isCall(node))
                .mapToInt(node -> Math.min(node.estimatedNodeCycles().value, DEAREST_NODE))
                .sum();
        double runs = (1 - covered.getOrDefault(block, 0.0)) * block.getRelativeFrequency();
        double calls = runs
                * CALL_CYCLES
                * schedule.nodesFor(block).stream().filter(Profit::isCall).count();
        weft += calls;
        stock += calls;
        double cycles = runs * latency / OVERLAP;
        weft += cycles * SCALAR_SLOWDOWN;
        stock += isSimple(block.getLoop()) ? cycles * SCALAR_SLOWDOWN / LOST_VECTORS_SLOWDOWN : cycles;
    }

    /** What these call is the same code under either compiler. */
    private static boolean isCall(Node node) {
        return node instanceof Invoke || node instanceof BasicArrayCopyNode;
    }

    /** Whether C2 might vectorize a loop: it is straight code that stores to arrays and looks nothing up. */
    private static boolean isSimple(@Nullable CFGLoop<HIRBlock> loop) {
        if (loop == null || loop.getBlocks().size() > 2) {
            return false;
        }
        List<FixedNode> body = new ArrayList<>();
        loop.getBlocks().forEach(block -> block.getNodes().forEach(body::add));
        return body.stream().anyMatch(StoreIndexedNode.class::isInstance)
                && body.stream()
                        .noneMatch(node -> node instanceof Invoke
                                || (node instanceof AccessIndexedNode access && isLoaded(access.index(), body)));
    }

    private static boolean isLoaded(ValueNode index, List<FixedNode> body) {
        return switch (index) {
            case LoadIndexedNode load -> body.contains(load);
            case UnaryNode unary -> isLoaded(unary.getValue(), body);
            case BinaryNode binary -> isLoaded(binary.getX(), body) || isLoaded(binary.getY(), body);
            default -> false;
        };
    }
}
