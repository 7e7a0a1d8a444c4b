package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes more positions and guards affine. Widening, halving or dividing a counter is affine only while the counter
 * does not wrap, so this adds a guard that it is not negative.
 *
 * <pre>
 * address + (long) (p + 4*ITERATION)    =>    address + (long) p + 4 * (long) ITERATION
 * (i + 3*ITERATION) / 3                 =>    i / 3 + ITERATION
 * </pre>
 */
public final class Indices {
    private final Set<Node> nonNegative = new LinkedHashSet<>();
    /** The first counter that was widened, of those that differ by a constant. The others are measured from it. */
    private final Map<Linear, Linear> anchors = new HashMap<>();

    private Indices() {}

    public static Loop run(Loop loop) {
        List<Node> uses = new ArrayList<>();
        for (Loop.Guard guard : loop.guards()) {
            Logic.atoms(List.of(guard.condition())).forEach(atom -> uses.addAll(atom.args()));
        }
        uses.addAll(Counters.positions(loop));
        Set<Node> counting = Counters.among(uses);
        Indices indices = new Indices();
        Map<Node, Node> affine = new HashMap<>();
        for (Node use : new LinkedHashSet<>(uses)) {
            if (Ranges.isTracked(use.type())
                    && counting.contains(use)
                    && !Linear.of(use).isAffine()) {
                indices.straighten(use).ifPresent(straight -> affine.put(use, straight));
            }
        }
        Loop rewritten = loop.map(Nodes.replacer(affine));
        List<Loop.Guard> guards = new ArrayList<>(rewritten.guards());
        for (Node counter : indices.nonNegative) {
            guards.add(Loop.Guard.check(
                    counter.apply(Op.LT, 0).apply(Op.NOT), loop.origin().line()));
        }
        return rewritten.withGuards(guards);
    }

    private Optional<Node> straighten(Node use) {
        Set<Node> assumed = new LinkedHashSet<>();
        Node straight = Nodes.rewriter(node -> rewrite(node, assumed)).apply(use);
        if (!Linear.of(straight).isAffine()) {
            return Optional.empty();
        }
        nonNegative.addAll(assumed);
        return Optional.of(straight);
    }

    private Node rewrite(Node node, Set<Node> assumed) {
        if (node.isInvariant()
                || node.args().isEmpty()
                || (node.is(Op.ZEXT) && node.arg(0).is(Op.ITERATION))) {
            return node;
        }
        Node counter = node.arg(0);
        if (counter.type() != Type.I32 && counter.type() != Type.I64) {
            return node;
        }
        Linear form = Linear.of(counter);
        Node straight = form.isAffine() ? affineForm(node, form) : null;
        if (straight == null) {
            return node;
        }
        assumed.add(counter);
        return straight;
    }

    private @Nullable Node affineForm(Node node, Linear counter) {
        Node iteration = Linear.iteration(node.graph(), node.type().bytes() > 4 ? Type.I64 : Type.I32);
        if ((node.is(Op.SEXT) || node.is(Op.ZEXT)) && node.type() == Type.I64) {
            Linear anchor = anchors.computeIfAbsent(counter.withConstant(0), _ -> counter);
            long distance = counter.minus(anchor).constant();
            Node start = anchor.start().toNode().to(Op.SEXT, Type.I64);
            nonNegative.add(anchor.toNode());
            return start.apply(Op.ADD, iteration.apply(Op.MUL, counter.slope())).apply(Op.ADD, distance);
        }
        long divisor = Counters.divisorOf(node);
        if (divisor <= 0 || counter.slope() % divisor != 0) {
            return null;
        }
        Node first = counter.start().toNode().apply(node.op(), node.arg(1));
        return Counters.isRemainder(node)
                ? first
                : first.apply(Op.ADD, iteration.apply(Op.MUL, counter.slope() / divisor));
    }
}
