package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/** Decides which sides of a branch an execution follows, and adds the guards that make that right. */
final class Branches {
    /** The profile gives only a mean trip count, so the other counts rank far below it. */
    private static final double OTHER_TRIP_COUNT = 0.05;

    enum Follow {
        TRUE,
        FALSE,
        BOTH;

        static Follow only(boolean side) {
            return side ? TRUE : FALSE;
        }
    }

    private final Limits limits;
    private final Guards guards;
    private final Choices choices;
    private final Consumer<Choices> alternatives;

    Branches(Guards guards, Choices choices, Consumer<Choices> alternatives, Limits limits) {
        this.limits = limits;
        this.guards = guards;
        this.choices = choices;
        this.alternatives = alternatives;
    }

    Follow require(Guard.Kind kind, Node condition, boolean side) {
        guards.add(kind, Operations.negateIf(!side, condition));
        return Follow.only(side);
    }

    /** Follows one side of an invariant branch, and leaves the other to another version. */
    Follow assume(Node condition, double probability) {
        if (condition.is(Op.NOT)) {
            return Follow.only(assume(condition.arg(0), 1 - probability) == Follow.FALSE);
        }
        Boolean side = choices.conditions.get(condition);
        if (side == null) {
            side = probability >= 0.5;
            double other = Math.min(probability, 1 - probability);
            if (other >= limits.rarestSide()) {
                Choices alternative = choices.copy(other);
                alternative.conditions.put(condition, !side);
                alternatives.accept(alternative);
            }
            choices.conditions.put(condition, side);
            choices.likelihood *= 1 - other;
        }
        return require(Guard.Kind.ASSUMPTION, condition, side);
    }

    /** Asks for a version that follows the side of an invariant branch that was cut, with all that lies behind it. */
    void offerUncut(Node condition, boolean side, double probability, Predicate<HIRBlock> isBehind) {
        boolean isNegated = condition.is(Op.NOT);
        Node test = isNegated ? condition.arg(0) : condition;
        if (probability >= limits.rarestSide() && choices.conditions.putIfAbsent(test, side == isNegated) == null) {
            Choices alternative = choices.copy(probability);
            alternative.conditions.put(test, side != isNegated);
            alternative.cut.removeIf(isBehind);
            alternatives.accept(alternative);
        }
    }

    /**
     * Whether an inner loop ends at a test that counts its trips, or nothing if the test is of another kind.
     *
     * @param round how often the loop has gone round so far
     * @param likelyTrips the counts to specialize for, should the count be known only at run time
     * @param byPreset whether it would end here if the fields were as {@link Presets} has them, which goes first
     */
    Optional<Boolean> endsAt(
            Node exits, LoopBeginNode loop, int round, List<Integer> likelyTrips, Optional<Boolean> byPreset) {
        boolean exitsIfTrue = !exits.is(Op.NOT);
        Node test = exitsIfTrue ? exits : exits.arg(0);
        boolean counts = test.is(Op.LT) || (test.is(Op.EQ) && exitsIfTrue) || (test.is(Op.ULT) && test.isInvariant());
        if (!counts || !test.arg(0).type().isInteger()) {
            return Optional.empty();
        }
        Difference gap = new Difference(test.arg(1), test.arg(0));
        if (gap.isConstant() && !test.is(Op.ULT)) {
            return Optional.of(compareByGap(test, gap.constant()) == exitsIfTrue);
        }
        if (!gap.isInvariant()) {
            if (limits.keepsLoops()) {
                throw cannotUnroll(loop);
            }
            return Optional.empty();
        }
        boolean ends = (byPreset.isEmpty() || choices.trips.containsKey(loop))
                ? round >= chooseTrips(loop, likelyTrips)
                : followPreset(loop, round, byPreset.get(), likelyTrips);
        if (ends) {
            gap.solveFor(exitsIfTrue && !test.is(Op.EQ) ? 1 : 0).ifPresent(this::pin);
        }
        guards.add(exits.isInvariant() ? Guard.Kind.ASSUMPTION : Guard.Kind.CHECK, Operations.negateIf(!ends, exits));
        return Optional.of(ends);
    }

    /** What ends the execution then. The next one keeps the loop, if it may. */
    RuntimeException cannotUnroll(LoopBeginNode loop) {
        return limits.keepsLoops() && choices.kept.add(loop) ? new Choices.Revised() : Unliftable.longInnerLoop();
    }

    /** {@code x < x + gap} depends on the gap alone, unless the sum overflows. */
    private boolean compareByGap(Node test, long gap) {
        if (test.is(Op.EQ)) {
            return gap == 0;
        }
        Node x = test.arg(0);
        if (gap > 0) {
            guards.check(x.apply(Op.LT, x.type().maxValue() - gap + 1));
        } else if (gap < 0) {
            guards.check(x.apply(Op.LT, x.type().minValue() - gap).apply(Op.NOT));
        }
        return gap > 0;
    }

    /** The count is often a stride too, so the whole execution should see it as a constant. */
    private void pin(Map.Entry<Node, Node> solution) {
        if (choices.constants.putIfAbsent(solution.getKey(), solution.getValue()) == null) {
            throw new Choices.Revised();
        }
    }

    private boolean followPreset(LoopBeginNode loop, int round, boolean ends, List<Integer> likelyTrips) {
        choices.preset.add(loop);
        if (ends) {
            int unused = chooseTrips(
                    loop,
                    Stream.concat(Stream.of(round), likelyTrips.stream().limit(1))
                            .distinct()
                            .toList());
        }
        return ends;
    }

    private int chooseTrips(LoopBeginNode loop, List<Integer> likelyTrips) {
        Integer chosen = choices.trips.get(loop);
        if (chosen != null && chosen != Limits.KEPT) {
            return chosen;
        }
        if (chosen != null || likelyTrips.isEmpty()) {
            throw cannotUnroll(loop);
        }
        for (int rank = 1; rank < likelyTrips.size(); rank++) {
            Choices alternative = choices.copy(OTHER_TRIP_COUNT / rank);
            alternative.trips.put(loop, likelyTrips.get(rank));
            alternatives.accept(alternative);
        }
        choices.trips.put(loop, likelyTrips.getFirst());
        return chooseTrips(loop, likelyTrips);
    }
}
