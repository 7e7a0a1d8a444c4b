package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import java.util.ArrayList;
import java.util.List;
import jdk.graal.compiler.nodes.AbstractMergeNode;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.MergeNode;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.AndNode;
import jdk.graal.compiler.nodes.calc.ConditionalNode;
import jdk.graal.compiler.nodes.calc.IntegerLessThanNode;
import jdk.graal.compiler.nodes.calc.LeftShiftNode;
import jdk.graal.compiler.nodes.calc.MulNode;
import jdk.graal.compiler.nodes.calc.OrNode;

/**
 * Makes room for kernels at the top of a loop's body, so that they go on after the loop has done an odd iteration.
 *
 * <pre>
 * for (countdown = 0; ; countdown--) {
 *     if (countdown == 0) { kernels; countdown = their pause + patience; }
 *     original body
 * }
 * </pre>
 *
 * Patience is zero after an attempt that paid, and grows with each one that did not. It shares a register with the
 * countdown.
 */
final class Resumption {
    private static final int PATIENCE_BITS = 10;

    /** Even, so that attempts that are this far apart, and one more, meet every phase of a block. */
    private static final int MOST_PATIENCE = (1 << PATIENCE_BITS) - 2;

    private static final double IS_DUE = 0.3;

    private final LoopBeginNode loop;
    private final List<ValuePhiNode> phis;
    private final LoopStates states;
    private final FixedNode body;
    private final Cursor cursor;
    private final List<ValueNode> current = new ArrayList<>();
    private final List<Edge> toBody = new ArrayList<>();
    private final long arrears = Arrears.newWord();

    /** The countdown less one, over the patience. It is negative when an attempt is due. */
    private final ValuePhiNode schedule;

    Resumption(LoopBeginNode loop, List<ValuePhiNode> phis, LoopStates states) {
        this.loop = loop;
        this.phis = phis;
        this.states = states;
        this.body = loop.next();
        this.cursor = Cursor.before(body);
        for (ValuePhiNode phi : phis) {
            current.add(Cursor.phi(loop, phi.values().snapshot()));
            current.getLast().setStamp(phi.stamp(NodeView.DEFAULT));
        }
        this.schedule = Cursor.phi(loop, List.of(constant(-1 << PATIENCE_BITS)));
        Cursor waiting = cursor.require(cursor.add(new IntegerLessThanNode(schedule, constant(0))), IS_DUE);
        arrive(waiting, current, new AddNode(schedule, constant(-1 << PATIENCE_BITS)));
    }

    /** Where an attempt is due. */
    Cursor cursor() {
        return cursor;
    }

    /** The values of the loop's phis there. */
    List<ValueNode> current() {
        return List.copyOf(current);
    }

    /** Ends a path on which no kernel is of use for the foreseeable future. */
    void giveUp(Cursor path) {
        arrive(path, current, schedule(constant(MOST_PATIENCE), constant(MOST_PATIENCE)));
    }

    /** Ends a path on which the entry checks failed. A few more iterations may bring the state that a kernel needs. */
    void retry(Cursor path) {
        ValueNode patience = limited(new AddNode(patience(), constant(1)));
        wait(path, current, new AddNode(patience, constant(1)), patience, constant(0));
    }

    /** Ends a path on which a state machine is between two edges of its blocks. */
    void awaitEdge(Cursor path) {
        arrive(path, current, new OrNode(schedule, constant(-1 << PATIENCE_BITS)));
    }

    /** Ends a path on which a kernel has run, with the values that it left. */
    void resume(Cursor path, List<ValueNode> values, PlanCode code, Node done, Node pause, int fewestTrips) {
        ValueNode longer = limited(new AddNode(new MulNode(patience(), constant(4)), constant(3)));
        ValueNode patience = path.add(new ConditionalNode(
                code.scalars().condition(done.apply(Op.LT, Math.max(1, fewestTrips))), longer, constant(0)));
        ValueNode iterations = new AddNode(code.scalars().value(pause), patience);
        wait(path, values, iterations, patience, code.scalars().value(Arrears.credit(done)));
    }

    /** Leads all the paths into the original body, whose phis now merge them. */
    void close() {
        FrameState atHeader = states.with(current);
        MergeNode merge = loop.graph().add(new MergeNode());
        toBody.forEach(edge -> merge.addForwardEnd(edge.end()));
        // The phis keep their identity, because the plans of inner loops refer to them.
        for (int i = 0; i < phis.size(); i++) {
            move(phis.get(i), merge, i);
        }
        ValuePhiNode next = Cursor.phi(
                merge, toBody.stream().map(edge -> edge.values().getLast()).toList());
        loop.loopEnds().forEach(_ -> schedule.addInput(next));
        merge.setStateAfter(loop.stateAfter());
        loop.setStateAfter(atHeader);
        merge.setNext(body);
    }

    private void move(ValuePhiNode phi, AbstractMergeNode merge, int index) {
        phi.values().clear();
        phi.setMerge(merge);
        toBody.forEach(edge -> phi.addInput(edge.values().get(index)));
    }

    private void wait(Cursor path, List<ValueNode> values, ValueNode iterations, ValueNode patience, ValueNode credit) {
        ValueNode wait = path.add(iterations);
        Arrears.settle(arrears, path.add(new AddNode(wait, credit)), path, () -> states.with(values));
        arrive(path, values, schedule(wait, patience));
    }

    /** The iteration that follows the attempt is the first of those to wait for. */
    private ValueNode schedule(ValueNode iterations, ValueNode patience) {
        return new OrNode(new LeftShiftNode(new AddNode(iterations, constant(-2)), constant(PATIENCE_BITS)), patience);
    }

    private ValueNode patience() {
        return cursor.add(new AndNode(schedule, constant((1 << PATIENCE_BITS) - 1)));
    }

    private ValueNode limited(ValueNode patience) {
        ValueNode wanted = cursor.add(patience);
        ValueNode most = constant(MOST_PATIENCE);
        return cursor.add(new ConditionalNode(cursor.add(new IntegerLessThanNode(wanted, most)), wanted, most));
    }

    private void arrive(Cursor path, List<ValueNode> values, ValueNode nextSchedule) {
        List<ValueNode> all = new ArrayList<>(values);
        all.add(path.add(nextSchedule));
        toBody.add(path.end(all));
    }

    private ValueNode constant(int value) {
        return ConstantNode.forInt(value, loop.graph());
    }
}
