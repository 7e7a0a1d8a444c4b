package dev.weft.plugin.compiler.floats;

import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import java.util.LinkedHashMap;
import java.util.Map;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.FusedMultiplyAddNode;
import jdk.graal.compiler.nodes.calc.MulNode;

/**
 * Scalar multiply-adds that accumulate onto another multiply. C2 gives them registers at random, so on a core that
 * wants its chains balanced, a loop of them gains from Weft even if nothing is vectorized.
 */
public final class MultiplyAddChains {
    private MultiplyAddChains() {}

    /** Each such multiply-add, with a count of one. */
    public static Map<ValueNode, Integer> sites(StructuredGraph graph, Target target) {
        Map<ValueNode, Integer> sites = new LinkedHashMap<>();
        if (target.cpu().has(Feature.BALANCE_FP_OPS) && graph.hasLoops()) {
            graph.getNodes().filter(FusedMultiplyAddNode.class).stream()
                    .filter(fma -> isMultiply(fma.getZ())
                            || (fma.getZ() instanceof ValuePhiNode phi
                                    && phi.values().stream().anyMatch(MultiplyAddChains::isMultiply)))
                    .forEach(fma -> sites.put(fma, 1));
        }
        return sites;
    }

    private static boolean isMultiply(ValueNode node) {
        return node instanceof MulNode || node instanceof FusedMultiplyAddNode;
    }
}
