package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** What a kernel hands back, and what the scalar code behind it makes of that. */
final class Handover {
    private final Graph graph;
    private final List<Result> results = new ArrayList<>();
    private final List<Node> conditions = new ArrayList<>();
    private final Map<Node, Node> resumed = new HashMap<>();

    Handover(Graph graph) {
        this.graph = graph;
    }

    List<Result> results() {
        return results;
    }

    List<Node> conditions() {
        return conditions;
    }

    Node done() {
        return graph.leaf(Op.DONE, Type.I32, 0);
    }

    /** Asks the kernel for a result, and gives the node that stands for it afterwards. */
    Node ask(Result result) {
        if (!results.contains(result)) {
            results.add(result);
        }
        Type type = result.type();
        boolean narrow = type.isInteger() && type.bytes() < Type.I32.bytes();
        Node handedBack = graph.leaf(Op.RESULT, narrow ? Type.I32 : type, results.indexOf(result));
        return narrow ? handedBack.to(Op.TRUNC, type) : handedBack;
    }

    /** The results are exact only if this holds in every iteration. */
    void require(Node condition) {
        conditions.add(condition);
    }

    void resume(Carried carried, Node value) {
        resumed.put(carried.value(), value);
    }

    /** The same for a value that is right only once an iteration has run. */
    void resumeIfAnyDone(Carried carried, Node value) {
        resume(carried, done().apply(Op.EQ, 0).select(carried.initial(), value));
    }

    /** The same for a result that has yet to be cut down. */
    void resumeFrom(Carried carried, Result result, UnaryOperator<Node> cut) {
        Node total = ask(result);
        Node value = cut.apply(total);
        if (value.equals(total)) {
            resume(carried, total);
        } else {
            resumeIfAnyDone(carried, value);
        }
    }

    boolean has(Carried carried) {
        return resumed.containsKey(carried.value());
    }

    Node valueOf(Node carried) {
        return Objects.requireNonNull(resumed.get(carried));
    }
}
