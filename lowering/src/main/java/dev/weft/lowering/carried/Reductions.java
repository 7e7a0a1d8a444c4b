package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.branches.Extremes;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds carried values that only accumulate, and takes the accumulator out of what is computed for each element.
 *
 * <pre>
 * if (c) sum += a; sum -= b;    =>    ADD of (c ? a : 0) - b
 * if (x > max) max = x;         =>    MAX of x
 * </pre>
 */
final class Reductions {
    /**
     * A reduction, and what else it takes to replace the carried value.
     *
     * @param finish gives the carried value from the reduction's, once an iteration has run
     * @param conditions must hold for the reduction to be exact
     */
    record Found(Reduction reduction, UnaryOperator<Node> finish, List<Node> conditions) {}

    private final Node value;
    private final List<Node> conditions = new ArrayList<>();
    private final Set<Node> seen = new HashSet<>();
    /** Those of the nodes seen that depend on the carried value. */
    private final Set<Node> chain = new HashSet<>();

    private Reductions(Node value) {
        this.value = value;
    }

    /** Nothing but the value's own update may read it. */
    static Optional<Found> find(Carried carried) {
        Node value = carried.value();
        if (!Ranges.isTracked(value.type())) {
            return findUncut(carried);
        }
        Wrapping wrapping = Wrapping.of(carried.next());
        Optional<Found> plain = wrapping.core().equals(carried.next()) ? findUncut(carried) : Optional.empty();
        return plain.or(() -> wrapping.uncut(carried.next(), Set.of(value))
                .flatMap(next -> findUncut(new Carried(wrapping.widen(value), wrapping.widen(carried.initial()), next)))
                .map(found -> new Found(found.reduction(), wrapping::cut, found.conditions())));
    }

    /** The same, for a value that is never masked or cast. */
    static Optional<Found> findUncut(Carried carried) {
        Reductions reductions = new Reductions(carried.value());
        Node next = Nodes.rewriter(reductions::exposeExtremes).apply(carried.next());
        Op op = reductions.operation(next);
        if (op == null) {
            return Optional.empty();
        }
        if (!reductions.conditions.isEmpty()) {
            reductions.conditions.add(isOrdinary(carried.initial()));
        }
        return reductions
                .term(op, next)
                .map(term ->
                        new Found(new Reduction(op, carried.initial(), term), total -> total, reductions.conditions));
    }

    /** Splits {@code c && x > max ? x : max}, so that the test of the accumulator becomes a maximum of its own. */
    private Node exposeExtremes(Node node) {
        return node.is(Op.SELECT) && isOnChain(node.arg(0)) ? select(node.arg(0), node.arg(1), node.arg(2)) : node;
    }

    private Node select(Node test, Node ifTrue, Node ifFalse) {
        if (test.is(Op.NOT)) {
            return select(test.arg(0), ifFalse, ifTrue);
        }
        if ((test.is(Op.AND) || test.is(Op.OR)) && isOnChain(test.arg(0)) != isOnChain(test.arg(1))) {
            int free = isOnChain(test.arg(0)) ? 1 : 0;
            Node inner = select(test.arg(1 - free), ifTrue, ifFalse);
            return test.is(Op.AND)
                    ? test.arg(free).select(inner, ifFalse)
                    : test.arg(free).select(ifTrue, inner);
        }
        boolean ordersArms = (test.is(Op.LT) || test.is(Op.LE))
                && Set.copyOf(test.args()).equals(Set.copyOf(List.of(ifTrue, ifFalse)));
        if (ifTrue.type().isFloat() && ordersArms) {
            test.args().stream().filter(arg -> !isOnChain(arg)).forEach(arg -> conditions.add(isOrdinary(arg)));
            return ifTrue.apply(ifTrue.equals(test.arg(0)) ? Op.MIN : Op.MAX, ifFalse);
        }
        return Extremes.rewriter().apply(test.select(ifTrue, ifFalse));
    }

    /** Only for NaN and negative zero does a comparison choose otherwise than Math.min and Math.max. */
    private static Node isOrdinary(Node number) {
        Type bits = Type.integer(number.type().bytes());
        Node isNumber = number.apply(Op.EQ, number);
        return number.is(Op.ABS)
                ? isNumber
                : isNumber.apply(
                        Op.AND,
                        number.to(Op.REINTERPRET, bits)
                                .apply(Op.EQ, bits.minValue())
                                .apply(Op.NOT));
    }

    private boolean isOnChain(Node root) {
        for (Node node :
                Nodes.reachable(List.of(root), n -> !n.isInvariant() && n.id() >= value.id() && !seen.contains(n))) {
            seen.add(node);
            if (node.equals(value) || node.args().stream().anyMatch(chain::contains)) {
                chain.add(node);
            }
        }
        return chain.contains(root);
    }

    /** The operation of the first update. */
    private @Nullable Op operation(Node next) {
        for (Node node : Nodes.reachable(List.of(next), this::isOnChain)) {
            if (!node.equals(value) && !node.is(Op.SELECT)) {
                return switch (node.op()) {
                    case ADD, SUB, FMA -> Op.ADD;
                    case NOT -> Op.XOR;
                    case MUL, AND, OR, XOR, MIN, MAX, UMIN, UMAX -> node.op();
                    default -> null;
                };
            }
        }
        return null;
    }

    private Optional<Node> term(Op op, Node next) {
        Node identity = value.constant(Arithmetic.identity(op, value.type()));
        Map<Node, Node> terms = new HashMap<>(Map.of(value, identity));
        for (Node node : Nodes.reachable(List.of(next), this::isOnChain)) {
            if (node.equals(value)) {
                continue;
            }
            if (!continues(op, node)) {
                return Optional.empty();
            }
            List<Node> args = node.args().stream()
                    .map(arg -> terms.getOrDefault(arg, arg))
                    .toList();
            terms.put(
                    node,
                    !node.is(Op.SELECT) && node.args().contains(value) ? firstTerm(node, args) : node.withArgs(args));
        }
        return Optional.ofNullable(terms.get(next));
    }

    /** An update of the carried value itself, without it. */
    private Node firstTerm(Node update, List<Node> args) {
        return switch (update.op()) {
            case SUB -> args.get(1).apply(Op.NEG);
            case FMA -> update.graph().make(Op.MUL, update.type(), args.subList(0, 2), update.immediate());
            case NOT -> update.constant(-1);
            default -> args.get(1 - update.args().indexOf(value));
        };
    }

    private boolean continues(Op op, Node node) {
        List<Boolean> onChain = node.args().stream().map(this::isOnChain).toList();
        if (node.is(Op.SELECT)) {
            return onChain.equals(List.of(false, true, true));
        }
        boolean exact = !node.type().isFloat() || op == Op.MIN || op == Op.MAX;
        if (!exact && (op != Op.ADD || Rounding.of(node) != Rounding.REORDER)) {
            return false;
        }
        return switch (node.op()) {
            case SUB -> op == Op.ADD && onChain.equals(List.of(true, false));
            case FMA -> op == Op.ADD && onChain.equals(List.of(false, false, true));
            case NOT -> op == Op.XOR;
            default -> node.is(op) && onChain.contains(false);
        };
    }
}
