package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;

/**
 * A Graal loop in the IR. In each version, the carried values are the loop's {@code phis} and then its cells.
 */
public record LiftedLoop(LoopBeginNode begin, List<ValuePhiNode> phis, Hosts hosts, List<Version> versions) {
    /** A mean of under one block says nothing of the runs that a kernel would get. The clock then decides. */
    private static final double GUESSED_BLOCKS = 16;

    /**
     * The loop under some assumptions.
     *
     * @param likelihood the share of the profile in which they hold
     * @param branches what sets it apart, but for the counts of its inner loops
     * @param edge those of them that a few iterations of the original loop bring about
     */
    public record Version(
            Loop loop, List<Trace.Cell> cells, double likelihood, Map<Node, Boolean> branches, List<Node> edge) {}

    public static Outcome<LiftedLoop> lift(
            LoopBeginNode begin, ControlFlowGraph cfg, CoreProviders providers, Settings settings, Limits limits) {
        return lift(begin, cfg, providers, settings, limits, new Hosts());
    }

    /** The versions of two liftings with the same hosts can be spliced in together. */
    public static Outcome<LiftedLoop> lift(
            LoopBeginNode begin,
            ControlFlowGraph cfg,
            CoreProviders providers,
            Settings settings,
            Limits limits,
            Hosts hosts) {
        List<ValuePhiNode> phis = begin.valuePhis().snapshot();
        if (phis.stream().anyMatch(LiftedLoop::isObject)
                && (Region.profiledTrips(cfg, begin).isEmpty() || !Region.hasColdPaths(cfg, begin))) {
            return Unliftable.varyingObject().at(0);
        }
        List<Node> inputs = IntStream.range(0, phis.size())
                .mapToObj(i -> isObject(phis.get(i))
                        ? hosts.node(new Host.Initial(phis.get(i)), Type.REF)
                        : hosts.graph().leaf(Op.CARRIED, Kinds.of(phis.get(i)), i))
                .toList();
        Function<Trace, Version> toVersion = trace -> {
            List<Carried> carried = carried(trace, phis, inputs, hosts);
            Function<OptionalDouble, Loop> expecting = trips -> {
                Origin origin = new SourceOrigin(
                        hosts,
                        providers,
                        settings,
                        begin.stateAfter(),
                        Sources.line(begin),
                        trips,
                        carried.stream().map(Carried::initial).toList());
                return new Loop(hosts.graph(), origin, carried, withExit(trace.guards()), trace.stores(), List.of());
            };
            double detours = expecting.apply(OptionalDouble.empty()).detourShare();
            // What a kernel gets to do is a run from one detour to the next.
            Loop loop = expecting.apply(Region.profiledTrips(cfg, begin).stream()
                    .map(trips -> trace.laps() > 1 && trips < trace.laps() ? GUESSED_BLOCKS : trips / trace.laps())
                    .map(trips -> trips / (1 + trips * detours))
                    .findFirst());
            return new Version(loop, trace.cells(), trace.likelihood(), trace.branches(), trace.edge());
        };
        return Explorer.explore(Region.iteration(cfg, begin, inputs), hosts, providers, limits)
                .then(traces -> traces.stream().allMatch(trace -> keepsObjects(trace, inputs))
                        ? Outcome.done(new LiftedLoop(
                                begin,
                                phis,
                                hosts,
                                traces.stream().map(toVersion).toList()))
                        : Unliftable.varyingObject().at(0));
    }

    /** An object that only a detour replaces, such as a buffer that grows, is the same for a whole kernel. */
    public static boolean isObject(ValuePhiNode phi) {
        return !phi.getStackKind().isPrimitive();
    }

    private static boolean keepsObjects(Trace trace, List<Node> inputs) {
        return IntStream.range(0, inputs.size())
                .allMatch(i -> inputs.get(i).type() != Type.REF
                        || trace.results().get(i).equals(inputs.get(i)));
    }

    /** Whether an element's value can end the loop, as in a search. */
    public boolean endsOnData() {
        return versions.stream().anyMatch(version -> version.loop().endsOnData());
    }

    private static List<Carried> carried(Trace trace, List<ValuePhiNode> phis, List<Node> inputs, Hosts hosts) {
        List<Carried> carried = new ArrayList<>();
        for (int i = 0; i < phis.size(); i++) {
            if (isObject(phis.get(i))) {
                Node zero = hosts.graph().int32(0);
                Node placeholder = hosts.graph().leaf(Op.CARRIED, Type.I32, i);
                carried.add(new Carried(placeholder, zero, placeholder));
                continue;
            }
            Node initial =
                    hosts.node(new Host.Initial(phis.get(i)), inputs.get(i).type());
            carried.add(new Carried(inputs.get(i), initial, trace.results().get(i)));
        }
        trace.cells().forEach(cell -> carried.add(new Carried(cell.before(), cell.initial(), cell.after())));
        return carried;
    }

    /** Graal turns an exit that was never taken into a plain guard, as in a loop that is still on its first run. */
    private static List<Guard> withExit(List<Guard> guards) {
        List<Guard> marked = new ArrayList<>(guards);
        if (guards.stream().noneMatch(guard -> guard.kind() == Guard.Kind.EXIT)) {
            guards.stream()
                    .filter(guard ->
                            !guard.condition().isInvariant() && guard.mask().isConstant(1))
                    .findFirst()
                    .ifPresent(guard -> marked.set(
                            guards.indexOf(guard),
                            new Guard(Guard.Kind.EXIT, guard.condition(), guard.mask(), guard.line())));
        }
        return marked;
    }
}
