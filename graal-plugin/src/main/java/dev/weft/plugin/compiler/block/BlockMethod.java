package dev.weft.plugin.compiler.block;

import dev.weft.intrinsics.aes.OneBlock;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.lift.Explorer;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.Limits;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.SourceOrigin;
import dev.weft.plugin.compiler.lift.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.LineNumberTable;

/**
 * A method whose whole body is one block of AES. It has a version for each key size, whichever the profile has seen.
 *
 * @param versions the likeliest first
 */
public record BlockMethod(Hosts hosts, int line, List<Version> versions) {
    private static final Set<Integer> STANDARD_ROUNDS = Set.of(10, 12, 14);

    /** Hardly anyone uses 192-bit keys, but a profile that mixes the other two sizes has their mean. */
    private static final int RAREST_ROUNDS = 12;

    /** Enough for both directions, and for some trip counts that turn out to be no key size. */
    private static final int MOST_VERSIONS = 14;

    /** The plan resumes with the values of the fields that it writes, its cells, and then with the method's result. */
    public record Version(Plan plan, int rounds, List<Trace.Cell> cells) {}

    /** A quick test that spares other methods the lifting. */
    public static boolean mayBe(StructuredGraph graph) {
        return !graph.isOSR()
                && RoundLoops.hasRound(graph.getNodes())
                && graph.getNodes().filter(XorNode.class).isNotEmpty()
                && Region.controlFlow(graph).getLoops().stream().noneMatch(RoundLoops::walksBlocks);
    }

    public static Outcome<BlockMethod> plan(
            StructuredGraph graph, CoreProviders providers, Settings settings, Target target) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Hosts hosts = new Hosts();
        LineNumberTable lines = graph.method().getLineNumberTable();
        int line = lines == null ? 0 : lines.getLineNumber(0);
        Origin origin = new SourceOrigin(
                hosts, providers, settings, graph.start().stateAfter(), line, OptionalDouble.of(1), List.of());
        Limits limits = new Limits(MOST_VERSIONS, RoundLoops.MOST_TRIPS, RoundLoops::likelyTrips, false, 0);
        return Explorer.explore(Region.method(cfg), hosts, providers, limits)
                .then(traces -> versions(traces, hosts, origin, target))
                .map(versions -> new BlockMethod(hosts, line, versions));
    }

    /** If the likeliest version is not AES, the others would not make up for what C2 does better. */
    private static Outcome<List<Version>> versions(List<Trace> traces, Hosts hosts, Origin origin, Target target) {
        Trace likeliest = traces.getFirst();
        return OneBlock.prove(asLoop(likeliest, hosts, origin))
                .then(block -> version(likeliest, block, target))
                .map(first -> {
                    List<Version> versions = new ArrayList<>(List.of(first));
                    for (Trace trace : traces.subList(1, traces.size())) {
                        if (OneBlock.prove(asLoop(trace, hosts, origin)) instanceof Outcome.Done(OneBlock block)
                                && STANDARD_ROUNDS.contains(block.rounds())
                                && version(trace, block, target) instanceof Outcome.Done(Version version)) {
                            versions.add(version);
                        }
                    }
                    versions.sort(Comparator.comparing(version -> version.rounds() == RAREST_ROUNDS));
                    return versions;
                });
    }

    private static Outcome<Version> version(Trace trace, OneBlock block, Target target) {
        return block.plan(target).map(plan -> new Version(plan, block.rounds(), trace.cells()));
    }

    private static Loop asLoop(Trace trace, Hosts hosts, Origin origin) {
        List<Carried> results = new ArrayList<>();
        trace.cells().forEach(cell -> results.add(new Carried(cell.initial(), cell.before(), cell.after())));
        trace.results().forEach(result -> results.add(new Carried(result, result.constant(0), result)));
        return new Loop(hosts.graph(), origin, results, trace.guards(), trace.stores(), List.of());
    }
}
