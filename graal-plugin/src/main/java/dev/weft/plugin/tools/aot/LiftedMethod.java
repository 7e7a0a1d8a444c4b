package dev.weft.plugin.tools.aot;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.plugin.compiler.lift.Explorer;
import dev.weft.plugin.compiler.lift.Host;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import dev.weft.plugin.compiler.lift.Limits;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.Sources;
import dev.weft.plugin.compiler.lift.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.ParameterNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * A method in three parts, each in as many versions as its invariant branches need.
 *
 * @param setUps from the start to the loop, or to a return that comes first
 * @param inputs the HOST nodes that a set-up delivers to the loop: the phis' initial values, and then others
 * @param endings from the loop's head to a return, in the round that leaves the loop. In these, each phi's initial value
 *     stands for the one that it has then.
 */
record LiftedMethod(List<Trace> setUps, List<Node> inputs, LiftedLoop loop, List<Trace> endings) {
    private static final Limits LIMITS = new Limits(16, 64, _ -> List.of(), false);

    /** A set-up delivers this many more values to the loop than it needs, and so more than any return. */
    private static final int PADDING = 2;

    static Outcome<LiftedMethod> lift(StructuredGraph graph, CoreProviders providers, Settings settings) {
        ControlFlowGraph cfg = Region.controlFlow(graph);
        List<LoopBeginNode> loops = cfg.getLoops().stream()
                .filter(loop -> loop.getParent() == null)
                .map(loop -> (LoopBeginNode) loop.getHeader().getBeginNode())
                .toList();
        if (loops.size() != 1) {
            return loops.isEmpty()
                    ? Outcome.declined(0, "it has no loop")
                    : new Outcome.Declined<>(
                            loops.stream().mapToInt(Sources::line).max().orElseThrow(),
                            "it has more than one loop",
                            "give each loop a method of its own");
        }
        for (ResolvedJavaMethod method : Stream.concat(Stream.of(graph.method()), graph.getMethods().stream())
                .toList()) {
            if (method.getExceptionHandlers().length > 0) {
                return Outcome.declined(0, method.format("%h.%n") + " has a catch or finally block");
            }
        }
        Outcome<LiftedMethod> lifted = LiftedLoop.lift(loops.getFirst(), cfg, providers, settings, LIMITS)
                .then(loop -> around(loop, cfg, providers));
        return lifted instanceof Outcome.Declined<LiftedMethod>(int line, String reason, String hint) && line == 0
                ? new Outcome.Declined<>(Sources.line(loops.getFirst()), reason, hint)
                : lifted;
    }

    static boolean reachesLoop(Trace setUp) {
        return setUp.results().size() >= PADDING;
    }

    private static Outcome<LiftedMethod> around(LiftedLoop loop, ControlFlowGraph cfg, CoreProviders providers) {
        List<Node> initials = loop.versions().getFirst().loop().carried().stream()
                .limit(loop.phis().size())
                .map(carried -> carried.initial())
                .toList();
        Region last = Region.toReturn(cfg, cfg.blockFor(loop.begin()), initials);
        return outside("after", Explorer.explore(last, loop.hosts(), providers, LIMITS))
                .then(endings -> {
                    List<Node> inputs = new ArrayList<>(initials);
                    List<ValueNode> delivered = new ArrayList<>(loop.phis().stream()
                            .map(phi -> phi.valueAt(loop.begin().forwardEnd()))
                            .toList());
                    for (Node node : Nodes.reachable(roots(loop, endings))) {
                        if (loop.hosts().meaning(node) instanceof Host.Outside(ValueNode value)
                                && !(value instanceof ParameterNode || value instanceof ConstantNode)) {
                            inputs.add(node);
                            delivered.add(value);
                        }
                    }
                    for (int i = 0; i < PADDING; i++) {
                        delivered.add(ConstantNode.forInt(0));
                    }
                    Map<FixedNode, List<ValueNode>> goals =
                            new LinkedHashMap<>(Region.method(cfg).goals());
                    goals.put(loop.begin().forwardEnd(), delivered);
                    Region first = new Region(cfg, cfg.getStartBlock(), goals, List.of(), false);
                    return outside("before", Explorer.explore(first, loop.hosts(), providers, LIMITS))
                            .map(setUps -> new LiftedMethod(setUps, inputs, loop, endings));
                });
    }

    /** The lifter words its reasons for loops. */
    private static Outcome<List<Trace>> outside(String where, Outcome<List<Trace>> outcome) {
        return outcome instanceof Outcome.Declined<List<Trace>>(int line, String reason, String _)
                ? Outcome.declined(line, where + " the loop, " + reason.replaceFirst("^(each|every) iteration", "it"))
                : outcome;
    }

    private static List<Node> roots(LiftedLoop loop, List<Trace> endings) {
        List<Node> roots = new ArrayList<>();
        loop.versions().forEach(version -> roots.addAll(version.loop().roots()));
        endings.forEach(ending -> roots.addAll(roots(ending)));
        return roots;
    }

    static List<Node> roots(Trace trace) {
        List<Node> roots = new ArrayList<>(trace.results());
        trace.guards().stream().map(Guard::holds).forEach(roots::add);
        for (Store store : trace.stores()) {
            roots.addAll(List.of(store.memory(), store.position(), store.value(), store.mask()));
        }
        return roots;
    }
}
