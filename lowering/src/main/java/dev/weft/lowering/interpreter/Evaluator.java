package dev.weft.lowering.interpreter;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.nest.Work;
import dev.weft.lowering.stream.Nest;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The values of nodes at one moment, each worked out once. It has no I128 values. */
final class Evaluator {
    /** Gives the values of the nodes that read memory or the loop's state. */
    interface Reader {
        long read(Node node, Evaluator evaluator);
    }

    private final Heap heap;
    private final Reader reader;
    private final Map<Node, Long> values = new HashMap<>();

    private final List<Nest.Inner> loops;

    /** The round of an inner loop that the values are for, or a path of 0 outside them all. */
    private final InnerLoop scope;

    private final @Nullable Evaluator outside;

    Evaluator(Heap heap, List<Nest.Inner> loops, Reader reader) {
        this(heap, loops, reader, new InnerLoop(0), null);
    }

    private Evaluator(Heap heap, List<Nest.Inner> loops, Reader reader, InnerLoop scope, @Nullable Evaluator outside) {
        this.heap = heap;
        this.loops = loops;
        this.reader = reader;
        this.scope = scope;
        this.outside = outside;
    }

    long valueOf(Node root) {
        if (outside != null && !scope.holds(root)) {
            return outside.valueOf(root);
        }
        if (!values.containsKey(root)) {
            boolean ready = values.keySet().containsAll(root.args());
            for (Node node : ready
                    ? List.of(root)
                    : Nodes.reachable(List.of(root), n -> n.loops() == scope.path() && !values.containsKey(n))) {
                values.put(node, compute(node));
            }
        }
        return Objects.requireNonNull(values.get(root));
    }

    /** If the condition lies in an inner loop: whether it holds in every round. */
    boolean holds(Node condition) {
        int further = condition.loops() & ~scope.path();
        if (further == 0) {
            return valueOf(condition) != 0;
        }
        Nest.Inner inner = inner(new InnerLoop(scope.path() | Integer.lowestOneBit(further)));
        return LongStream.range(0, rounds(inner))
                .allMatch(round -> inRound(inner, round).holds(condition));
    }

    private long afterRounds(Node last) {
        Nest.Inner inner = inner(InnerLoop.of(last));
        long value = valueOf(last.arg(0));
        for (long round = 0; round < rounds(inner); round++) {
            Evaluator inside = inRound(inner, round);
            inside.values.put(InnerLoop.partialOf(last), value);
            value = inside.valueOf(last.arg(1));
        }
        return value;
    }

    /** Beyond the limit a guard fails. */
    private long rounds(Nest.Inner inner) {
        return Math.min(valueOf(inner.count()), Work.MOST_ROUNDS);
    }

    private Evaluator inRound(Nest.Inner inner, long round) {
        Evaluator inside = new Evaluator(heap, loops, reader, inner.loop(), this);
        inside.values.put(inner.round(), round);
        return inside;
    }

    private Nest.Inner inner(InnerLoop loop) {
        return new Nest(loops, List.of()).inner(loop);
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
            case FINAL -> afterRounds(node);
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
