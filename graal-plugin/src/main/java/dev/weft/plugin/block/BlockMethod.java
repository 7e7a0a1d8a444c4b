package dev.weft.plugin.block;

import dev.weft.intrinsics.aes.OneBlock;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.Plan;
import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.lift.Explorer;
import dev.weft.plugin.lift.Hosts;
import dev.weft.plugin.lift.Limits;
import dev.weft.plugin.lift.Region;
import dev.weft.plugin.lift.SourceOrigin;
import dev.weft.plugin.lift.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.LineNumberTable;

/**
 * A method whose whole body is one block of AES. It has a version for each key size, whichever the profile has seen.
 *
 * @param versions the likeliest first
 */
public record BlockMethod(Hosts hosts, int line, List<Version> versions) {
    private static final int LOOKUPS_PER_ROUND = 16;
    private static final int XORS_PER_ROUND = 4;
    private static final Set<Integer> STANDARD_ROUNDS = Set.of(10, 12, 14);
    private static final int MOST_TRIPS = 16;

    /** Enough for both directions, and for some trip counts that turn out to be no key size. */
    private static final int MOST_VERSIONS = 12;

    /** @param cells the fields that it writes. The plan resumes with their values, and then the method's result. */
    public record Version(Plan plan, List<Node> cells) {}

    /** A quick test that spares other methods the lifting. */
    public static boolean mayBe(StructuredGraph graph) {
        return !graph.isOSR()
                && graph.getNodes().filter(LoadIndexedNode.class).count() >= LOOKUPS_PER_ROUND
                && graph.getNodes().filter(XorNode.class).count() >= XORS_PER_ROUND;
    }

    public static Outcome<BlockMethod> plan(
            StructuredGraph graph, CoreProviders providers, Settings settings, Target target) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Hosts hosts = new Hosts();
        LineNumberTable lines = graph.method().getLineNumberTable();
        int line = lines == null ? 0 : lines.getLineNumber(0);
        Origin origin = new SourceOrigin(
                hosts, providers, settings, graph.start().stateAfter(), line, OptionalDouble.of(1), List.of());
        Limits limits = new Limits(MOST_VERSIONS, MOST_TRIPS, BlockMethod::roundLoopTrips, false);
        return Explorer.explore(Region.method(cfg), hosts, providers, limits)
                .then(traces -> versions(traces, hosts, origin, target))
                .map(versions -> new BlockMethod(hosts, line, versions));
    }

    /**
     * What a loop over the rounds may count to, nearest to the profile first. It does one round a trip or two, and its
     * last trip may be cut short.
     */
    private static List<Integer> roundLoopTrips(OptionalDouble profile) {
        double mean = profile.orElse(0);
        IntStream trips = profile.isEmpty()
                ? IntStream.of(9, 4, 11, 5, 13, 6, 10, 7, 12, 14)
                : mean < 8 ? IntStream.rangeClosed(4, 7) : IntStream.rangeClosed(9, mean < MOST_TRIPS ? 14 : 0);
        return trips.boxed()
                .sorted(Comparator.comparingDouble(count -> profile.isEmpty() ? 0 : Math.abs(count - mean)))
                .toList();
    }

    /** If the likeliest version is not AES, the others would not make up for what C2 does better. */
    private static Outcome<List<Version>> versions(List<Trace> traces, Hosts hosts, Origin origin, Target target) {
        Trace likeliest = traces.getFirst();
        return OneBlock.plan(asLoop(likeliest, hosts, origin), target).map(first -> {
            List<Version> versions = new ArrayList<>(List.of(version(likeliest, first)));
            for (Trace trace : traces.subList(1, traces.size())) {
                if (OneBlock.plan(asLoop(trace, hosts, origin), target) instanceof Outcome.Done(var other)
                        && STANDARD_ROUNDS.contains(other.rounds())) {
                    versions.add(version(trace, other));
                }
            }
            return versions;
        });
    }

    private static Version version(Trace trace, OneBlock.Planned planned) {
        return new Version(
                planned.plan(), trace.cells().stream().map(Trace.Cell::place).toList());
    }

    private static Loop asLoop(Trace trace, Hosts hosts, Origin origin) {
        List<Carried> results = new ArrayList<>();
        trace.cells().forEach(cell -> results.add(new Carried(cell.place(), cell.before(), cell.after())));
        trace.results().forEach(result -> results.add(new Carried(result, result.constant(0), result)));
        return new Loop(hosts.graph(), origin, results, trace.guards(), trace.stores(), List.of());
    }
}
