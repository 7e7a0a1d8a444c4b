package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.LinearTable;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.ProxyNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.debug.ControlFlowAnchorNode;
import jdk.graal.compiler.nodes.extended.FixedValueAnchorNode;

/**
 * The loop that tests a {@link LinearTable}. An entry is compared with two before it, so the rows that it needs have
 * been checked. The differences are only collected, since the entries may be a key's multiples.
 *
 * <pre>
 * for (i = 0; i &lt; entries; i++) {
 *     if (t[i] == null || t[i].length &lt; 2) fail;
 *     faults |= t[i][0] ^ t[i &amp; i - 1][0] ^ t[i &amp; -i][0] | ...;
 * }
 * </pre>
 */
final class LinearTableCode {
    private static final int UNROLL = 8;
    private static final double HOLDS = 0.999;

    private final LinearTable table;
    private final Graph graph;
    private final PlanCode outer;
    private final Heap heap;
    private final Supplier<FrameState> state;

    /** @param state from which the interpreter can go on as if no check had been made */
    LinearTableCode(Node test, PlanCode outer, Heap heap, Supplier<FrameState> state) {
        this.table = LinearTable.of(test);
        this.graph = test.graph();
        this.outer = outer;
        this.heap = heap;
        this.state = state;
    }

    /** Continues where the table is linear, and gives the paths on which it is not. */
    List<Cursor> check() {
        List<Cursor> failures = new ArrayList<>(outer.check(table.canBeRead()));
        Cursor cursor = outer.scalars().cursor();
        ValueNode faults = loop(cursor);
        failures.add(cursor.require(cursor.add(new IntegerEqualsNode(faults, ConstantNode.forLong(0))), HOLDS));
        return failures;
    }

    private ValueNode loop(Cursor cursor) {
        // The loop's values must not become known to the code after it.
        PlanCode inner = new PlanCode(cursor, heap, state);
        ScalarCode code = inner.scalars();
        code.bind(table.array(), outer.scalars().value(table.array()));
        table.apart().forEach(array -> code.bind(array, outer.scalars().value(array)));
        Node base = graph.leaf(Op.CARRIED, Type.I32, 0);
        Node faults = graph.leaf(Op.CARRIED, Type.I64, 1);

        LoopBeginNode loop = cursor.beginLoop();
        loop.setStateAfter(state.get());
        List<ValuePhiNode> phis = Stream.of(base, faults)
                .map(variable -> Cursor.phi(loop, List.of(code.value(variable.constant(0)))))
                .toList();
        code.bind(base, phis.getFirst());
        code.bind(faults, phis.getLast());
        cursor.append(new ControlFlowAnchorNode());

        List<ValueNode> failed = List.of(code.value(faults.constant(1)));
        List<Edge> exits = new ArrayList<>();
        int step = Math.min(UNROLL, table.entries());
        for (int i = 0; i < step; i++) {
            Node entry = base.apply(Op.ADD, i);
            inner.check(table.canBeRead(entry)).forEach(path -> exits.add(path.end(failed)));
            Node lowestBit = i == 0 ? base.apply(Op.AND, base.apply(Op.NEG)) : base.constant(Integer.lowestOneBit(i));
            Node rest = i == 0 ? base.apply(Op.XOR, lowestBit) : base.apply(Op.ADD, i & (i - 1));
            faults = faults.apply(Op.OR, table.sum(List.of(entry, rest, lowestBit)));
            // Used at once, a row's words need no registers while the next row is checked.
            code.bind(faults, cursor.append(new FixedValueAnchorNode(code.value(faults))));
        }
        Node next = base.apply(Op.ADD, step);
        List<ValueNode> values = List.of(code.value(next), code.value(faults));
        inner.check(next.apply(Op.LT, table.entries()), 1 - (double) step / (table.entries() + 1))
                .forEach(path -> exits.add(path.end(List.of(values.getLast()))));
        cursor.repeat(loop, phis, values);

        ValueNode result = cursor.merge(exits, _ -> state.get()).getFirst();
        LoopExitNode exit = cursor.append(new LoopExitNode(loop));
        exit.setStateAfter(state.get());
        return ProxyNode.forValue(result, exit);
    }
}
