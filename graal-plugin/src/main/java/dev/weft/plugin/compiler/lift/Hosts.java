package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the HOST nodes of one IR graph, and remembers what each stands for, and how its branches went. */
public final class Hosts {
    private final Graph graph = new Graph();
    private final Presets presets = new Presets(this);
    private final List<Host> hosts = new ArrayList<>();
    private final Map<Host, Integer> handles = new HashMap<>();
    private final Map<Node, Double> probabilities = new HashMap<>();

    Presets presets() {
        return presets;
    }

    public Graph graph() {
        return graph;
    }

    public Node node(Host host, Type type, Node... args) {
        Integer handle = handles.get(host);
        if (handle == null) {
            handle = hosts.size();
            hosts.add(host);
            handles.put(host, handle);
        }
        return graph.make(Op.HOST, type, List.of(args), handle);
    }

    Node length(Node array) {
        return meaning(array) instanceof Host.Fresh fresh
                ? graph.int32(fresh.length())
                : graph.make(Op.LENGTH, Type.I32, array);
    }

    boolean isFresh(Node node) {
        return meaning(node) instanceof Host.Fresh;
    }

    /** Of several branches on one condition, the first counts. */
    void noteBranch(Node condition, double probability) {
        if (condition.is(Op.NOT)) {
            noteBranch(condition.arg(0), 1 - probability);
        } else {
            probabilities.putIfAbsent(condition, probability);
        }
    }

    /** Keeps the profile of an inner loop's branches when its nodes get their final form. */
    void renameBranches(UnaryOperator<Node> rename) {
        List<Node> conditions = probabilities.keySet().stream()
                .sorted(Comparator.comparingInt(Node::id))
                .toList();
        conditions.forEach(
                condition -> noteBranch(rename.apply(condition), probabilities.getOrDefault(condition, 0.5)));
    }

    OptionalDouble probability(Node condition) {
        Double probability = probabilities.get(condition);
        return probability == null ? OptionalDouble.empty() : OptionalDouble.of(probability);
    }

    /** The meaning of a HOST node, or null for any other node. */
    public @Nullable Host meaning(Node node) {
        return node.is(Op.HOST) ? hosts.get((int) node.immediate()) : null;
    }
}
