package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/** What sets one version of some code apart. An execution adds to it as it goes, and may have to start over. */
final class Choices {
    /** The value that each invariant condition is assumed to have. */
    final Map<Node, Boolean> conditions = new HashMap<>();

    /** How often each inner loop is assumed to go round. */
    final Map<LoopBeginNode, Integer> trips = new HashMap<>();

    /** The inner loops whose count comes from {@link Presets}, whatever their profile says. */
    final Set<LoopBeginNode> preset = new HashSet<>();

    /** The inner loops that are not unrolled. */
    final Set<LoopBeginNode> kept = new HashSet<>();

    /** The invariants that those trip counts pin to a constant. */
    final Map<Node, Node> constants = new HashMap<>();

    /** Blocks that are left to the original code. */
    final Set<HIRBlock> cut = new HashSet<>();

    /** The fields and elements that are written, and so are kept as values rather than in memory. */
    final Set<Node> cells = new HashSet<>();

    /** Where each position in a scratch array stands at a block's edge. It is a cell, or a phi's CARRIED node. */
    final Map<Node, Node> edge = new LinkedHashMap<>();

    /** The likely number of iterations from edge to edge, or 0. */
    int blockSize;

    /** The share of the profile that these choices cover. */
    double likelihood = 1;

    /** Ends an execution that has learned something that it needed to know earlier. */
    static final class Revised extends RuntimeException {
        private static final long serialVersionUID = 1;

        Revised() {
            super(null, null, false, false);
        }
    }

    boolean assumesMoreOfCellsThan(Choices earlier) {
        return !earlier.cells.containsAll(cells)
                && conditions.keySet().stream()
                        .anyMatch(condition -> !earlier.conditions.containsKey(condition)
                                && Nodes.dependsOn(condition, node -> node.type() != Type.REF && cells.contains(node)));
    }

    Choices copy(double probability) {
        Choices copy = new Choices();
        copy.conditions.putAll(conditions);
        copy.trips.putAll(trips);
        copy.constants.putAll(constants);
        copy.cut.addAll(cut);
        copy.kept.addAll(kept);
        copy.preset.addAll(preset);
        copy.cells.addAll(cells);
        copy.edge.putAll(edge);
        copy.blockSize = blockSize;
        copy.likelihood = likelihood * probability;
        return copy;
    }
}
