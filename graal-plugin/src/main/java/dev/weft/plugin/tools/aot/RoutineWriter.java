package dev.weft.plugin.tools.aot;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.pipeline.Pipeline;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.compiler.lift.Kinds;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import dev.weft.plugin.compiler.lift.Trace;
import dev.weft.plugin.tools.aot.Prototype.Parameter;
import dev.weft.targets.arm.backend.Routine;
import dev.weft.targets.arm.backend.Routine.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Orders a method's parts so that every check comes before the first write.
 *
 * <pre>
 * check the lengths, and that arrays are the same or apart
 * the set-up, with its checks
 * if (the loop ends at once) return what follows it
 * if (every iteration is safe) { check what follows the loop; run the kernel; return what follows it }
 * return an error
 * </pre>
 */
final class RoutineWriter {
    private static final Set<Op> LINEAR = Set.of(Op.CARRIED, Op.ADD, Op.SUB, Op.MUL, Op.SHL, Op.NEG, Op.SEXT);

    private final LiftedMethod method;
    private final Bindings bindings;
    private final Target target;
    private final Pipeline pipeline;
    private final Graph graph;
    private final List<Outcome.Declined<Routine>> refusals = new ArrayList<>();

    private RoutineWriter(LiftedMethod method, Bindings bindings, Target target, Pipeline pipeline) {
        this.method = method;
        this.bindings = bindings;
        this.target = target;
        this.pipeline = pipeline;
        this.graph = method.loop().hosts().graph();
    }

    static Outcome<Routine> write(LiftedMethod method, Bindings bindings, Target target, Pipeline pipeline) {
        RoutineWriter writer = new RoutineWriter(method, bindings, target, pipeline);
        writer.checkSubset();
        List<Action> body = writer.refusals.isEmpty() ? writer.body() : List.of();
        return writer.refusals.isEmpty()
                ? Outcome.done(new Routine(bindings.prototype().arguments(), bindings, body))
                : writer.refusals.getFirst();
    }

    private void refuse(int line, String reason, String hint) {
        refusals.add(new Outcome.Declined<>(line > 0 ? line : bindings.origin().line(), reason, hint));
    }

    private void checkSubset() {
        List<Trace> outside = Stream.concat(method.setUps().stream(), method.endings().stream())
                .toList();
        if (outside.stream().anyMatch(trace -> !trace.cells().isEmpty())
                || loops().anyMatch(loop ->
                        loop.carried().size() > method.loop().phis().size())) {
            refuse(0, "it updates a field, or one element over and over", "keep the value in a local variable");
        }
        method.setUps().stream()
                .flatMap(setUp -> setUp.stores().stream())
                .forEach(
                        store -> refuse(store.line(), "it writes to an array before the loop", "write after the loop"));
        loops().forEach(this::checkIndexTests);
        for (Trace ending : method.endings()) {
            if (Nodes.reachable(LiftedMethod.roots(ending)).stream()
                    .anyMatch(node -> node.is(Op.LOAD) && node.storesBefore() > 0)) {
                refuse(ending.stores().getFirst().line(), "after the loop, a read follows a write", "");
            }
        }
        if (!isWhole(method.setUps().stream().mapToDouble(Trace::likelihood))
                || !isWhole(method.loop().versions().stream().mapToDouble(LiftedLoop.Version::likelihood))
                || !isWhole(method.endings().stream().mapToDouble(Trace::likelihood))) {
            refuse(0, "it has too many branches on its parameters, or one that cannot be compiled", "");
        }
    }

    /**
     * Bounds are checked for every iteration, whatever the branches. That is a fair demand where the data decides, but
     * a test such as {@code i > 0} is usually there because the access would be out of bounds without it.
     */
    private void checkIndexTests(Loop loop) {
        for (Guard guard : loop.guards()) {
            if (guard.kind() == Guard.Kind.CHECK
                    && Nodes.reachable(List.of(guard.mask()), node -> node.type() == Type.BOOL).stream()
                            .anyMatch(test -> test.op().isComparison() && comparesIndex(test))) {
                refuse(
                        guard.line(),
                        "a test of the index decides whether an element is accessed",
                        "put that test in the loop's limits");
            }
        }
    }

    private static boolean comparesIndex(Node test) {
        return !test.isInvariant()
                && Nodes.reachable(test.args(), node -> !node.isInvariant()).stream()
                        .allMatch(node -> LINEAR.contains(node.op()));
    }

    private static boolean isWhole(DoubleStream likelihoods) {
        return likelihoods.sum() > 1 - 1e-9;
    }

    private Stream<Loop> loops() {
        return method.loop().versions().stream().map(LiftedLoop.Version::loop);
    }

    private List<Action> body() {
        List<Action> body = new ArrayList<>(ArrayChecks.of(bindings.prototype().parameters(), writtenArrays(), graph));
        for (Trace setUp : method.setUps()) {
            List<Action> rest =
                    LiftedMethod.reachesLoop(setUp) ? fromLoop(setUp) : finish(setUp, UnaryOperator.identity());
            body.addAll(checked(setUp.guards(), UnaryOperator.identity(), rest));
        }
        body.addAll(Status.WOULD_THROW.exit());
        return body;
    }

    private List<Parameter> writtenArrays() {
        List<Node> arrays = new ArrayList<>();
        Stream.concat(
                        loops().flatMap(loop -> loop.stores().stream()),
                        method.endings().stream().flatMap(ending -> ending.stores().stream()))
                .forEach(store -> method.setUps().stream()
                        .filter(LiftedMethod::reachesLoop)
                        .forEach(setUp ->
                                arrays.add(Nodes.replacer(inputs(setUp)).apply(store.memory()))));
        return Nodes.reachable(arrays, node -> node.type() == Type.REF).stream()
                .flatMap(node -> bindings.parameter(node).stream())
                .toList();
    }

    private Map<Node, Node> inputs(Trace setUp) {
        Map<Node, Node> inputs = new HashMap<>();
        for (int i = 0; i < method.inputs().size(); i++) {
            inputs.put(method.inputs().get(i), setUp.results().get(i));
        }
        return inputs;
    }

    /** A failed check returns, and a failed assumption goes on to whatever follows these actions. */
    private static List<Action> checked(List<Guard> guards, UnaryOperator<Node> meaning, List<Action> rest) {
        List<Action> actions = rest;
        for (Guard guard : guards.reversed()) {
            Node holds = meaning.apply(guard.holds());
            actions = guard.kind() == Guard.Kind.ASSUMPTION
                    ? provided(List.of(holds), actions)
                    : Stream.concat(Stream.of(failUnless(holds, Status.WOULD_THROW)), actions.stream())
                            .toList();
        }
        return actions;
    }

    /** Each condition is evaluated only if those before it hold. */
    private static List<Action> provided(List<Node> conditions, List<Action> body) {
        List<Action> actions = body;
        for (Node condition : conditions.reversed()) {
            actions = List.of(new Action.When(condition, actions));
        }
        return actions;
    }

    private static Action failUnless(Node condition, Status status) {
        return new Action.When(condition.apply(Op.NOT), status.exit());
    }

    private List<Action> fromLoop(Trace setUp) {
        List<Action> actions = new ArrayList<>();
        Map<Node, Node> inputs = inputs(setUp);
        // What the set-up read must keep its value though the loop writes there, so the passes must not see the read.
        for (Node input : method.inputs()) {
            Node value = setUp.results().get(method.inputs().indexOf(input));
            if (Nodes.dependsOn(value, node -> node.is(Op.LOAD))) {
                actions.add(new Action.Define(input, value));
                inputs.remove(input);
            }
        }
        UnaryOperator<Node> atStart = Nodes.replacer(inputs);
        for (Trace ending : method.endings()) {
            List<Node> endsAtOnce =
                    ending.guards().stream().map(Guard::holds).map(atStart).toList();
            actions.addAll(provided(endsAtOnce, finish(ending, atStart)));
        }
        for (Loop loop : loops().toList()) {
            switch (pipeline.plan(loop.map(atStart), target)) {
                case Outcome.Done<List<Plan>>(List<Plan> plans) -> {
                    plans.forEach(plan -> actions.addAll(run(plan, inputs)));
                    if (plans.stream().anyMatch(plan -> plan.passes().contains("strides"))) {
                        refuse(0, "its stride is known only at run time", "make the stride a constant");
                    }
                }
                case Outcome.Declined<List<Plan>>(int line, String reason, String hint) -> refuse(line, reason, hint);
            }
        }
        actions.addAll(Status.WOULD_THROW.exit());
        return actions;
    }

    private List<Action> run(Plan plan, Map<Node, Node> inputs) {
        Entry entry = plan.entry();
        Map<Node, Node> finalValues = new HashMap<>(inputs);
        UnaryOperator<Node> allDone = Nodes.replacer(Map.of(graph.leaf(Op.DONE, Type.I32, 0), entry.trips()));
        for (int i = 0; i < method.loop().phis().size(); i++) {
            finalValues.put(method.inputs().get(i), allDone.apply(plan.resume().get(i)));
        }
        UnaryOperator<Node> atEnd = Nodes.replacer(finalValues);

        List<Action> actions = new ArrayList<>();
        actions.add(failUnless(graph.int32(plan.minTrips() - 1).apply(Op.LT, entry.trips()), Status.TOO_LONG));
        method.endings().forEach(ending -> actions.addAll(checked(earlyGuards(ending, atEnd), atEnd, List.of())));
        entry.overlapChecks().forEach(check -> actions.add(failUnless(check, Status.OVERLAP)));
        actions.add(new Action.Run(plan.kernel(), entry.trips()));
        for (Trace ending : method.endings()) {
            List<Node> taken = ending.guards().stream()
                    .filter(guard -> guard.kind() == Guard.Kind.ASSUMPTION)
                    .map(guard -> atEnd.apply(guard.holds()))
                    .toList();
            actions.addAll(provided(taken, finish(ending, atEnd)));
        }
        List<Node> safe = new ArrayList<>(entry.tripChecks());
        safe.addAll(entry.safetyChecks());
        safe.add(entry.safeTrips().apply(Op.EQ, entry.trips()));
        return provided(safe, actions);
    }

    /** An ending's guards up to its last check. They are tested before the loop has run. */
    private List<Guard> earlyGuards(Trace ending, UnaryOperator<Node> atEnd) {
        List<Guard> guards = new ArrayList<>(ending.guards());
        while (!guards.isEmpty() && guards.getLast().kind() == Guard.Kind.ASSUMPTION) {
            guards.removeLast();
        }
        for (Guard guard : guards) {
            if (Nodes.dependsOn(atEnd.apply(guard.holds()), node -> node.is(Op.RESULT) || node.is(Op.LOAD))) {
                refuse(
                        guard.line(),
                        "whether the loop ends, or whether the code after it throws, depends on what it writes or sums",
                        "read the loop's limit into a local variable first");
            }
        }
        return guards;
    }

    private List<Action> finish(Trace trace, UnaryOperator<Node> meaning) {
        List<Action> actions = new ArrayList<>();
        Node result = null;
        if (!trace.results().isEmpty()) {
            result = meaning.apply(trace.results().getFirst());
            result = result.type().isFloat()
                    ? result
                    : result.to(Op.TRUNC, Kinds.stored(bindings.prototype().result()));
            actions.add(new Action.Define(result, result));
        }
        List<Store> stores = trace.stores().stream()
                .map(store -> new Store(
                        store.space(),
                        meaning.apply(store.memory()),
                        meaning.apply(store.position()),
                        meaning.apply(store.value()),
                        meaning.apply(store.mask()),
                        store.line()))
                .toList();
        if (!stores.isEmpty()) {
            actions.add(new Action.Write(stores));
        }
        actions.add(new Action.Return(Status.OK.code(), result));
        return actions;
    }
}
