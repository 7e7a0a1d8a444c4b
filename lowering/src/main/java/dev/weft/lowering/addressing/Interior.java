package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Leaves the borders of a range to the original loop. A test of the counters that steers an index, a cursor or an inner
 * loop's count becomes a guard that it goes as it does far from both ends.
 *
 * <pre>
 * in[min(max(i + k, 0), n - 1)]    =&gt;    in[i + k]    if 0 &lt;= i + k &lt;= n - 1
 * if (i &lt; n - 1) p++;              =&gt;    p++;         if i &lt; n - 1
 * </pre>
 *
 * Any choice of side is right. A wrong one only keeps the kernel from running.
 */
public final class Interior {
    /** A branch that is more even than this marks no border. */
    private static final double USUAL = 0.7;

    /** A constant up to this is more likely a filter's radius than an image's size. */
    private static final int SMALL = 32;

    private final Loop loop;
    private final UnaryOperator<Node> inIteration;
    private final Set<Node> counters;

    /** The variables that say where the loop's range ends. */
    private final Set<Node> extents = new HashSet<>();

    private final Map<Node, Node> resolved = new HashMap<>();
    private final List<Guard> guards = new ArrayList<>();

    private Interior(Loop loop) {
        Map<Node, Node> formulas = Inductions.formulas(loop);
        this.loop = loop;
        this.inIteration = Nodes.replacer(formulas);
        this.counters = formulas.keySet();
        for (Guard guard : loop.guards()) {
            if (guard.kind() == Guard.Kind.EXIT) {
                Logic.atoms(List.of(guard.condition()))
                        .forEach(test -> test.args().forEach(side -> extents.addAll(unknowns(side))));
            }
        }
    }

    public static Loop run(Loop loop, Target target) {
        return target.finishesEveryTrip() || loop.origin().runsOnce() ? loop : new Interior(loop).run();
    }

    private Loop run() {
        steering().forEach(this::resolve);
        List<Node> masks = loop.guards().stream()
                .filter(guard -> guard.kind() == Guard.Kind.CHECK)
                .map(Guard::mask)
                .toList();
        for (Node test : Logic.atoms(masks)) {
            if (!resolved.containsKey(test) && isAffine(current(test))) {
                profiledSide(test).ifPresent(side -> decide(test, side));
            }
        }
        if (loop.guards().stream().anyMatch(this::straddlesBorder)) {
            guards.add(Guard.check(loop.graph().bool(false), loop.origin().line()));
        }
        if (guards.isEmpty()) {
            return loop;
        }
        Loop interior = loop.map(Nodes.replacer(resolved));
        List<Guard> reached = interior.guards().stream()
                .filter(guard ->
                        !guard.mask().isConstant(0) || guard.condition().isInvariant())
                .toList();
        return interior.withGuards(
                Stream.concat(reached.stream(), guards.stream()).toList());
    }

    /** Whether an index is often out of bounds, and a branch keeps it from being used: the loop is itself a border. */
    private boolean straddlesBorder(Guard guard) {
        Node bounds = guard.condition();
        if (!bounds.is(Op.ULT) || !bounds.arg(1).is(Op.LENGTH)) {
            return false;
        }
        Node index = bounds.arg(0);
        return Logic.atoms(List.of(guard.mask())).stream()
                .filter(test -> test.equals(index.apply(Op.LT, 0)) || test.equals(index.apply(Op.LT, bounds.arg(1))))
                .anyMatch(test -> isAffine(test)
                        && loop.origin().probability(test).isPresent()
                        && profiledSide(test).isEmpty());
    }

    /** What positions and counts are computed from, short of memory, with arguments before their users. */
    private List<Node> steering() {
        List<Node> roots = new ArrayList<>(Counters.positions(loop));
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.ROUND) || (node.is(Op.HOST) && node.type() == Type.REF)) {
                roots.addAll(node.args());
            }
        }
        Predicate<Node> computes = node -> !node.isInvariant() && !node.is(Op.LOAD);
        List<Node> used = Nodes.reachable(roots, computes);
        loop.carried().stream().filter(each -> used.contains(each.value())).forEach(each -> roots.add(each.next()));
        return Nodes.reachable(roots, computes);
    }

    private void resolve(Node node) {
        if (node.type() != Type.I32) {
            return;
        }
        switch (node.op()) {
            case SELECT -> {
                for (Node test : Logic.atoms(List.of(node.arg(0)))) {
                    if (!resolved.containsKey(test) && marksBorder(current(test))) {
                        likelySide(test).ifPresent(side -> decide(test, side));
                    }
                }
            }
            case MIN, MAX -> resolveExtreme(node, current(node.arg(0)), current(node.arg(1)));
            case ABS -> {
                Node x = current(node.arg(0));
                choose(node, x, x.apply(Op.LT, 0).apply(Op.NOT));
            }
            case REM -> resolveRemainder(node, current(node.arg(0)), node.arg(1));
            default -> {}
        }
    }

    private void resolveExtreme(Node extreme, Node a, Node b) {
        Node moving = follows(a) ? a : b;
        Node fixed = follows(a) ? b : a;
        boolean isMin = extreme.is(Op.MIN);
        if (follows(fixed) || (isMin && isIndex(moving) && isSmall(fixed))) {
            return;
        }
        boolean isBelow = isIndex(moving) ? isMin : !reachesEnd(moving);
        Node crosses = isBelow ? fixed.apply(Op.LT, moving) : moving.apply(Op.LT, fixed);
        choose(extreme, isBelow == isMin ? moving : fixed, crosses.apply(Op.NOT));
    }

    /** An index that wraps at the range's own end, and not one that cycles through a key. */
    private void resolveRemainder(Node remainder, Node index, Node size) {
        if (size.isInvariant() && reachesEnd(size)) {
            boolean isShifted = Linear.of(size).terms().keySet().stream()
                    .allMatch(term -> Linear.of(index).factorOf(term) > 0);
            Node inside = isShifted ? Linear.of(index).minus(Linear.of(size)).toNode() : index;
            if (choose(remainder, inside, inside.apply(Op.ULT, size))) {
                guards.add(
                        Guard.check(size.apply(Op.ULT, 1 << 30), loop.origin().line()));
            }
        }
    }

    private boolean choose(Node node, Node value, Node condition) {
        boolean isBorder = marksBorder(condition.is(Op.NOT) ? condition.arg(0) : condition);
        if (isBorder) {
            resolved.put(node, value);
            require(condition);
        }
        return isBorder;
    }

    private void decide(Node test, boolean side) {
        Node now = current(test);
        // Over all the rounds of an inner loop, only a range can be checked at its ends.
        if (now.loops() == 0 || now.is(Op.LT) || (now.is(Op.ULT) && side)) {
            resolved.put(test, test.graph().bool(side));
            require(side ? now : now.apply(Op.NOT));
        }
    }

    /** The kernel must be tried again if the condition may come to hold later. */
    private void require(Node condition) {
        Node test = condition.is(Op.NOT) ? condition.arg(0) : condition;
        long slope = slope(test.arg(0)) - slope(test.arg(1));
        boolean onlyEnds = slope == 0 || (test.is(Op.LT) && (slope > 0) == test.equals(condition));
        int line = loop.origin().line();
        guards.add(onlyEnds ? Guard.check(condition, line) : Guard.detour(condition, line));
    }

    private Optional<Boolean> profiledSide(Node test) {
        double probability = loop.origin().probability(test).orElse(0.5);
        return Math.max(probability, 1 - probability) < USUAL ? Optional.empty() : Optional.of(probability > 0.5);
    }

    /** Without a profile: an index lies above any small constant, and below any other bound. */
    private Optional<Boolean> likelySide(Node test) {
        if (loop.origin().probability(test).isPresent()) {
            return profiledSide(test);
        }
        Node now = current(test);
        if (!now.is(Op.LT)) {
            return Optional.of(now.is(Op.ULT) && follows(now.arg(0)));
        }
        boolean leftMoves = follows(now.arg(0));
        Node moving = now.arg(leftMoves ? 0 : 1);
        boolean isBelow = isIndex(moving) ? !isSmall(now.arg(leftMoves ? 1 : 0)) : !reachesEnd(moving);
        return Optional.of(isBelow == leftMoves);
    }

    private boolean marksBorder(Node test) {
        return isAffine(test) && slope(test.arg(0)) != slope(test.arg(1));
    }

    /** Whether it compares two sums of counters and invariants. */
    private boolean isAffine(Node test) {
        return test.op().isComparison()
                && !test.isInvariant()
                && test.arg(0).type() == Type.I32
                && test.args().stream()
                        .flatMap(side -> Linear.of(inIteration.apply(side)).terms().keySet().stream())
                        .allMatch(term -> term.isInvariant() || term.is(Op.ITERATION) || term.is(Op.ROUND));
    }

    private long slope(Node node) {
        return Linear.of(inIteration.apply(node)).slope();
    }

    private boolean follows(Node node) {
        return slope(node) != 0;
    }

    /** Whether it grows with the source's counter, unlike the distance from that to a border. */
    private boolean isIndex(Node node) {
        Linear form = Linear.of(node);
        return counters.stream().mapToLong(form::factorOf).sum() >= 0;
    }

    private boolean reachesEnd(Node node) {
        return !Collections.disjoint(unknowns(node), extents);
    }

    private static Set<Node> unknowns(Node node) {
        Set<Node> unknowns = new HashSet<>();
        if (node.type() == Type.I32) {
            Linear.of(node).terms().forEach((term, factor) -> {
                if (term.isInvariant() && factor > 0) {
                    unknowns.add(term);
                }
            });
        }
        return unknowns;
    }

    private static boolean isSmall(Node bound) {
        return bound.isConstant() && bound.immediate() <= SMALL;
    }

    private Node current(Node node) {
        return Nodes.replacer(resolved).apply(node);
    }
}
