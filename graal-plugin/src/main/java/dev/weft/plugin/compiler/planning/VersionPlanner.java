package dev.weft.plugin.compiler.planning;

import dev.weft.intrinsics.Intrinsics;
import dev.weft.intrinsics.aes.AesRecognition;
import dev.weft.intrinsics.aes.KeySizes;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.pipeline.Pipeline;
import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.compiler.block.RoundLoops;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import dev.weft.plugin.compiler.lift.Limits;
import dev.weft.plugin.compiler.splice.LoopSplicer.Alternative;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;

/** Takes those versions of a lifted loop through the pipeline that are worth the time, and keeps the plans that gain. */
final class VersionPlanner {
    /** A cipher's version takes up to a second. One that is less likely than this is left out, but for AES's usual keys. */
    private static final double RAREST_CIPHER = 0.005;

    private final ControlFlowGraph cfg;
    private final Compilation compilation;
    private final Pipeline pipeline;

    VersionPlanner(ControlFlowGraph cfg, Compilation compilation) {
        this.cfg = cfg;
        this.compilation = compilation;
        this.pipeline = Intrinsics.pipeline().with(compilation.settings().switches());
    }

    Outcome<PlannedLoop> plan(LiftedLoop lifted) {
        List<Outcome<PlannedLoop>> refusals = new ArrayList<>();
        double coverage = 0;
        boolean hasRounds = RoundLoops.isIn(cfg.blockFor(lifted.begin()).getLoop());
        SizeBudget budget = new SizeBudget(!hasRounds);
        // Versions with the same branches differ in their counts of rounds, which are guesses at AES's key sizes.
        Set<Map<Node, Boolean>> otherCiphers = new HashSet<>();
        for (LiftedLoop.Version version : plausible(lifted.versions())) {
            if (budget.isSpent()) {
                break;
            }
            if (otherCiphers.contains(version.branches()) || !(budget.isEmpty() || isWorthTime(version, hasRounds))) {
                continue;
            }
            switch (pipeline.plan(version.loop(), compilation.target()).then(plans -> weigh(plans, version))) {
                case Outcome.Done<List<Alternative>>(List<Alternative> some) -> {
                    budget.offer(some, version.loop().origin().likelyTrips());
                    coverage += version.likelihood();
                    if (hasRounds && !some.getFirst().plan().passes().contains(AesRecognition.NAME)) {
                        otherCiphers.add(version.branches());
                    }
                }
                case Outcome.Declined<List<Alternative>> declined -> refusals.add(declined.retype());
            }
        }
        List<Alternative> alternatives = budget.choose();
        if (hasRounds) {
            // The first plan speaks for the loop, and a path that skips the cipher may be the likeliest.
            alternatives.sort(Comparator.comparing(
                    alternative -> alternative.plan().estimate().speedUp() <= 1));
        }
        // An engine without a kernel is called as before, and beside its rounds Graal's code for the mode hardly
        // counts.
        return alternatives.isEmpty()
                ? refusals.getFirst()
                : Outcome.done(new PlannedLoop(lifted, alternatives, hasRounds ? 1 : Math.min(1, coverage)));
    }

    /** For a loop that has a plan already. */
    private static boolean isWorthTime(LiftedLoop.Version version, boolean hasRounds) {
        boolean isRemote = hasRounds && version.likelihood() < RAREST_CIPHER;
        return !(isRemote || Limits.isLate()) || (hasRounds && KeySizes.isUsualAes(version.loop()));
    }

    private static List<LiftedLoop.Version> plausible(List<LiftedLoop.Version> versions) {
        List<LiftedLoop.Version> plausible = versions.stream()
                .filter(version -> KeySizes.isPlausibleMode(version.loop(), version.equals(versions.getFirst())))
                .toList();
        return plausible.isEmpty() ? versions : plausible;
    }

    /** Turns down plans that gain nothing. A loop that is always short is left whole, for Graal to unroll. */
    private Outcome<List<Alternative>> weigh(List<Plan> plans, LiftedLoop.Version version) {
        Origin origin = version.loop().origin();
        // A version that fetches its elements one by one is there for any stride, and may lose where the others gain.
        List<Alternative> alternatives = plans.stream()
                .filter(plan -> plan.equals(plans.getFirst())
                        || compilation.settings().force()
                        || !plan.scatters()
                        || plan.estimate().objection().isEmpty())
                .map(plan -> new Alternative(
                        plan, version.cells(), version.edge(), plan.estimate().fewestTrips()))
                .toList();
        Alternative first = alternatives.getFirst();
        Optional<String> objection = first.plan().estimate().objection();
        if (objection.isPresent() && !compilation.settings().force()) {
            return Outcome.declined(0, objection.get());
        }
        Node trips = origin.onFirstEntry(first.plan().entry().trips());
        if (trips.apply(Op.ULT, first.fewestTrips()).isConstant(1)) {
            return Outcome.declined(0, "the loop runs only " + trips.immediate() + " times");
        }
        boolean canStart = plans.stream()
                .anyMatch(plan -> plan.entry().hasDetours()
                        || plan.checks().stream()
                                .noneMatch(check -> origin.onFirstEntry(check).isConstant(0)));
        return canStart
                ? Outcome.done(alternatives)
                : Outcome.declined(0, "the values that it starts from fail the checks before its vector code");
    }
}
