package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Entry;
import dev.weft.plugin.compiler.lift.Host;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import dev.weft.plugin.compiler.lift.Trace;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.ProxyNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.debug.ControlFlowAnchorNode;
import jdk.graal.compiler.nodes.extended.StateSplitProxyNode;

/**
 * Puts a loop's plans in front of it. The loop itself stays, and starts where the kernels stop.
 *
 * <pre>
 * if (this call is timed without kernels) ;
 * else if (checks of a plan for a fixed count) its kernel;
 * else if (enough iterations)
 *     do {
 *         if (checks of plan 1) kernel 1; else if (checks of plan 2) kernel 2; else break;
 *     } while (the strip was cut short for a safepoint);
 * original loop
 * </pre>
 *
 * If the loop has detours, the plans go to the top of its body instead: see {@link Resumption}.
 */
public final class LoopSplicer {
    /** Keeps the scalar loop warm enough for Graal to optimize, and in line with the way in for short arrays. */
    private static final double LONG_ENOUGH = 0.5;

    /** So low that Graal hoists nothing out of the strip loop, where every version would pay for it. */
    private static final double ANOTHER_STRIP = 0.0001;

    /**
     * One way to run the loop.
     *
     * @param cells of the version of the loop that the plan was made from
     * @param edge those of its checks that the original loop will soon have made true
     * @param fewestTrips below which the scalar loop is quicker
     */
    public record Alternative(Plan plan, List<Trace.Cell> cells, List<Node> edge, int fewestTrips) {}

    private final LiftedLoop lifted;
    private final Backend backend;
    private final LoopStates states;
    private final Cursor cursor;

    private LoopSplicer(LiftedLoop lifted, Backend backend, LoopStates states, Cursor cursor) {
        this.lifted = lifted;
        this.backend = backend;
        this.states = states;
        this.cursor = cursor;
    }

    public static void splice(
            LiftedLoop lifted, List<Alternative> alternatives, Backend backend, Optional<StopwatchCode> timing) {
        LoopStates states = LoopStates.atHeader(lifted.begin(), lifted.phis());
        if (alternatives.stream()
                .anyMatch(
                        each -> each.plan().entry().hasDetours() || !each.edge().isEmpty())) {
            Resumption resumption = new Resumption(lifted.begin(), lifted.phis(), states);
            new LoopSplicer(lifted, backend, states, resumption.cursor()).attempt(alternatives, timing, resumption);
            resumption.close();
        } else {
            new LoopSplicer(
                            lifted,
                            backend,
                            states,
                            Cursor.before(lifted.begin().forwardEnd()))
                    .run(alternatives, timing);
        }
    }

    /** The original loop polls for safepoints between two attempts, so each runs one strip. */
    private void attempt(List<Alternative> alternatives, Optional<StopwatchCode> timing, Resumption resumption) {
        List<ValueNode> current = resumption.current();
        timing.ifPresent(code -> resumption.giveUp(code.requireKernels(cursor, () -> states.with(current))));
        List<Edge> tooShort = new ArrayList<>();
        ValueNode unused = skipIfShort(alternatives, List.of(cursor.end(current)), current, tooShort);
        List<Edge> rejected = List.of(cursor.end(current));
        for (Alternative alternative : alternatives) {
            if (rejected.isEmpty()) {
                break;
            }
            join(rejected);
            PlanCode code = codeFor(current);
            rejected = new ArrayList<>();
            for (Node check : alternative.plan().checks()) {
                for (Cursor failure : code.check(List.of(check))) {
                    if (alternative.edge().contains(check)) {
                        resumption.awaitEdge(failure);
                    } else {
                        rejected.add(failure.end(current));
                    }
                }
            }
            code.runKernel(alternative.plan(), backend.target(), needed(alternative));
            if (hasTwinBehind(alternative, alternatives)) {
                for (Cursor idle : requireProgress(code)) {
                    rejected.add(idle.end(current));
                }
            }
            resumption.resume(
                    cursor,
                    resume(alternative, code),
                    code,
                    done(),
                    alternative.plan().pause(),
                    alternative.fewestTrips());
        }
        if (!rejected.isEmpty()) {
            join(rejected);
            resumption.retry(cursor);
        }
        if (!tooShort.isEmpty()) {
            join(tooShort);
            resumption.giveUp(cursor);
        }
    }

    private void run(List<Alternative> alternatives, Optional<StopwatchCode> timing) {
        EndNode entry = lifted.begin().forwardEnd();
        List<ValueNode> initial =
                lifted.phis().stream().map(phi -> phi.valueAt(entry)).toList();
        List<Edge> toScalarLoop = new ArrayList<>();
        timing.ifPresent(code -> toScalarLoop.add(
                code.requireKernels(cursor, () -> states.with(initial)).end(initial)));
        Map<Boolean, List<Alternative>> byIsFixed = alternatives.stream()
                .collect(Collectors.partitioningBy(
                        alternative -> alternative.plan().isFixed()));
        List<Edge> untaken = List.of(cursor.end(initial));
        for (Alternative fixed : byIsFixed.getOrDefault(true, List.of())) {
            untaken = once(fixed, untaken, initial, toScalarLoop);
        }
        List<Alternative> general = byIsFixed.getOrDefault(false, List.of());
        if (general.isEmpty() || untaken.isEmpty()) {
            toScalarLoop.addAll(untaken);
        } else {
            ValueNode charge = skipIfShort(general, untaken, initial, toScalarLoop);
            List<ValueNode> results = strips(general, plus(initial, charge));
            Arrears.settle(results.getLast(), cursor, () -> states.with(results));
            toScalarLoop.add(cursor.end(results.subList(0, initial.size())));
        }
        List<ValueNode> resumed = cursor.merge(toScalarLoop, states::with);
        cursor.finish(entry);
        for (int i = 0; i < resumed.size(); i++) {
            lifted.phis().get(i).setValueAt(entry, resumed.get(i));
        }
        // The loop now mostly runs a few times, so peeling or unrolling it would only lengthen the way in.
        cursor.graph().addAfterFixed(lifted.begin(), cursor.graph().add(new ControlFlowAnchorNode()));
    }

    /** Offers some paths to a plan for a fixed count, and gives those that it turns down. */
    private List<Edge> once(Alternative fixed, List<Edge> offered, List<ValueNode> initial, List<Edge> finished) {
        if (offered.isEmpty()) {
            return offered;
        }
        join(offered);
        PlanCode code = codeFor(initial);
        List<Edge> rejected = runKernel(fixed, code, true).stream()
                .map(path -> path.end(initial))
                .toList();
        finished.add(cursor.end(resume(fixed, code)));
        return rejected;
    }

    /**
     * Tests the trip count alone, where Graal still knows the initial values and can fold most of that away.
     *
     * @param skipping gets the paths on which no plan has enough to do
     * @return what the run adds to the arrears if no kernel takes it
     */
    private ValueNode skipIfShort(
            List<Alternative> alternatives, List<Edge> offered, List<ValueNode> initial, List<Edge> skipping) {
        Map<List<Node>, Alternative> leastDemanding = new LinkedHashMap<>();
        for (Alternative alternative : alternatives) {
            Entry entry = alternative.plan().entry();
            leastDemanding.merge(
                    Stream.concat(entry.tripChecks().stream(), Stream.of(entry.trips()))
                            .toList(),
                    alternative,
                    BinaryOperator.minBy(Comparator.comparingInt(Alternative::fewestTrips)));
        }
        List<Edge> tooShort = offered;
        List<Edge> longEnough = new ArrayList<>();
        for (Alternative alternative : leastDemanding.values()) {
            if (tooShort.isEmpty()) {
                break;
            }
            join(tooShort);
            PlanCode code = codeFor(initial);
            Entry entry = alternative.plan().entry();
            List<Cursor> failures = new ArrayList<>(code.check(entry.tripChecks()));
            failures.addAll(code.check(
                    entry.trips().apply(Op.ULT, alternative.fewestTrips()).apply(Op.NOT), LONG_ENOUGH));
            tooShort = failures.stream().map(path -> path.end(initial)).toList();
            // Sweeps that are turned away still have the inner loop's kernel.
            Node charge = alternative.plan().repeats() ? entry.trips().constant(0) : Arrears.charge(entry.trips());
            longEnough.add(cursor.end(plus(initial, code.scalars().value(charge))));
        }
        skipping.addAll(tooShort);
        return cursor.merge(longEnough, states::with).getLast();
    }

    /** The values that go in and come out are those of the loop's phis, and then the change in the arrears. */
    private List<ValueNode> strips(List<Alternative> alternatives, List<ValueNode> initial) {
        LoopBeginNode loop = cursor.beginLoop();
        List<ValuePhiNode> phis =
                initial.stream().map(value -> Cursor.phi(loop, List.of(value))).toList();
        List<ValueNode> current = List.copyOf(phis);
        loop.setStateAfter(states.with(current));

        List<Edge> rejected = List.of(cursor.end(current));
        List<Edge> finished = new ArrayList<>();
        for (Alternative alternative : alternatives) {
            if (rejected.isEmpty()) {
                break;
            }
            join(rejected);
            PlanCode code = codeFor(current);
            rejected = runKernel(alternative, code, !alternative.equals(alternatives.getLast())).stream()
                    .map(path -> path.end(current))
                    .toList();
            List<ValueNode> resumed =
                    plus(resume(alternative, code), code.scalars().value(balance(alternative.plan())));
            List<Cursor> last = code.check(alternative.plan().again(), ANOTHER_STRIP);
            cursor.repeat(loop, phis, resumed);
            last.forEach(path -> finished.add(path.end(resumed)));
        }
        finished.addAll(rejected);

        List<ValueNode> results = cursor.merge(finished, states::with);
        LoopExitNode exit = cursor.append(new LoopExitNode(loop));
        List<ValueNode> proxies = results.stream()
                .<ValueNode>map(value -> ProxyNode.forValue(value, exit))
                .toList();
        exit.setStateAfter(states.with(proxies));
        return proxies;
    }

    /** Continues after a plan's kernel, and gives the paths on which the plan has done nothing. */
    private List<Cursor> runKernel(Alternative alternative, PlanCode code, boolean othersFollow) {
        Plan plan = alternative.plan();
        List<Cursor> failures = new ArrayList<>(code.check(plan.checks()));
        code.runKernel(plan, backend.target(), needed(alternative));
        if (othersFollow && plan.mayStopEarly()) {
            failures.addAll(requireProgress(code));
        }
        return failures;
    }

    /** A kernel that finds other contents in a table does nothing, and the next plan may not mind them. */
    private List<Cursor> requireProgress(PlanCode code) {
        return code.check(List.of(done().apply(Op.EQ, 0).apply(Op.NOT)));
    }

    /** Whether a later plan is for the same version of the loop. */
    private static boolean hasTwinBehind(Alternative alternative, List<Alternative> all) {
        List<Node> checks = alternative.plan().entry().safetyChecks();
        return all.stream()
                .skip(all.indexOf(alternative) + 1L)
                .anyMatch(later -> later.plan().entry().safetyChecks().equals(checks));
    }

    /** A kernel may stop early, at a changed table or a path that it lacks. What it left is unknown if the data ends the loop. */
    private Node balance(Plan plan) {
        Node credit = Arrears.credit(done());
        return plan.mayStopEarly() && !lifted.endsOnData()
                ? credit.apply(Op.ADD, Arrears.charge(plan.entry().trips().apply(Op.SUB, done())))
                : credit;
    }

    private Node done() {
        return lifted.hosts().graph().leaf(Op.DONE, Type.I32, 0);
    }

    private List<Node> needed(Alternative alternative) {
        List<Node> needed = new ArrayList<>(alternative.plan().resume());
        needed.add(alternative.plan().again());
        needed.add(alternative.plan().pause());
        alternative.cells().forEach(cell -> needed.add(cell.place()));
        return needed;
    }

    /** Writes the cells back, and gives the phis' new values. */
    private List<ValueNode> resume(Alternative alternative, PlanCode code) {
        List<Node> resume = alternative.plan().resume();
        int phis = lifted.phis().size();
        List<ValueNode> resumed = IntStream.range(0, phis)
                .mapToObj(i -> LiftedLoop.isObject(lifted.phis().get(i))
                        ? lifted.hosts().node(new Host.Initial(lifted.phis().get(i)), Type.REF)
                        : resume.get(i))
                .map(code.scalars()::value)
                .toList();
        Supplier<FrameState> after = () -> states.with(resumed);
        code.writeBack(alternative.cells(), resume.subList(phis, resume.size()), done().apply(Op.EQ, 0), after);
        backend.count(code.scalars().value(done()), cursor, after);
        cursor.append(new StateSplitProxyNode()).setStateAfter(after.get());
        return resumed;
    }

    private static List<ValueNode> plus(List<ValueNode> values, ValueNode last) {
        return Stream.concat(values.stream(), Stream.of(last)).toList();
    }

    /** Continues where some paths meet that all bring the same values. */
    private void join(List<Edge> edges) {
        List<ValueNode> unused = cursor.merge(edges, states::with);
    }

    private PlanCode codeFor(List<ValueNode> values) {
        return new PlanCode(
                cursor,
                new Heap(
                        lifted.hosts(),
                        backend.meta(),
                        phi -> values.get(lifted.phis().indexOf(phi))),
                () -> states.with(values));
    }
}
