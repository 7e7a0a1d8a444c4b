package dev.weft.targets.shuffle;

import dev.weft.lowering.machine.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Finds the cheapest tree of a target's fixed permutes for a pattern. Of two that cost the same, it takes the one that
 * the target lists first.
 *
 * <pre>
 * a0 b0 a1 b1 ...          zip(a, b)
 * a0 0 0 0 a1 0 0 0 ...    widen(widen(a)), unless the target's general shuffle is cheaper
 * </pre>
 */
public final class Search<I> {
    /** No instruction costs less. */
    private static final double LEAST_COST = 1;

    public sealed interface Tree<I> {
        double cost();

        default Value emit(Function<Pattern, Value> leaf, BiFunction<I, Value[], Value> instruction) {
            return switch (this) {
                case Leaf<I>(Pattern pattern, double _) -> leaf.apply(pattern);
                case Fixed<I>(I fixed, List<Tree<I>> operands, double _) ->
                    instruction.apply(
                            fixed,
                            operands.stream()
                                    .map(operand -> operand.emit(leaf, instruction))
                                    .toArray(Value[]::new));
            };
        }
    }

    /** An input as it is, zeros, or a pattern that is left to the target's general means. */
    private record Leaf<I>(Pattern pattern, double cost) implements Tree<I> {}

    private record Fixed<I>(I instruction, List<Tree<I>> operands, double cost) implements Tree<I> {}

    private final List<Permute<I>> permutes;
    private final double[] costs;
    private final ToDoubleFunction<Pattern> leafCost;

    /** @param leafCost of a pattern without any of these permutes; infinite if the target has no such way */
    public Search(List<Permute<I>> permutes, ToDoubleFunction<Permute<I>> cost, ToDoubleFunction<Pattern> leafCost) {
        this.permutes = permutes;
        this.costs = permutes.stream().mapToDouble(cost).toArray();
        this.leafCost = leafCost;
    }

    /** For a target to which all its permutes are alike, and that says which patterns it can have for nothing. */
    public static <I> Search<I> among(List<Permute<I>> permutes, Predicate<Pattern> isAtHand) {
        return new Search<>(permutes, _ -> LEAST_COST, leaf -> isAtHand.test(leaf) ? 0 : Double.POSITIVE_INFINITY);
    }

    /** At most one permute, if that can do it. */
    public Optional<Tree<I>> single(Pattern pattern) {
        return Optional.of(shallow(pattern)).filter(tree -> Double.isFinite(tree.cost()));
    }

    /** A leaf, or permutes two deep. */
    public Tree<I> cheapest(Pattern pattern) {
        Tree<I> best = shallow(pattern);
        for (int i = 0; i < costs.length; i++) {
            if (costs[i] + LEAST_COST < best.cost()) {
                best = endingIn(i, pattern, best);
            }
        }
        return best;
    }

    private Tree<I> shallow(Pattern pattern) {
        Tree<I> best = new Leaf<>(pattern, leafCost.applyAsDouble(pattern));
        if (pattern.isFree()) {
            return best;
        }
        for (int i = 0; i < costs.length; i++) {
            if (costs[i] < best.cost() && permutes.get(i).gives(pattern)) {
                best = endingIn(i, pattern, best);
            }
        }
        return best;
    }

    /** A tree whose root is a given permute, if there is one that beats the best so far. */
    private Tree<I> endingIn(int index, Pattern pattern, Tree<I> best) {
        Permute<I> permute = permutes.get(index);
        List<Tree<I>> operands = new ArrayList<>();
        double cost = costs[index];
        for (Pattern needed : permute.operandsFor(pattern)) {
            if (!needed.isFree() && cost + LEAST_COST >= best.cost()) {
                return best;
            }
            operands.add(shallow(needed));
            cost += operands.getLast().cost();
        }
        return !operands.isEmpty() && cost < best.cost() ? new Fixed<>(permute.instruction(), operands, cost) : best;
    }
}
