package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.AbstractEndNode;
import jdk.graal.compiler.nodes.AbstractMergeNode;
import jdk.graal.compiler.nodes.ControlSplitNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopEndNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.ReturnNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/**
 * The code to execute: every path from one block to some goals.
 *
 * @param goals the nodes at which execution is complete, each with the values that it delivers
 * @param inputs the values of the entry block's phis
 * @param repeats whether the region is an iteration, so that what it writes is there when it starts again
 */
public record Region(
        ControlFlowGraph cfg,
        HIRBlock entry,
        Map<FixedNode, List<ValueNode>> goals,
        List<Node> inputs,
        boolean repeats) {
    /** Graal gives code that has never run a frequency well below this, and code that has run at all a higher one. */
    public static final double NEVER = 1e-6;

    /** With a greater share of the iterations on a path that it lacks, a kernel hardly gets going. */
    private static final double MOST_DETOURS = 1.0 / 12;

    /** A method from its start to its returns, which deliver the result if there is one. */
    public static Region method(ControlFlowGraph cfg) {
        return toReturn(cfg, cfg.getStartBlock(), List.of());
    }

    /** From a block to the method's returns, without coming back to that block. */
    public static Region toReturn(ControlFlowGraph cfg, HIRBlock entry, List<Node> inputs) {
        Map<FixedNode, List<ValueNode>> goals = new LinkedHashMap<>();
        for (ReturnNode exit : cfg.graph.getNodes(ReturnNode.TYPE)) {
            goals.put(exit, Stream.ofNullable(exit.result()).toList());
        }
        return new Region(cfg, entry, goals, inputs, false);
    }

    /** One iteration, which delivers the next values of the loop's phis. */
    static Region iteration(ControlFlowGraph cfg, LoopBeginNode loop, List<Node> inputs) {
        Map<FixedNode, List<ValueNode>> goals = new LinkedHashMap<>();
        for (LoopEndNode end : loop.loopEnds()) {
            goals.put(end, phiInputs(end));
        }
        return new Region(cfg, cfg.blockFor(loop), goals, inputs, true);
    }

    public static ControlFlowGraph controlFlow(StructuredGraph graph) {
        return ControlFlowGraph.newBuilder(graph)
                .connectBlocks(true)
                .computeLoops(true)
                .computeDominators(true)
                .computeFrequency(true)
                .build();
    }

    /** A whole run of a loop, from a block that only leads into it to one of its exits, which delivers its proxies. */
    public static Region run(ControlFlowGraph cfg, LoopExitNode exit) {
        List<ValueNode> results = List.copyOf(exit.proxies().snapshot());
        return new Region(cfg, cfg.blockFor(exit.loopBegin().forwardEnd()), Map.of(exit, results), List.of(), false);
    }

    /** Whether it is a whole method or a whole run, so that nothing in it varies from one iteration to the next. */
    boolean isStraightLine() {
        return goals.keySet().stream()
                .allMatch(goal ->
                        goal instanceof LoopExitNode || (goal instanceof ReturnNode && entry == cfg.getStartBlock()));
    }

    static List<ValueNode> phiInputs(AbstractEndNode end) {
        return end.merge().valuePhis().stream().map(phi -> phi.valueAt(end)).toList();
    }

    /** The mean number of times that a loop goes round, if its usual exit has a profile. */
    public static OptionalDouble profiledTrips(ControlFlowGraph cfg, LoopBeginNode loop) {
        boolean isProfiled = loop.loopExits().stream()
                .max(Comparator.comparingDouble(exit -> cfg.blockFor(exit).getRelativeFrequency()))
                .map(Region::hasProfile)
                .orElse(false);
        return isProfiled ? OptionalDouble.of(Math.max(0, cfg.localLoopFrequency(loop) - 1)) : OptionalDouble.empty();
    }

    /** Of the last branch before a node. Graal's own test is content with any earlier one. */
    private static boolean hasProfile(FixedNode node) {
        return switch (node) {
            case ControlSplitNode branch ->
                branch.getProfileData().getProfileSource().isProfiled();
            case AbstractMergeNode merge -> merge.forwardEnds().stream().anyMatch(Region::hasProfile);
            default -> node.predecessor() instanceof FixedNode earlier && hasProfile(earlier);
        };
    }

    public static boolean hasColdPaths(ControlFlowGraph cfg, LoopBeginNode loop) {
        return !iteration(cfg, loop, List.of()).coldBlocks().isEmpty();
    }

    /** Leaving an inner loop is never cold, however long that loop is. */
    List<HIRBlock> coldBlocks() {
        return liveBlocks(Set.of()).stream()
                .filter(block -> isCold(block) && !(block.getBeginNode() instanceof LoopExitNode))
                .toList();
    }

    /** The blocks from which a goal can be reached without entering any of {@code cut}. */
    public Set<HIRBlock> liveBlocks(Set<HIRBlock> cut) {
        Set<HIRBlock> live = new HashSet<>();
        Deque<HIRBlock> work = new ArrayDeque<>();
        goals.keySet().forEach(goal -> work.add(cfg.blockFor(goal)));
        while (!work.isEmpty()) {
            HIRBlock block = work.pop();
            if (entry.dominates(block) && !cut.contains(block) && live.add(block) && block != entry) {
                for (int i = 0; i < block.getPredecessorCount(); i++) {
                    work.add(block.getPredecessorAt(i));
                }
            }
        }
        return live;
    }

    /**
     * Whether a block is the side of a branch that the profile shows few iterations to take, or that most runs of the
     * region, with all their iterations, never take.
     */
    boolean isCold(HIRBlock block) {
        if (block == entry || !(block.getBeginNode().predecessor() instanceof ControlSplitNode branch)) {
            return false;
        }
        return (repeats && hasProfile(branch))
                ? share(block) < MOST_DETOURS
                : block.getRelativeFrequency() < runs() / 2 && share(block) < 0.05;
    }

    /** Whether a cold block is so by its own branch, and not by those before it. */
    static boolean isRareSide(HIRBlock block) {
        return block.getRelativeFrequency()
                < MOST_DETOURS * block.getDominator().getRelativeFrequency();
    }

    /** How often a block runs each time that the region does. */
    double share(HIRBlock block) {
        return block.getRelativeFrequency() / entry.getRelativeFrequency();
    }

    private double runs() {
        return (repeats ? entry.getDominator() : entry).getRelativeFrequency();
    }
}
