package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import jdk.graal.compiler.nodes.AbstractBeginNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;

/** How far an execution has unrolled each inner loop, and which guess at its count ends it. */
final class Unrolling {
    /** How many digits of a counter a kernel carries through. A longer carry is left to the original code. */
    private static final int MOST_DIGITS = 4;

    private final Explorer explorer;
    private final Region region;
    private final Choices choices;
    private final Set<HIRBlock> live;
    private final Sizes sizes;
    private final Branches branches;
    private final Map<LoopBeginNode, Integer> rounds = new HashMap<>();

    Unrolling(Explorer explorer, Choices choices, Set<HIRBlock> live, Sizes sizes, Branches branches) {
        this.explorer = explorer;
        this.region = explorer.region();
        this.choices = choices;
        this.live = live;
        this.sizes = sizes;
        this.branches = branches;
    }

    /** Notes that a round begins, and says whether the loop still looks short enough. */
    boolean begin(LoopBeginNode loop, int round, boolean goesByteByByte) {
        rounds.put(loop, round);
        boolean isGuessed = isOfHelper(loop) && (round == 0 || choices.preset.contains(loop) || goesByteByByte);
        double expected = isGuessed ? 0 : profile(loop).orElse(0);
        return Math.max(round, expected - 1) <= explorer.limits().maxTrips();
    }

    /** Whether a side of a branch leaves a loop over a counter's digits, at the last that a kernel carries into. */
    boolean endsLastCarry(AbstractBeginNode side) {
        return side instanceof LoopExitNode exit
                && mayCarry(exit.loopBegin())
                && rounds.getOrDefault(exit.loopBegin(), 0) == MOST_DIGITS - 1;
    }

    /** Whether an unrolled loop ends now, if a side with this condition leaves it at a test of its count. */
    Optional<Boolean> endsAt(Node condition, AbstractBeginNode side) {
        if (!(side instanceof LoopExitNode exit) || !rounds.containsKey(exit.loopBegin())) {
            return Optional.empty();
        }
        LoopBeginNode loop = exit.loopBegin();
        Node test = condition.is(Op.NOT) ? condition.arg(0) : condition;
        if (!test.op().isComparison() || !test.arg(0).type().isInteger()) {
            return Optional.empty();
        }
        Difference gap = new Difference(test.arg(1), test.arg(0));
        if (mayCarry(loop) && test.isInvariant()) {
            // The profile tells how far carries go, and not how far they may.
            sizes.guess(gap);
        }
        if (!explorer.limits().keepsLoops()) {
            sizes.guessWholeBlock(gap);
        }
        boolean countIsField =
                gap.unknowns().stream().anyMatch(unknown -> explorer.hosts().meaning(unknown) instanceof Host.Field);
        List<Integer> likelyTrips = sizes.trips(loop, countIsField)
                .orElseGet(() -> explorer.limits().likelyTrips().apply(profile(loop)));
        Optional<Boolean> byPreset = isOfHelper(loop) && condition.isInvariant()
                ? explorer.hosts().presets().decide(condition)
                : Optional.empty();
        return branches.endsAt(condition, loop, rounds.getOrDefault(loop, 0), likelyTrips, byPreset);
    }

    /** Whether an inner loop can end before its count, as one that increments a counter's digits does. */
    private boolean mayCarry(LoopBeginNode loop) {
        return sizes.hasBlocks()
                && rounds.containsKey(loop)
                && loop.loopExits().stream()
                                .filter(exit -> live.contains(region.cfg().blockFor(exit)))
                                .count()
                        > 1;
    }

    /** Whether an inner loop that has to be unrolled may share its profile with other callers. */
    private boolean isOfHelper(LoopBeginNode loop) {
        return !explorer.limits().keepsLoops() && !Sources.method(loop).equals(explorer.method());
    }

    private OptionalDouble profile(LoopBeginNode loop) {
        return Region.profiledTrips(region.cfg(), loop);
    }
}
