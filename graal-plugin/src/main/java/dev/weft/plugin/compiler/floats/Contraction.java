package dev.weft.plugin.compiler.floats;

import dev.weft.lowering.arithmetic.Fusion;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.lift.Host;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.Kinds;
import dev.weft.plugin.compiler.lift.RelaxedNode;
import dev.weft.plugin.compiler.splice.Cursor;
import dev.weft.plugin.compiler.splice.Heap;
import dev.weft.plugin.compiler.splice.ScalarCode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.NegateNode;
import jdk.vm.ci.meta.MetaAccessProvider;

/**
 * The kernels' rule for fusing multiply-adds, applied to a graph's scalar code. Each expression of relaxed arithmetic
 * is lifted with everything else as its leaves.
 */
public final class Contraction {
    private final StructuredGraph graph;
    private final Hosts hosts = new Hosts();
    private final Map<ValueNode, Node> lifted = new HashMap<>();
    private final Map<ValueNode, Node> fused = new LinkedHashMap<>();

    public Contraction(StructuredGraph graph, Target target) {
        this.graph = graph;
        List<ValueNode> roots = graph.getNodes().filter(ValueNode.class).stream()
                .filter(node -> isRelaxed(node) && isUsedByOtherCode(node))
                .toList();
        List<Node> results = Fusion.fuse(roots.stream().map(this::lift).toList(), target);
        for (int i = 0; i < roots.size(); i++) {
            fused.put(roots.get(i), results.get(i));
        }
    }

    /** For each expression that changes, how many multiply-adds it gets. */
    public Map<ValueNode, Integer> sites() {
        Map<ValueNode, Integer> sites = new LinkedHashMap<>();
        fused.forEach((root, result) -> Nodes.reachable(List.of(result)).stream()
                .filter(node -> node.is(Op.FMA))
                .forEach(_ -> sites.merge(root, 1, Integer::sum)));
        return sites;
    }

    /** Leaves no relaxed node in the graph. */
    void apply(MetaAccessProvider meta) {
        ScalarCode code = new ScalarCode(new Cursor(graph.start()), new Heap(hosts, meta, phi -> phi));
        Map<ValueNode, ValueNode> replacements = new LinkedHashMap<>();
        fused.forEach((root, result) -> replacements.put(root, code.value(result)));
        replacements.forEach((root, replacement) -> {
            if (root != replacement) {
                root.replaceAtUsages(replacement);
            }
        });
        // What is left is dead, or seen only by the interpreter after a deoptimization.
        for (RelaxedNode node : graph.getNodes().filter(RelaxedNode.class).snapshot()) {
            node.replaceAndDelete(graph.addOrUniqueWithInputs(node.strict()));
        }
    }

    private static boolean isRelaxed(ValueNode node) {
        return node instanceof RelaxedNode || (node instanceof NegateNode negation && isRelaxed(negation.getValue()));
    }

    private static boolean isUsedByOtherCode(ValueNode node) {
        return node.usages().filter(ValueNode.class).stream().anyMatch(user -> !isRelaxed(user));
    }

    private Node lift(ValueNode value) {
        Node node = lifted.get(value);
        if (node == null) {
            Type type = Kinds.stored(value.getStackKind());
            node = switch (value) {
                case RelaxedNode relaxed -> relaxed.toNode(lift(relaxed.getX()), lift(relaxed.getY()));
                case NegateNode negation
                when isRelaxed(negation) -> lift(negation.getValue()).apply(Op.NEG);
                case ConstantNode constant -> hosts.graph().constant(type, Kinds.bits(constant.asJavaConstant()));
                default -> hosts.node(new Host.Outside(value), type);
            };
            lifted.put(value, node);
        }
        return node;
    }
}
