package dev.weft.lowering.straight;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Total;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What straight-line code does with its totals has no lanes. This makes each total a result of the kernel, and leaves the
 * rest to the scalar code behind it.
 *
 * <pre>
 * return max(a[0], ..., a[7]) - min(a[0], ..., a[7]) > 24 ? 1 : 0    =>    return result0 - result1 > 24 ? 1 : 0
 * </pre>
 */
public final class ScalarTails {
    private static final int FEWEST_TERMS = 4;

    /** Smaller totals stay trees, whose levels share registers with those of other totals. */
    private static final int TERMS_TO_FILL_REGISTERS = 12;

    private final Chains chains;
    private final Positions positions = new Positions();
    /** The nodes that are totals, or that are computed from one. */
    private final Set<Node> afterTotals = new HashSet<>();

    private final List<Result> results = new ArrayList<>();
    private final Map<Node, Node> scalars = new HashMap<>();

    private ScalarTails(Body body) {
        this.chains = new Chains(body);
        for (Node node : chains.nodes()) {
            if (!alikeTerms(node).isEmpty() || node.args().stream().anyMatch(afterTotals::contains)) {
                afterTotals.add(node);
            }
        }
    }

    public static Body run(Body body) {
        if (!body.runsOnce()
                || body.results().isEmpty()
                || !body.results().stream().allMatch(Last.class::isInstance)) {
            return body;
        }
        ScalarTails pass = new ScalarTails(body);
        Map<Node, Node> tails = new HashMap<>();
        for (Node leaf : Nodes.reachable(body.resume())) {
            if (leaf.is(Op.RESULT)) {
                Node term = ((Last) body.results().get((int) leaf.immediate())).term();
                tails.put(leaf, pass.scalar(term).to(Op.SEXT, leaf.type()));
            }
        }
        return pass.results.isEmpty() || Set.copyOf(pass.results).equals(Set.copyOf(body.results()))
                ? body
                : body.withResults(
                        pass.results,
                        body.resume().stream().map(Nodes.replacer(tails)).toList());
    }

    /** The same value, in terms of the kernel's results. */
    private Node scalar(Node node) {
        Node known = node.isInvariant() ? node : scalars.get(node);
        if (known == null) {
            known = afterTotals.contains(node) && isScalar(node) ? split(node) : ask(node);
            scalars.put(node, known);
        }
        return known;
    }

    private Node split(Node node) {
        List<Node> alike = alikeTerms(node);
        if (alike.isEmpty()) {
            return node.withArgs(node.args().stream().map(this::scalar).toList());
        }
        Node total = alike.size() >= TERMS_TO_FILL_REGISTERS
                ? ask(new Total(
                        node.op(),
                        node.constant(Arithmetic.identity(node.op(), node.type())),
                        alike.stream().sorted(positions).toList()))
                : ask(alike.stream().reduce((a, b) -> a.apply(node.op(), b)).orElseThrow());
        return chains.terms(node).stream()
                .filter(term -> !alike.contains(term))
                .map(this::scalar)
                .reduce(total, (a, b) -> a.apply(node.op(), b));
    }

    /** The terms of a total, without an earlier total that it goes on from; or nothing if the node is no total. */
    private List<Node> alikeTerms(Node node) {
        List<Node> own = chains.terms(node).stream()
                .filter(term -> !term.isInvariant() && !term.is(node.op()))
                .toList();
        return own.size() >= FEWEST_TERMS
                        && own.stream().allMatch(term -> term.is(own.getFirst().op()))
                ? own
                : List.of();
    }

    private Node ask(Node node) {
        if (node.type() == Type.BOOL) {
            return ask(node.select(node.graph().int32(1), node.graph().int32(0)))
                    .apply(Op.EQ, 0)
                    .apply(Op.NOT);
        }
        if (node.type().bytes() < Type.I32.bytes()) {
            return ask(node.to(Op.ZEXT, Type.I32)).to(Op.TRUNC, node.type());
        }
        return ask(new Last(node.constant(0), node));
    }

    private Node ask(Result result) {
        if (!results.contains(result)) {
            results.add(result);
        }
        return result.initial().graph().leaf(Op.RESULT, result.type(), results.indexOf(result));
    }

    private static boolean isScalar(Node node) {
        return switch (node.op()) {
            case TRUNC, ZEXT, SEXT -> node.arg(0).type() != Type.I128 && node.type() != Type.I128;
            case ADD, SUB, MUL, DIV, NEG, ABS, MIN, MAX, AND, OR, XOR, NOT, SHL, SHR, USHR, EQ, LT, ULT, SELECT ->
                node.args().stream()
                        .map(Node::type)
                        .allMatch(type -> type == Type.I32 || type == Type.I64 || type == Type.BOOL);
            default -> false;
        };
    }
}
