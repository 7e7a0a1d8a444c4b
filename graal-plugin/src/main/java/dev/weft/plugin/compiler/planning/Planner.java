package dev.weft.plugin.compiler.planning;

import dev.weft.intrinsics.Intrinsics;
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
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.splice.LoopSplicer.Alternative;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.spi.CoreProviders;

/** Chooses the loops of each nest to vectorize, and takes them through the pipeline. It leaves the graph as it is. */
final class Planner {
    private static final int MAX_VERSIONS = 6;
    private static final int MAX_UNROLLED_TRIPS = 64;

    /** An inner loop that runs no longer than this is not worth a kernel of its own. */
    private static final int SHORT_LOOP = 8;

    /** What a band count or an element size usually is. */
    private static final List<Integer> SMALL_COUNTS = List.of(3, 4, 2, 1);

    private final ControlFlowGraph cfg;
    private final CoreProviders providers;
    private final Compilation compilation;
    private final Pipeline pipeline;
    private final List<LoopBeginNode> straight;
    private final Map<LoopBeginNode, Outcome<PlannedLoop>> byProfile = new HashMap<>();
    private boolean skipsInlined;

    /** @param straight the loops that have a plan as straight-line code */
    Planner(ControlFlowGraph cfg, CoreProviders providers, Compilation compilation, List<LoopBeginNode> straight) {
        this.straight = straight;
        this.cfg = cfg;
        this.providers = providers;
        this.compilation = compilation;
        this.pipeline = Intrinsics.pipeline().with(compilation.settings().switches());
    }

    /**
     * A loop that was unrolled into its parent's kernel is left out. So are the loops of inlined methods if none of the
     * method's own has a plan, since it is then declined anyway.
     *
     * @param mayBeTakenAnyway whether there is another reason to take the method
     */
    Map<LoopBeginNode, Outcome<PlannedLoop>> planAll(boolean mayBeTakenAnyway) {
        skipsInlined = !mayBeTakenAnyway && cfg.getLoops().stream().anyMatch(loop -> !PlannedLoop.isOwn(begin(loop)));
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = planNests();
        if (skipsInlined && outcomes.values().stream().anyMatch(Planner::isPlanned)) {
            skipsInlined = false;
            return planNests();
        }
        return outcomes;
    }

    private Map<LoopBeginNode, Outcome<PlannedLoop>> planNests() {
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = new LinkedHashMap<>();
        cfg.getLoops().stream()
                .filter(loop -> loop.getParent() == null)
                .forEach(nest -> outcomes.putAll(planNest(nest)));
        return outcomes;
    }

    private Map<LoopBeginNode, Outcome<PlannedLoop>> planNest(CFGLoop<HIRBlock> loop) {
        if (straight.contains(begin(loop)) || (skipsInlined && !PlannedLoop.isOwn(begin(loop)))) {
            return Map.of();
        }
        Outcome<PlannedLoop> outer = byProfile.computeIfAbsent(
                begin(loop),
                begin -> plan(begin, RoundLoops.isIn(loop) ? KeySizes::likelyTrips : Planner::profiledCounts));
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = new LinkedHashMap<>();
        outcomes.put(begin(loop), outer);
        for (CFGLoop<HIRBlock> inner : loop.getChildren()) {
            if (!isPlanned(outer) || Region.profiledTrips(cfg, begin(inner)).orElse(0) > SHORT_LOOP) {
                outcomes.putAll(planNest(inner));
            }
        }
        boolean lacksProfile = loop.getChildren().stream()
                .anyMatch(inner -> Region.profiledTrips(cfg, begin(inner)).isEmpty());
        if (lacksProfile && outcomes.values().stream().noneMatch(Planner::isPlanned)) {
            Outcome<PlannedLoop> guessed = plan(begin(loop), _ -> SMALL_COUNTS);
            return isPlanned(guessed) ? Map.of(begin(loop), guessed) : outcomes;
        }
        return outcomes;
    }

    /** The trip counts to unroll an inner loop for. A mean that is whole suggests that it is the only count. */
    private static List<Integer> profiledCounts(OptionalDouble profile) {
        double mean = profile.orElse(Double.MAX_VALUE);
        int count = (int) Math.round(Math.min(mean, Integer.MAX_VALUE));
        if (count <= SHORT_LOOP) {
            return Stream.concat(Stream.of(count), SMALL_COUNTS.stream())
                    .filter(n -> n > 0)
                    .distinct()
                    .toList();
        }
        return count <= MAX_UNROLLED_TRIPS / 2 && Math.abs(mean - count) < 0.1 ? List.of(count) : List.of();
    }

    /** If the whole loop is declined, it may still do without the paths that it hardly ever takes. */
    private Outcome<PlannedLoop> plan(LoopBeginNode loop, Function<OptionalDouble, List<Integer>> counts) {
        int trips = BitLoops.isIn(cfg.blockFor(loop).getLoop()) ? BitLoops.MOST_TRIPS : MAX_UNROLLED_TRIPS;
        Outcome<PlannedLoop> whole = plan(loop, new Limits(MAX_VERSIONS, trips, counts, false));
        if (isPlanned(whole) || !Region.hasColdPaths(cfg, loop)) {
            return whole;
        }
        Outcome<PlannedLoop> hot = plan(loop, new Limits(MAX_VERSIONS, trips, counts, true));
        return isPlanned(hot) ? hot : whole;
    }

    private Outcome<PlannedLoop> plan(LoopBeginNode loop, Limits limits) {
        return LiftedLoop.lift(loop, cfg, providers, compilation.settings(), limits)
                .then(this::plan);
    }

    private Outcome<PlannedLoop> plan(LiftedLoop lifted) {
        List<Alternative> alternatives = new ArrayList<>();
        List<Outcome<PlannedLoop>> refusals = new ArrayList<>();
        double coverage = 0;
        for (LiftedLoop.Version version : lifted.versions()) {
            switch (pipeline.plan(version.loop(), compilation.target()).then(plans -> weigh(plans, version))) {
                case Outcome.Done<List<Alternative>>(List<Alternative> some) -> {
                    alternatives.addAll(some);
                    coverage += version.likelihood();
                }
                case Outcome.Declined<List<Alternative>> declined -> refusals.add(declined.retype());
            }
        }
        return alternatives.isEmpty()
                ? refusals.getFirst()
                : Outcome.done(new PlannedLoop(lifted, alternatives, Math.min(1, coverage)));
    }

    /** Turns down plans that gain nothing. A loop that is always short is left whole, for Graal to unroll. */
    private Outcome<List<Alternative>> weigh(List<Plan> plans, LiftedLoop.Version version) {
        Origin origin = version.loop().origin();
        List<Alternative> alternatives = plans.stream()
                .map(plan ->
                        new Alternative(plan, version.cells(), plan.estimate().fewestTrips()))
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
        boolean canStart = plans.stream().anyMatch(plan -> plan.checks().stream()
                .noneMatch(check -> origin.onFirstEntry(check).isConstant(0)));
        return canStart
                ? Outcome.done(alternatives)
                : Outcome.declined(0, "the values that it starts from fail the checks before its vector code");
    }

    private static boolean isPlanned(Outcome<PlannedLoop> outcome) {
        return outcome instanceof Outcome.Done<PlannedLoop>;
    }

    private static LoopBeginNode begin(CFGLoop<HIRBlock> loop) {
        return (LoopBeginNode) loop.getHeader().getBeginNode();
    }
}
