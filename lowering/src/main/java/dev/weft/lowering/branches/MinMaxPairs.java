package dev.weft.lowering.branches;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Parts a minimum and a maximum that are kept with an {@code else} between them, so that each is a reduction of its own.
 * While {@code min <= max}, no element can pass both tests, and the updates keep that order.
 *
 * <pre>
 * if (x &lt; min) min = x; else if (x > max) max = x;    =>    if (x &lt; min) min = x;  if (x > max) max = x;
 * </pre>
 */
public final class MinMaxPairs {
    private MinMaxPairs() {}

    /** A call that starts out of order needs the scalar loop. */
    public static Loop run(Loop loop, Target target) {
        return target.finishesEveryTrip() ? loop : partAll(loop);
    }

    private static Loop partAll(Loop loop) {
        for (Carried second : loop.carried()) {
            List<Node> tests = Nodes.reachable(List.of(second.next()), node -> !node.isInvariant()).stream()
                    .filter(MinMaxPairs::isOrder)
                    .toList();
            for (Carried first : loop.carried()) {
                for (Node test : tests) {
                    Optional<Loop> parted = test.args().contains(first.value()) && !first.equals(second)
                            ? part(loop, first, second, test)
                            : Optional.empty();
                    if (parted.isPresent()) {
                        return partAll(parted.get());
                    }
                }
            }
        }
        return loop;
    }

    private static boolean isOrder(Node test) {
        return test.is(Op.LT) || test.is(Op.ULT);
    }

    /** The test compares an element with {@code first}, and is part of how {@code second} is updated. */
    private static Optional<Loop> part(Loop loop, Carried first, Carried second, Node test) {
        boolean firstIsMinimum = test.arg(1).equals(first.value());
        Node element = test.arg(firstIsMinimum ? 0 : 1);
        if (element.type() != second.value().type() || Nodes.dependsOn(element, node -> node.is(Op.CARRIED))) {
            return Optional.empty();
        }
        Node alone = extreme(second.value(), test.op(), element, !firstIsMinimum);
        Node plain = extreme(first.value(), test.op(), element, firstIsMinimum);
        boolean firstIsPlain = first.next().equals(plain)
                || (given(test, true, first.next()).equals(element)
                        && given(test, false, first.next()).equals(first.value()));
        if (!firstIsPlain
                || !given(test, true, second.next()).equals(second.value())
                || !given(test, false, second.next()).equals(alone)) {
            return Optional.empty();
        }
        List<Carried> carried = new ArrayList<>(loop.carried());
        carried.set(carried.indexOf(first), withNext(first, plain));
        carried.set(carried.indexOf(second), withNext(second, alone));
        Node low = (firstIsMinimum ? first : second).initial();
        Node high = (firstIsMinimum ? second : first).initial();
        Node inOrder = low.type().isFloat()
                ? low.apply(Op.LE, high)
                : high.apply(test.op(), low).apply(Op.NOT);
        List<Guard> guards = new ArrayList<>(loop.guards());
        guards.add(Guard.assumption(inOrder, loop.origin().line()));
        return Optional.of(loop.withCarried(carried).withGuards(guards));
    }

    private static Carried withNext(Carried carried, Node next) {
        return new Carried(carried.value(), carried.initial(), next);
    }

    private static Node extreme(Node value, Op less, Node element, boolean isMinimum) {
        Node passes = isMinimum ? element.apply(less, value) : value.apply(less, element);
        return Extremes.rewriter().apply(passes.select(element, value));
    }

    private static Node given(Node test, boolean outcome, Node node) {
        return Extremes.rewriter()
                .apply(Nodes.replacer(Map.of(test, test.graph().bool(outcome))).apply(node));
    }
}
