package dev.weft.lowering.interpreter;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The values of nodes at one moment, each worked out once. It has no I128 values. */
final class Evaluator {
    /** Gives the values of the nodes that read memory or the loop's state. */
    interface Reader {
        long read(Node node, Evaluator evaluator);
    }

    private final Heap heap;
    private final Reader reader;
    private final Map<Node, Long> values = new HashMap<>();

    Evaluator(Heap heap, Reader reader) {
        this.heap = heap;
        this.reader = reader;
    }

    long valueOf(Node root) {
        if (!values.containsKey(root)) {
            boolean ready = values.keySet().containsAll(root.args());
            for (Node node : ready ? List.of(root) : Nodes.reachable(List.of(root), n -> !values.containsKey(n))) {
                values.put(node, compute(node));
            }
        }
        return Objects.requireNonNull(values.get(root));
    }

    boolean holds(Node condition) {
        return valueOf(condition) != 0;
    }

    /** Where a LOAD or an ENTRY reads. */
    Heap.Location locate(Node read) {
        return Heap.locate(read.space(), valueOf(read.arg(0)), valueOf(read.arg(1)));
    }

    private long compute(Node node) {
        if (node.type() == Type.I128) {
            throw new UnsupportedOperationException("the interpreter has no 128-bit values");
        }
        return switch (node.op()) {
            case CONST, UNDEFINED -> node.immediate();
            case HOST -> heap.valueOf(node);
            case LENGTH, LOAD, ENTRY, MEMBER, ITERATION, CARRIED, SCAN, STEP, REMAINING, POINTER, DONE, RESULT ->
                reader.read(node, this);
            default -> {
                long[] args = new long[node.args().size()];
                Arrays.setAll(args, i -> valueOf(node.arg(i)));
                yield Arithmetic.evaluate(node.op(), node.type(), node.arg(0).type(), args, node.immediate());
            }
        };
    }
}
