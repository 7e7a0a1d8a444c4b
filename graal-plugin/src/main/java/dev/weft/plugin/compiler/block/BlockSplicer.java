package dev.weft.plugin.compiler.block;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.compiler.block.BlockMethod.Version;
import dev.weft.plugin.compiler.block.Slices.Slice;
import dev.weft.plugin.compiler.lift.Host;
import dev.weft.plugin.compiler.lift.Hosts;
import dev.weft.plugin.compiler.lift.Trace;
import dev.weft.plugin.compiler.splice.Backend;
import dev.weft.plugin.compiler.splice.CallArrears;
import dev.weft.plugin.compiler.splice.Cursor;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import dev.weft.plugin.compiler.splice.Heap;
import dev.weft.plugin.compiler.splice.PlanCode;
import dev.weft.plugin.compiler.splice.StopwatchCode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.DeoptimizeNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.ReturnNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.extended.FixedValueAnchorNode;
import jdk.graal.compiler.nodes.extended.StateSplitProxyNode;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.vm.ci.code.BytecodeFrame;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.ProfilingInfo;

/**
 * Puts a block method's kernels in front of its body. Whatever they turn down, the body does from the start.
 *
 * <pre>
 * if (checks of version 1 &amp;&amp; kernel 1 found its tables intact) { write the fields; return; }
 * if (checks of version 2 &amp;&amp; ...
 * original body
 * </pre>
 *
 * Until a call has been turned down, a failed check deoptimizes, and the body is there only if it is to be timed. Its
 * spills would be on every call's path, and it is most of the work of compiling. If most calls are turned down, the code
 * is thrown away.
 */
public final class BlockSplicer {
    private static final DeoptimizationReason TURNED_DOWN = DeoptimizationReason.RuntimeConstraint;

    private final Hosts hosts;
    private final Backend backend;
    private final Cursor cursor;
    private final Supplier<FrameState> atStart;
    private final Function<List<ValueNode>, FrameState> atEnd;
    /** Present unless a deoptimization follows a failed check. */
    private final Optional<CallArrears> calls;

    BlockSplicer(
            Hosts hosts,
            Backend backend,
            Cursor cursor,
            Supplier<FrameState> atStart,
            Function<List<ValueNode>, FrameState> atEnd,
            Optional<CallArrears> calls) {
        this.hosts = hosts;
        this.backend = backend;
        this.cursor = cursor;
        this.atStart = atStart;
        this.atEnd = atEnd;
        this.calls = calls;
    }

    public static void splice(
            StructuredGraph graph,
            BlockMethod method,
            Backend backend,
            Function<FixedNode, Optional<StopwatchCode>> timer) {
        FixedNode body = graph.start().next();
        Optional<StopwatchCode> timing = timer.apply(body);
        ProfilingInfo profile = graph.method().getProfilingInfo();
        boolean hasTurnedDown = profile.getDeoptimizationCount(TURNED_DOWN) > 0
                || profile.getDeoptimizationCount(DeoptimizationReason.NullCheckException) > 0;
        Optional<CallArrears> calls = hasTurnedDown ? Optional.of(new CallArrears()) : Optional.empty();
        Supplier<FrameState> atStart = () -> graph.start().stateAfter().duplicate();
        Cursor cursor = Cursor.before(body);
        List<Edge> toBody = new ArrayList<>();
        timing.ifPresent(code -> toBody.add(code.requireKernels(cursor, atStart).end(List.of())));

        BlockSplicer splicer = new BlockSplicer(method.hosts(), backend, cursor, atStart, _ -> noWayBack(graph), calls);
        for (Version version : method.versions()) {
            splicer.attempt(
                    version, results -> cursor.finish(new ReturnNode(results.isEmpty() ? null : results.getFirst())));
        }
        if (calls.isPresent()) {
            calls.get().turnedDown(cursor, atStart);
            toBody.add(cursor.end(List.of()));
        } else {
            cursor.finish(new DeoptimizeNode(DeoptimizationAction.InvalidateReprofile, TURNED_DOWN));
        }
        if (toBody.isEmpty()) {
            GraphUtil.killCFG(body);
        } else {
            List<ValueNode> unused = cursor.merge(toBody, _ -> atStart.get());
            cursor.finish(body);
        }
    }

    /**
     * Leaves the cursor on the path where a version does not apply.
     *
     * @param finish ends the path on which it does, given the results
     */
    void attempt(Version version, Consumer<List<ValueNode>> finish) {
        Plan plan = version.plan();
        PlanCode code = new PlanCode(
                cursor,
                new Heap(hosts, backend.meta(), phi -> phi),
                () -> cursor.graph().start().stateAfter().duplicate());
        List<Cursor> failures = new ArrayList<>();
        List<Slice> slices = Slices.of(plan.checks(), plan.kernel());
        // The results are used only if the kernel ran.
        Node done = hosts.graph().leaf(Op.DONE, Type.I32, 0);
        List<Node> resume = plan.resume().stream()
                .map(Nodes.replacer(Map.of(done, done.constant(1))))
                .toList();
        List<Node> later = Stream.concat(
                        resume.stream(), version.cells().stream().map(Trace.Cell::place))
                .toList();
        keepArithmeticHere(plan, code);
        for (Slice slice : slices) {
            for (Node check : slice.checks()) {
                List<Cursor> failed = code.check(List.of(check));
                if (calls.isEmpty() && isNullCheck(check)) {
                    // As a deoptimization it costs nothing: reading the array's length faults instead.
                    failed.forEach(path -> path.finish(new DeoptimizeNode(
                            DeoptimizationAction.InvalidateReprofile, DeoptimizationReason.NullCheckException)));
                } else {
                    failures.addAll(failed);
                }
            }
            boolean isLast = slice.equals(slices.getLast());
            if (isLast) {
                calls.ifPresent(count -> count.taken(cursor, atStart));
            }
            code.runKernel(slice.code(), plan.count(), backend.target(), isLast ? later : List.of());
            if (slice.comparesTables()) {
                failures.add(code.checkResultIsZero());
            }
        }
        finish.accept(handOver(version, resume, code));

        List<ValueNode> unused =
                cursor.merge(failures.stream().map(path -> path.end(List.of())).toList(), _ -> atStart.get());
    }

    /** Makes the stores that the kernel has left, and gives the results. */
    private List<ValueNode> handOver(Version version, List<Node> resume, PlanCode code) {
        int cells = version.cells().size();
        List<ValueNode> results = resume.subList(cells, cells + version.results()).stream()
                .map(code.scalars()::value)
                .toList();
        Supplier<FrameState> after = () -> atEnd.apply(results);
        for (int i = 0; i < cells; i++) {
            code.writeBack(version.cells().get(i), resume.get(i), hosts.graph().bool(true), after);
        }
        Iterator<Node> forStores = resume.listIterator(cells + version.results());
        for (Node place : version.scalarStores()) {
            code.storeIf(
                    place, forStores.next(), forStores.next().apply(Op.EQ, 0).apply(Op.NOT), after);
        }
        backend.count(code.scalars().value(version.plan().count()), cursor, after);
        cursor.append(new StateSplitProxyNode()).setStateAfter(after.get());
        return results;
    }

    private static boolean isNullCheck(Node check) {
        return check.is(Op.NOT)
                && check.arg(0).is(Op.EQ)
                && check.arg(0).arg(1).type() == Type.REF
                && check.arg(0).arg(1).isConstant();
    }

    /** Otherwise Graal computes the versions' common offsets at the method's start, and then has to spill them. */
    private void keepArithmeticHere(Plan plan, PlanCode code) {
        for (Node node : Nodes.reachable(plan.checks())) {
            if (node.type() == Type.I32 && hosts.meaning(node) instanceof Host.Outside(ValueNode parameter)) {
                code.scalars().bind(node, cursor.append(new FixedValueAnchorNode(parameter)));
            }
        }
    }

    /** No bytecode matches the state after a kernel. Graal refuses to compile a deoptimization that would need this. */
    private static FrameState noWayBack(StructuredGraph graph) {
        return graph.add(new FrameState(BytecodeFrame.INVALID_FRAMESTATE_BCI));
    }
}
