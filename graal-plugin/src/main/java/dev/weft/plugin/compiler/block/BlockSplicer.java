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
import dev.weft.plugin.compiler.splice.Heap;
import dev.weft.plugin.compiler.splice.PlanCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * Until a call has been turned down, a deoptimization stands in for the body. The body's spills would be on every
 * call's path, and it is most of the work of compiling. If most calls are turned down, the code is thrown away.
 */
public final class BlockSplicer {
    private static final DeoptimizationReason TURNED_DOWN = DeoptimizationReason.RuntimeConstraint;

    private final StructuredGraph graph;
    private final Hosts hosts;
    private final Backend backend;
    private final Cursor cursor;
    private final boolean keepsBody;
    private final Optional<CallArrears> calls;

    private BlockSplicer(StructuredGraph graph, Hosts hosts, Backend backend) {
        this.graph = graph;
        this.hosts = hosts;
        this.backend = backend;
        this.cursor = Cursor.before(graph.start().next());
        ProfilingInfo profile = graph.method().getProfilingInfo();
        this.keepsBody = profile.getDeoptimizationCount(TURNED_DOWN) > 0
                || profile.getDeoptimizationCount(DeoptimizationReason.NullCheckException) > 0;
        this.calls = keepsBody ? Optional.of(new CallArrears()) : Optional.empty();
    }

    public static void splice(StructuredGraph graph, BlockMethod method, Backend backend) {
        FixedNode body = graph.start().next();
        BlockSplicer splicer = new BlockSplicer(graph, method.hosts(), backend);
        method.versions().forEach(splicer::attempt);
        if (splicer.keepsBody) {
            splicer.calls.ifPresent(count -> count.turnedDown(splicer.cursor, splicer::atStart));
            splicer.cursor.finish(body);
        } else {
            splicer.cursor.finish(new DeoptimizeNode(DeoptimizationAction.InvalidateReprofile, TURNED_DOWN));
            GraphUtil.killCFG(body);
        }
    }

    /** Returns from the method if a version applies, and leaves the cursor on the path where it does not. */
    private void attempt(Version version) {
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
                if (!keepsBody && isNullCheck(check)) {
                    // As a deoptimization it costs nothing: reading the array's length faults instead.
                    failed.forEach(path -> path.finish(new DeoptimizeNode(
                            DeoptimizationAction.InvalidateReprofile, DeoptimizationReason.NullCheckException)));
                } else {
                    failures.addAll(failed);
                }
            }
            boolean isLast = slice.equals(slices.getLast());
            if (isLast) {
                calls.ifPresent(count -> count.taken(cursor, this::atStart));
            }
            code.runKernel(slice.code(), plan.count(), backend.target(), isLast ? later : List.of());
            if (slice.comparesTables()) {
                failures.add(code.checkResultIsZero());
            }
        }
        int cells = version.cells().size();
        for (int i = 0; i < cells; i++) {
            code.writeBack(version.cells().get(i), resume.get(i), hosts.graph().bool(true), this::noWayBack);
        }
        backend.count(code.scalars().value(plan.count()), cursor, this::noWayBack);
        ValueNode result = resume.size() > cells ? code.scalars().value(resume.getLast()) : null;
        cursor.append(new StateSplitProxyNode()).setStateAfter(noWayBack());
        cursor.finish(new ReturnNode(result));

        List<ValueNode> unused =
                cursor.merge(failures.stream().map(path -> path.end(List.of())).toList(), _ -> atStart());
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

    private FrameState atStart() {
        return graph.start().stateAfter().duplicate();
    }

    /** No bytecode matches the state after a kernel. Graal refuses to compile a deoptimization that would need this. */
    private FrameState noWayBack() {
        return graph.add(new FrameState(BytecodeFrame.INVALID_FRAMESTATE_BCI));
    }
}
