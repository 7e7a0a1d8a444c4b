package dev.weft.lowering.interpreter;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Nest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Runs a loop one iteration at a time. A read outside its array gives zero, since it is either under a false mask or
 * behind a guard that fails.
 */
public final class LoopInterpreter {
    /**
     * How far a loop ran, and its carried values by then.
     *
     * @param exited whether the next iteration fails an EXIT guard before any other
     */
    public record Run(int iterations, List<Long> carried, boolean exited) {}

    private final Loop loop;
    private final Heap heap;
    private final Map<Node, Long> state = new HashMap<>();
    private int iteration;

    private LoopInterpreter(Loop loop, Heap heap) {
        this.loop = loop;
        this.heap = heap;
    }

    /** Runs until a guard fails, but for at most so many iterations. */
    public static Run run(Loop loop, Heap heap, int limit) {
        return new LoopInterpreter(loop, heap).run(limit);
    }

    private Run run(int limit) {
        List<Nest.Inner> loops = Nodes.reachable(loop.roots()).stream()
                .filter(node -> node.is(Op.ROUND))
                .map(round -> new Nest.Inner(round, round.arg(0)))
                .toList();
        Evaluator before = new Evaluator(heap, loops, this::read);
        List<Long> carried =
                loop.carried().stream().map(c -> before.valueOf(c.initial())).toList();
        List<Node> roots = loop.roots();
        for (; ; iteration++) {
            for (int i = 0; i < carried.size(); i++) {
                state.put(loop.carried().get(i).value(), carried.get(i));
            }
            Evaluator now = new Evaluator(heap, loops, this::read);
            Optional<Loop.Guard> failed = loop.guards().stream()
                    .filter(guard -> !now.holds(guard.holds()))
                    .findFirst();
            if (failed.isPresent() || iteration == limit) {
                return new Run(
                        iteration, carried, failed.isPresent() && failed.get().kind() == Loop.Guard.Kind.EXIT);
            }
            roots.forEach(now::valueOf);
            carried = loop.carried().stream().map(c -> now.valueOf(c.next())).toList();
            for (Loop.Store store : loop.stores()) {
                if (now.holds(store.mask())) {
                    heap.write(locate(store, now), store.value().type(), now.valueOf(store.value()));
                }
            }
        }
    }

    private long read(Node node, Evaluator now) {
        return switch (node.op()) {
            case ITERATION -> iteration;
            case CARRIED -> Objects.requireNonNull(state.get(node));
            case LENGTH -> now.valueOf(node.arg(0)) == 0 ? 0 : heap.length(now.valueOf(node.arg(0)));
            case LOAD, ENTRY -> load(node, now);
            default -> throw new IllegalArgumentException(node + " has no meaning in a loop");
        };
    }

    /** Memory as the iteration found it, under the stores that come before the load. */
    private long load(Node load, Evaluator now) {
        Heap.Location at = now.locate(load);
        Type type = load.type();
        long value = heap.contains(at, type) ? heap.read(at, type) : 0;
        for (Loop.Store store : loop.stores().subList(0, load.storesBefore())) {
            Heap.Location written = locate(store, now);
            for (int i = 0; i < type.bytes(); i++) {
                long index = at.offset() + i - written.offset();
                boolean covers = written.memory() == at.memory()
                        && index >= 0
                        && index < store.value().type().bytes();
                if (covers && now.holds(store.mask())) {
                    long stored = (now.valueOf(store.value()) >> (8 * index)) & 255;
                    value = (value & ~(255L << (8 * i))) | (stored << (8 * i));
                }
            }
        }
        return type.wrap(value);
    }

    private static Heap.Location locate(Loop.Store store, Evaluator now) {
        return Heap.locate(store.space(), now.valueOf(store.memory()), now.valueOf(store.position()));
    }
}
