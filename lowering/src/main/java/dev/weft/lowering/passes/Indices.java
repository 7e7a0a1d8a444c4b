package dev.weft.lowering.passes;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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
        loop.stores().forEach(store -> uses.add(store.position()));
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.LOAD)) {
                uses.add(node.arg(1));
            }
        }
        Indices indices = new Indices();
        Map<Node, Node> affine = new HashMap<>();
        for (Node use : new LinkedHashSet<>(uses)) {
            if (Ranges.isTracked(use.type())
                    && isCounting(use)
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

    /** Whether a value varies with ITERATION alone. */
    private static boolean isCounting(Node root) {
        Deque<Node> work = new ArrayDeque<>(List.of(root));
        Set<Node> seen = new HashSet<>();
        while (!work.isEmpty()) {
            Node node = work.pop();
            if (!node.isInvariant() && seen.add(node)) {
                if (node.is(Op.LOAD) || node.is(Op.ENTRY) || node.is(Op.CARRIED)) {
                    return false;
                }
                work.addAll(node.args());
            }
        }
        return true;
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
        long divisor = divisorOf(node);
        if (divisor <= 0 || counter.slope() % divisor != 0) {
            return null;
        }
        Node first = counter.start().toNode().apply(node.op(), node.arg(1));
        boolean remainder = node.is(Op.REM) || node.is(Op.AND);
        return remainder ? first : first.apply(Op.ADD, iteration.apply(Op.MUL, counter.slope() / divisor));
    }

    /** What a node divides by, to keep the quotient or the remainder; or zero. */
    private static long divisorOf(Node node) {
        if (node.args().size() != 2 || !node.arg(1).isConstant()) {
            return 0;
        }
        long constant = node.arg(1).immediate();
        return switch (node.op()) {
            case DIV, UDIV, REM -> constant;
            case SHR, USHR -> 1L << constant;
            case AND -> Range.upTo(constant) + 1;
            default -> 0;
        };
    }
}
