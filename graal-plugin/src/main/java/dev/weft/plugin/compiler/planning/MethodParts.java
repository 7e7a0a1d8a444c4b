package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.cost.MethodCost;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.block.ShortNest;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.RehearsalNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.BinaryNode;
import jdk.graal.compiler.nodes.calc.FloatingNode;
import jdk.graal.compiler.nodes.calc.UnaryNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.java.AccessIndexedNode;
import jdk.graal.compiler.nodes.java.LoadFieldNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.graal.compiler.phases.schedule.SchedulePhase;
import jdk.graal.compiler.replacements.nodes.BasicArrayCopyNode;
import org.jspecify.annotations.Nullable;

/** Reads a graph for the cost model: its kernels and its scalar code, and how often the profile has one call run each. */
final class MethodParts {
    private static final int SHORT_LOOP = 32;

    private final boolean hasNest;
    private final ControlFlowGraph cfg;
    private final StructuredGraph.ScheduleResult schedule;
    private final MethodCost cost = new MethodCost();

    /** The share of each block's work that kernels do. */
    private final Map<HIRBlock, Double> covered = new HashMap<>();

    /** The planned loops are in order, outer loops before those in them. */
    MethodParts(StructuredGraph graph, List<PlannedLoop> planned, List<ShortNest> nests, Target target) {
        SchedulePhase.runWithoutContextOptimizations(graph, SchedulePhase.SchedulingStrategy.LATEST_OUT_OF_LOOPS, true);
        schedule = graph.getLastSchedule();
        cfg = schedule.getCFG();
        hasNest = planned.stream()
                .anyMatch(loop -> loop.lifted().versions().getFirst().loop().isNest());
        List<PlannedLoop> reached =
                planned.stream().filter(PlannedLoop::isLongEnough).toList();
        reached.forEach(loop -> addKernel(loop.lifted().begin(), loop.likeliest(), loop.coverage()));
        nests.forEach(nest -> addKernel(nest.begin(), nest.likeliest(), 1));
        reached.forEach(loop -> addStall(loop.lifted().begin(), loop.likeliest(), target));
        nests.forEach(nest -> addStall(nest.begin(), nest.likeliest(), target));
        Arrays.stream(cfg.getBlocks()).forEach(this::addScalarCode);
    }

    MethodCost cost() {
        return cost;
    }

    /** The sum over one call, of counts that hold for each time that their node runs. */
    double perCall(Map<ValueNode, Integer> counts) {
        return counts.entrySet().stream()
                .mapToDouble(site ->
                        site.getValue() * schedule.blockFor(site.getKey()).getRelativeFrequency())
                .sum();
    }

    /** What one call spends in a loop under C2. */
    double stockCycles(LoopBeginNode loop, Plan plan) {
        return runs(loop) * plan.estimate().stockCycles();
    }

    /** How often one call starts a loop. */
    double runs(LoopBeginNode loop) {
        return cfg.blockFor(loop).getDominator().getRelativeFrequency();
    }

    private void addKernel(LoopBeginNode loop, Plan plan, double coverage) {
        HIRBlock header = cfg.blockFor(loop);
        double share = coverage * (1 - covered.getOrDefault(header, 0.0));
        cost.addKernel(plan.estimate(), share * header.getDominator().getRelativeFrequency());
        header.getLoop().getBlocks().forEach(block -> covered.merge(block, share, Double::sum));
    }

    /**
     * A kernel's first loads wait for scalar stores to their arrays just before it. Scalar loads just after it wait too,
     * if its last stores are masked.
     */
    private void addStall(LoopBeginNode loop, Plan plan, Target target) {
        HIRBlock header = cfg.blockFor(loop);
        List<AccessIndexedNode> own = accesses(header.getLoop().getBlocks());
        double runs = header.getDominator().getRelativeFrequency();
        double before = 0;
        double after = 0;
        for (HIRBlock block : cfg.getBlocks()) {
            boolean goesRound = shareALoop(block, header.getDominator());
            for (AccessIndexedNode scalar : accesses(List.of(block))) {
                boolean isStore = scalar instanceof StoreIndexedNode;
                boolean meets = (goesRound || isStore == block.getId() < header.getId())
                        && own.stream()
                                .anyMatch(vector -> isStore != vector instanceof StoreIndexedNode
                                        && isSameArray(scalar.array(), vector.array()));
                before += meets && isStore ? scalarRuns(block) : 0;
                after += meets && !isStore ? scalarRuns(block) : 0;
            }
        }
        boolean endsMasked = target.hasPartialSteps() && !plan.isFixed();
        cost.addStalls(plan, Math.min(runs, before), endsMasked ? Math.min(runs, after) : 0);
    }

    private static boolean shareALoop(HIRBlock block, HIRBlock other) {
        return block.getLoop() != null
                && other.getLoop() != null
                && block.getLoop().getOutmostLoop().equals(other.getLoop().getOutmostLoop());
    }

    private static boolean isSameArray(ValueNode a, ValueNode b) {
        ValueNode first = GraphUtil.unproxify(a);
        ValueNode second = GraphUtil.unproxify(b);
        return first == second
                || (first instanceof LoadFieldNode x
                        && second instanceof LoadFieldNode y
                        && x.field().equals(y.field()));
    }

    private static List<AccessIndexedNode> accesses(List<HIRBlock> blocks) {
        return fixedNodes(blocks).stream()
                .filter(AccessIndexedNode.class::isInstance)
                .map(AccessIndexedNode.class::cast)
                .toList();
    }

    private static List<FixedNode> fixedNodes(List<HIRBlock> blocks) {
        List<FixedNode> nodes = new ArrayList<>();
        blocks.forEach(block -> block.getNodes().forEach(nodes::add));
        return nodes;
    }

    private double scalarRuns(HIRBlock block) {
        return (1 - covered.getOrDefault(block, 0.0)) * block.getRelativeFrequency();
    }

    private void addScalarCode(HIRBlock block) {
        double runs = scalarRuns(block);
        if (RehearsalNode.covers(block)) {
            cost.addCall(RehearsalNode.starts(block) ? runs : 0);
            return;
        }
        boolean stockVectorizes = isSimple(block.getLoop());
        boolean isBorder = isBesideNest(block.getLoop());
        for (Node node : schedule.nodesFor(block)) {
            if (node instanceof Invoke || node instanceof BasicArrayCopyNode) {
                cost.addCall(runs);
            } else if (block.getLoop() == null && !cfg.getLoops().isEmpty()) {
                cost.addOperationOutsideLoops(node.estimatedNodeCycles().value, runs);
            } else {
                MethodCost.Scalar kind = stockVectorizes
                        ? MethodCost.Scalar.STOCK_VECTORIZES
                        : isFloatArithmetic(node) ? MethodCost.Scalar.FLOAT_ARITHMETIC : MethodCost.Scalar.GENERAL;
                cost.addOperation(
                        isBorder ? MethodCost.Scalar.SHORT_INNER_LOOP : kind, node.estimatedNodeCycles().value, runs);
            }
        }
    }

    /** Whether it is a short inner loop, in a method that has a kernel around another. */
    private boolean isBesideNest(@Nullable CFGLoop<HIRBlock> loop) {
        return hasNest
                && loop != null
                && loop.getParent() != null
                && Region.profiledTrips(cfg, (LoopBeginNode) loop.getHeader().getBeginNode())
                                .orElse(Double.MAX_VALUE)
                        < SHORT_LOOP;
    }

    private static boolean isFloatArithmetic(Node node) {
        return node instanceof FloatingNode value && value.getStackKind().isNumericFloat();
    }

    /**
     * Whether C2 might vectorize a loop: it is straight code that counts by constants, stores to arrays and looks nothing
     * up.
     */
    private static boolean isSimple(@Nullable CFGLoop<HIRBlock> loop) {
        if (loop == null || loop.getBlocks().size() > 2) {
            return false;
        }
        List<FixedNode> body = fixedNodes(loop.getBlocks());
        LoopBeginNode begin = (LoopBeginNode) loop.getHeader().getBeginNode();
        return body.stream().anyMatch(StoreIndexedNode.class::isInstance)
                && begin.valuePhis().stream().noneMatch(MethodParts::hasVariableStep)
                && body.stream()
                        .noneMatch(node -> node instanceof Invoke
                                || (node instanceof AccessIndexedNode access && isLoaded(access.index(), body)));
    }

    /** Whether a value that the loop tests, or indexes with, grows by something other than a constant. */
    private static boolean hasVariableStep(ValuePhiNode phi) {
        return phi.singleBackValueOrThis() instanceof AddNode next
                && !next.getY().isConstant()
                && phi.usages().stream()
                        .anyMatch(user -> user instanceof LogicNode
                                || (user instanceof AccessIndexedNode access && access.index() == phi));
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
