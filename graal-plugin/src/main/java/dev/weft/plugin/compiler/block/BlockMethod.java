package dev.weft.plugin.compiler.block;

import dev.weft.intrinsics.Intrinsics;
import dev.weft.intrinsics.aes.KeySizes;
import dev.weft.intrinsics.sha.ShaRecognition;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.cost.StraightCost;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.pipeline.Pipeline;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.straight.ScalarStores;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.lift.Explorer;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.Limits;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.SourceOrigin;
import dev.weft.plugin.compiler.lift.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.UnsafeAccessNode;
import jdk.graal.compiler.nodes.java.AccessIndexedNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.LineNumberTable;

/**
 * A method whose whole body is straight-line code, once its short loops are unrolled: a block of a cipher, an unpacker,
 * a butterfly. It goes through the pipeline as a loop of one trip.
 *
 * @param versions one for each way through its invariant branches, the likeliest first
 * @param isCipher whether it looks like the rounds of a cipher or a hash
 */
public record BlockMethod(Hosts hosts, int line, List<Version> versions, boolean isCipher) {
    /** A longer loop has a kernel of its own. */
    private static final int MOST_TRIPS = 8;

    static final int FEWEST_ACCESSES = 12;
    private static final int MOST_VERSIONS = 4;

    static final Limits LIMITS = new Limits(MOST_VERSIONS, MOST_TRIPS + 1, _ -> List.of(), false);

    /** With less of the profile covered, too many calls would run Graal's scalar code. */
    private static final double LEAST_COVERAGE = 0.9;

    /**
     * The plan resumes with the values of the fields that it writes, its cells; then with the code's results; and last with
     * what its {@link ScalarStores} need.
     */
    public record Version(Plan plan, List<Trace.Cell> cells, int results, List<Node> scalarStores) {}

    /** A quick test that spares other methods the lifting. */
    public static boolean mayBe(StructuredGraph graph) {
        if (graph.isOSR()) {
            return false;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        return HashRounds.mayBeIn(graph)
                || RoundLoops.mayBeBlock(cfg)
                || (accesses(List.of(cfg.getBlocks())) >= FEWEST_ACCESSES
                        && cfg.getLoops().stream().allMatch(loop -> isShort(cfg, loop)));
    }

    /** In one call. */
    public static double accesses(List<HIRBlock> blocks) {
        double accesses = 0;
        for (HIRBlock block : blocks) {
            for (FixedNode node : block.getNodes()) {
                boolean isAccess = node instanceof AccessIndexedNode || node instanceof UnsafeAccessNode;
                accesses += isAccess ? block.getRelativeFrequency() : 0;
            }
        }
        return accesses;
    }

    /** Without a profile, lifting finds out. */
    static boolean isShort(ControlFlowGraph cfg, CFGLoop<HIRBlock> loop) {
        LoopBeginNode begin = (LoopBeginNode) loop.getHeader().getBeginNode();
        return Math.round(Region.profiledTrips(cfg, begin).orElse(0)) <= MOST_TRIPS;
    }

    public static Outcome<BlockMethod> plan(
            StructuredGraph graph, CoreProviders providers, Settings settings, Target target) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Hosts hosts = new Hosts();
        LineNumberTable lines = graph.method().getLineNumberTable();
        int line = lines == null ? 0 : lines.getLineNumber(0);
        Origin origin = SourceOrigin.ofStraightLine(
                hosts, providers, settings, graph.start().stateAfter(), line);
        Function<Trace, Loop> asLoop = trace -> asLoop(trace, hosts, origin);
        if (target.shaLanes().isPresent() && HashRounds.mayBeIn(graph)) {
            Limits rounds = new Limits(MOST_VERSIONS, ShaRecognition.MOST_TRIPS + 1, _ -> List.of(), false);
            Outcome<BlockMethod> hash = Explorer.explore(Region.method(cfg), hosts, providers, rounds)
                    .then(traces -> ShaRecognition.isIn(asLoop.apply(traces.getFirst()), target)
                            ? versions(traces, asLoop, settings, target, false)
                            : Outcome.declined(0, "it is neither SHA-1 nor SHA-256"))
                    .map(versions -> new BlockMethod(hosts, line, versions, true));
            if (hash instanceof Outcome.Done) {
                return hash;
            }
        }
        boolean isCipher = RoundLoops.mayBeBlock(cfg);
        // A cipher has a version for each key size and direction, whichever the profile has seen.
        Limits limits = isCipher
                ? new Limits(KeySizes.MOST_VERSIONS, KeySizes.MOST_TRIPS, KeySizes::likelyTrips, false, 0)
                : LIMITS;
        return Explorer.explore(Region.method(cfg), hosts, providers, limits)
                .then(traces -> versions(traces, asLoop, settings, target, isCipher))
                .map(versions -> new BlockMethod(hosts, line, versions, isCipher));
    }

    /** If the likeliest version gains nothing, the others would not make up for what C2 does better. */
    static Outcome<List<Version>> versions(
            List<Trace> traces, Function<Trace, Loop> asLoop, Settings settings, Target target, boolean isCipher) {
        Map<Loop, Version> versions = new LinkedHashMap<>();
        double coverage = 0;
        for (Trace trace : traces) {
            Loop loop = asLoop.apply(trace);
            if (versions.isEmpty() || KeySizes.isPlausible(loop)) {
                ScalarStores split = ScalarStores.of(loop);
                Outcome<Plan> outcome = plan(loop, split, settings, target, isCipher);
                if (outcome instanceof Outcome.Done<Plan>(Plan plan)) {
                    versions.put(
                            loop,
                            new Version(plan, trace.cells(), trace.results().size(), split.places()));
                    coverage += trace.likelihood();
                } else if (versions.isEmpty()) {
                    return outcome.map(_ -> List.of());
                }
            }
        }
        if (coverage < LEAST_COVERAGE && !isCipher) {
            return Outcome.declined(0, "too many of its calls take a way that would not gain");
        }
        return Outcome.done(versions.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(KeySizes.commonFirst()))
                .map(Map.Entry::getValue)
                .toList());
    }

    /** The last plan is the one that guesses at no table. */
    private static Outcome<Plan> plan(
            Loop whole, ScalarStores split, Settings settings, Target target, boolean isCipher) {
        Pipeline pipeline = Intrinsics.pipeline().with(settings.switches());
        return pipeline.plan(split.rest(), target)
                .map(List::getLast)
                .map(plan -> new StraightCost(whole, target)
                        .reweigh(plan, split.places().size()))
                .then(plan -> {
                    Optional<String> objection = plan.estimate().objection();
                    String hint = isCipher && plan.mayStopEarly()
                            ? "keep the tables in private static final fields, and set weft.tables.check=false"
                            : "";
                    return objection.isEmpty() || settings.force()
                            ? Outcome.done(plan)
                            : new Outcome.Declined<>(0, objection.get(), hint);
                });
    }

    /** Its carried values are only its results, so nothing reads them. */
    static Loop asLoop(Trace trace, Hosts hosts, Origin origin) {
        List<Carried> results = new ArrayList<>();
        for (Node result : Stream.concat(trace.cells().stream().map(Trace.Cell::after), trace.results().stream())
                .toList()) {
            Node value = hosts.graph().leaf(Op.CARRIED, result.type(), results.size());
            results.add(new Carried(value, result.constant(0), result));
        }
        return new Loop(hosts.graph(), origin, results, trace.guards(), trace.stores(), List.of());
    }
}
