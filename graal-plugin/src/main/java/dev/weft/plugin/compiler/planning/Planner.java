package dev.weft.plugin.compiler.planning;

import dev.weft.intrinsics.aes.KeySizes;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.carried.Compression;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.compiler.block.BlockMethod;
import dev.weft.plugin.compiler.block.RoundLoops;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import dev.weft.plugin.compiler.lift.Limits;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.RehearsalNode;
import dev.weft.plugin.compiler.lift.Sizes;
import dev.weft.plugin.compiler.lift.SourceOrigin;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** The key sizes for both directions of a few modes and of their engine. Half of them are implausible. */
    private static final int MAX_CIPHER_VERSIONS = 48;

    private static final int MAX_UNROLLED_TRIPS = 64;

    /** An inner loop that runs no longer than this is not worth a kernel of its own. */
    private static final int SHORT_LOOP = 8;

    /** An inner loop that always runs no longer than this is taken to count bands, which do not change. */
    private static final int MOST_BANDS = 4;

    /** What a band count or an element size usually is. */
    private static final List<Integer> SMALL_COUNTS = List.of(3, 4, 2, 1);

    private static final double LEAST_OWN_SHARE = 0.05;

    private final ControlFlowGraph cfg;
    private final CoreProviders providers;
    private final Compilation compilation;
    private final VersionPlanner versionPlanner;
    private final List<LoopBeginNode> straight;
    private final Map<LoopBeginNode, Outcome<PlannedLoop>> byProfile = new HashMap<>();
    private final Map<LoopBeginNode, Optional<Outcome<PlannedLoop>>> asNests = new HashMap<>();
    private final Map<LoopBeginNode, Hosts> hosts = new HashMap<>();
    private final boolean readsRows;
    private boolean skipsInlined;

    /** @param straight the loops that have a plan as straight-line code */
    Planner(ControlFlowGraph cfg, CoreProviders providers, Compilation compilation, List<LoopBeginNode> straight) {
        this.straight = straight;
        this.cfg = cfg;
        this.providers = providers;
        this.compilation = compilation;
        this.readsRows = compilation.target().runsNests() && SourceOrigin.canReadRows(providers);
        this.versionPlanner = new VersionPlanner(cfg, compilation);
    }

    /**
     * A loop that was unrolled into its parent's kernel is left out. So are the loops of inlined methods if the method's
     * own planned loops do next to none of its work, since those methods then gain as much on their own.
     *
     * @param mayBeTakenAnyway whether there is another reason to take the method
     */
    Map<LoopBeginNode, Outcome<PlannedLoop>> planAll(boolean mayBeTakenAnyway) {
        skipsInlined = !mayBeTakenAnyway && cfg.getLoops().stream().anyMatch(loop -> !PlannedLoop.isOwn(begin(loop)));
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = planNests();
        if (skipsInlined && shareOfPlanned(outcomes) > LEAST_OWN_SHARE) {
            skipsInlined = false;
            return planNests();
        }
        return outcomes;
    }

    private double shareOfPlanned(Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes) {
        List<HIRBlock> planned = outcomes.keySet().stream()
                .filter(loop -> outcomes.get(loop) instanceof Outcome.Done)
                .flatMap(loop -> cfg.blockFor(loop).getLoop().getBlocks().stream())
                .distinct()
                .toList();
        return BlockMethod.accesses(planned) / Math.max(1, BlockMethod.accesses(List.of(cfg.getBlocks())));
    }

    private Map<LoopBeginNode, Outcome<PlannedLoop>> planNests() {
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = new LinkedHashMap<>();
        cfg.getLoops().stream()
                .filter(loop -> loop.getParent() == null)
                .forEach(nest -> outcomes.putAll(planNest(nest)));
        return outcomes;
    }

    private Map<LoopBeginNode, Outcome<PlannedLoop>> planNest(CFGLoop<HIRBlock> loop) {
        if (straight.contains(begin(loop))
                || RehearsalNode.covers(loop.getHeader())
                || (!PlannedLoop.isOwn(begin(loop)) && (skipsInlined || hasNotRun(loop)))) {
            return Map.of();
        }
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = planUnrolled(loop);
        Outcome<PlannedLoop> unrolled = Objects.requireNonNull(outcomes.get(begin(loop)));
        Outcome<PlannedLoop> nest =
                isPlanned(unrolled) && onlyCountsBands(loop) ? null : kept(loop).orElse(null);
        if (unrolled instanceof Outcome.Done<PlannedLoop>(PlannedLoop usual)) {
            if (nest instanceof Outcome.Done<PlannedLoop>(PlannedLoop general)
                    && !general.likeliest().repeats()) {
                outcomes.put(begin(loop), Outcome.done(usual.orElse(general)));
            }
        } else if (nest instanceof Outcome.Done<PlannedLoop>(PlannedLoop planned)) {
            if (planned.likeliest().repeats() || beatsInnerKernels(planned, outcomes.values())) {
                outcomes.keySet()
                        .removeIf(inner -> inner != begin(loop)
                                && Region.profiledTrips(cfg, inner).orElse(0) <= SHORT_LOOP);
                outcomes.put(begin(loop), nest);
            }
        } else if (nest != null) {
            outcomes.put(begin(loop), nest);
        }
        return outcomes;
    }

    /** With its inner loops left as loops, unless it has none that would be. */
    private Optional<Outcome<PlannedLoop>> kept(CFGLoop<HIRBlock> loop) {
        return asNests.computeIfAbsent(begin(loop), _ -> planKept(loop));
    }

    private Optional<Outcome<PlannedLoop>> planKept(CFGLoop<HIRBlock> loop) {
        if (!compilation.target().runsNests() || loop.getChildren().isEmpty() || RoundLoops.isIn(loop)) {
            return Optional.empty();
        }

        Limits limits =
                new Limits(MAX_VERSIONS, MAX_UNROLLED_TRIPS, Planner::countsInNest, false).forNests(true, readsRows);
        Outcome<LiftedLoop> lifting = lift(begin(loop), limits);
        boolean keepsNone = lifting instanceof Outcome.Done<LiftedLoop>(LiftedLoop lifted)
                ? !lifted.versions().getFirst().loop().isNest()
                : onlyCountsBands(loop);
        return keepsNone ? Optional.empty() : Optional.of(lifting.then(versionPlanner::plan));
    }

    /** Unrolling lets integers be narrowed and paired. It does nothing for ordered sums of floats but lengthen the code. */
    private boolean gainsNothingUnrolled(CFGLoop<HIRBlock> loop) {
        return !onlyCountsBands(loop)
                && loop.getChildren().stream().allMatch(inner -> Region.profiledTrips(cfg, begin(inner))
                        .isPresent())
                && kept(loop).orElse(null) instanceof Outcome.Done<PlannedLoop>(PlannedLoop nest)
                && !nest.likeliest().repeats()
                && Nodes.reachable(nest.lifted().versions().getFirst().loop().roots()).stream()
                        .allMatch(node -> !node.is(Op.FINAL) || node.type().isFloat());
    }

    private Outcome<LiftedLoop> lift(LoopBeginNode loop, Limits limits) {
        return LiftedLoop.lift(
                loop, cfg, providers, compilation.settings(), limits, hosts.computeIfAbsent(loop, _ -> new Hosts()));
    }

    /** Whether it has no profile, though a loop of the method's own has one. */
    private boolean hasNotRun(CFGLoop<HIRBlock> loop) {
        return !compilation.settings().force()
                && Region.profiledTrips(cfg, begin(loop)).isEmpty()
                && cfg.getLoops().stream()
                        .anyMatch(own -> PlannedLoop.isOwn(begin(own))
                                && Region.profiledTrips(cfg, begin(own)).isPresent());
    }

    private boolean onlyCountsBands(CFGLoop<HIRBlock> loop) {
        return loop.getChildren().stream()
                .allMatch(inner ->
                        !bandCounts(Region.profiledTrips(cfg, begin(inner))).isEmpty() && onlyCountsBands(inner));
    }

    /** A kept loop runs at least once, but the one after a loop that was unrolled by hand often has nothing left to do. */
    private static List<Integer> countsInNest(OptionalDouble profile) {
        double mean = profile.orElse(Double.MAX_VALUE);
        if (mean > MOST_BANDS || !bandCounts(profile).isEmpty()) {
            return bandCounts(profile);
        }
        return mean < 0.5 ? List.of(0, Limits.KEPT) : List.of(Limits.KEPT, 0);
    }

    private static List<Integer> bandCounts(OptionalDouble profile) {
        double mean = profile.orElse(0);
        int count = (int) Math.round(Math.min(mean, Integer.MAX_VALUE));
        return count > 0 && count <= MOST_BANDS && Math.abs(mean - count) < 0.1 ? List.of(count) : List.of();
    }

    /** A long sum of integers may be better off with its own elements for lanes. */
    private boolean beatsInnerKernels(PlannedLoop nest, Collection<Outcome<PlannedLoop>> inner) {
        return inner.stream()
                .allMatch(outcome -> !(outcome instanceof Outcome.Done<PlannedLoop>(PlannedLoop planned))
                        || !planned.isLongEnough()
                        || savingPerCall(nest) > savingPerCall(planned));
    }

    private double savingPerCall(PlannedLoop loop) {
        Plan.Estimate estimate = loop.likeliest().estimate();
        return cfg.blockFor(loop.lifted().begin()).getDominator().getRelativeFrequency()
                * (estimate.stockCycles() - estimate.weftCycles());
    }

    private Map<LoopBeginNode, Outcome<PlannedLoop>> planUnrolled(CFGLoop<HIRBlock> loop) {
        Outcome<PlannedLoop> outer = byProfile.computeIfAbsent(
                begin(loop),
                begin -> gainsNothingUnrolled(loop)
                        ? Outcome.declined(0, Plan.Estimate.INNER_LOOP_GAINS_MORE)
                        : plan(begin, RoundLoops.isIn(loop) ? KeySizes::likelyTrips : Planner::profiledCounts));
        Map<LoopBeginNode, Outcome<PlannedLoop>> outcomes = new LinkedHashMap<>();
        outcomes.put(begin(loop), outer);
        for (CFGLoop<HIRBlock> inner : loop.getChildren()) {
            boolean isLong = Region.profiledTrips(cfg, begin(inner)).orElse(0) > SHORT_LOOP;
            if (!isPlanned(outer) || (isLong && !Sizes.goesByteByByte(inner))) {
                outcomes.putAll(planNest(inner));
            }
        }
        boolean lacksProfile = loop.getChildren().stream()
                .anyMatch(inner -> Region.profiledTrips(cfg, begin(inner)).isEmpty());
        if (lacksProfile && outcomes.values().stream().noneMatch(Planner::isPlanned)) {
            Outcome<PlannedLoop> guessed = plan(begin(loop), _ -> SMALL_COUNTS);
            return isPlanned(guessed) ? new LinkedHashMap<>(Map.of(begin(loop), guessed)) : outcomes;
        }
        return outcomes;
    }

    /** The trip counts to unroll an inner loop for. A mean that is whole suggests that it is the only count. */
    private static List<Integer> profiledCounts(OptionalDouble profile) {
        double mean = profile.orElse(Double.MAX_VALUE);
        int count = (int) Math.round(Math.min(mean, Integer.MAX_VALUE));
        if (count <= MOST_BANDS) {
            return Stream.concat(Stream.of(count), SMALL_COUNTS.stream())
                    .filter(n -> n > 0)
                    .distinct()
                    .toList();
        }
        return count <= SHORT_LOOP || (count <= MAX_UNROLLED_TRIPS / 2 && Math.abs(mean - count) < 0.1)
                ? List.of(count)
                : List.of();
    }

    /** If the whole loop is declined, it may still do without the paths that it hardly ever takes. */
    private Outcome<PlannedLoop> plan(LoopBeginNode loop, Function<OptionalDouble, List<Integer>> counts) {
        int versions = RoundLoops.isIn(cfg.blockFor(loop).getLoop()) ? MAX_CIPHER_VERSIONS : MAX_VERSIONS;
        int trips = BitLoops.isIn(cfg.blockFor(loop).getLoop()) ? BitLoops.MOST_TRIPS : MAX_UNROLLED_TRIPS;
        // Such a path would multiply the versions, and only those in which it does nothing would get a plan.
        if (RoundLoops.hasRareSetUp(cfg.blockFor(loop).getLoop())
                && plan(loop, new Limits(versions, trips, counts, true)) instanceof Outcome.Done<PlannedLoop> done) {
            return done;
        }
        Outcome<PlannedLoop> whole = plan(loop, new Limits(versions, trips, counts, false));
        if ((isPlanned(whole) && !compresses(whole)) || !Region.hasColdPaths(cfg, loop)) {
            return whole;
        }
        // What stands in the way of the usual path is the real obstacle.
        Outcome<LiftedLoop> hot = lift(loop, new Limits(versions, trips, counts, true).forNests(false, readsRows));
        Outcome<PlannedLoop> usual =
                hot instanceof Outcome.Done<LiftedLoop>(LiftedLoop lifted) ? versionPlanner.plan(lifted) : whole;
        return speedUp(whole) > speedUp(usual) ? whole : usual;
    }

    /** If few elements are dropped, a detour for each may be quicker. */
    private static boolean compresses(Outcome<PlannedLoop> outcome) {
        return outcome instanceof Outcome.Done<PlannedLoop>(PlannedLoop planned)
                && planned.likeliest().passes().contains(Compression.NAME);
    }

    private static double speedUp(Outcome<PlannedLoop> outcome) {
        return outcome instanceof Outcome.Done<PlannedLoop>(PlannedLoop planned)
                ? planned.likeliest().estimate().speedUp()
                : 0;
    }

    private Outcome<PlannedLoop> plan(LoopBeginNode loop, Limits limits) {
        return lift(loop, limits.forNests(false, readsRows)).then(versionPlanner::plan);
    }

    private static boolean isPlanned(Outcome<PlannedLoop> outcome) {
        return outcome instanceof Outcome.Done<PlannedLoop>;
    }

    private static LoopBeginNode begin(CFGLoop<HIRBlock> loop) {
        return (LoopBeginNode) loop.getHeader().getBeginNode();
    }
}
