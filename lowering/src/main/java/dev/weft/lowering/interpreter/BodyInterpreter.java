package dev.weft.lowering.interpreter;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Runs a body as a kernel may: the entry checks, and then steps that do all their loads, whatever the masks, before
 * any store. It faults on a read outside an array, and on two stores of a step to one byte.
 */
public final class BodyInterpreter {
    /**
     * How far a body ran, and the values to resume from.
     *
     * @param trips the entry's count, or zero if its trip checks fail
     */
    public record Run(long trips, int done, List<Long> resume) {}

    private final Body body;
    private final List<Node> nodes;
    private final Heap heap;
    private final int step;
    private final Evaluator scalars;
    private final Map<Node, Map<Integer, Long>> scans = new HashMap<>();
    /** By packed stream. A step that fails is the last, so its count does not matter. */
    private final Map<Integer, Integer> dropped = new HashMap<>();

    private List<Long> results;
    private int done;

    private BodyInterpreter(Body body, Heap heap, int step) {
        this.body = body;
        this.nodes = Nodes.reachable(body.roots());
        this.heap = heap;
        this.step = Math.min(step, body.maxStep());
        this.scalars = new Evaluator(heap, List.of(), this::readScalar);
        this.results = List.of();
    }

    /** Runs at most {@code limit} iterations. With none done, there is nothing to resume from. */
    public static Run run(Body body, Heap heap, int step, int limit) {
        return new BodyInterpreter(body, heap, step).run(limit);
    }

    private Run run(int limit) {
        Entry entry = body.entry();
        if (!allHold(entry.tripChecks())) {
            return new Run(0, 0, List.of());
        }
        long trips = Type.I32.unsigned(scalars.valueOf(entry.trips()));
        if (!allHold(entry.safetyChecks())) {
            return new Run(trips, 0, List.of());
        }
        long count = Math.min(Type.I32.unsigned(scalars.valueOf(entry.safeTrips())), limit);
        if (!allHold(entry.overlapChecks())) {
            return new Run(trips, 0, List.of());
        }
        // Scalar code reads its invariants before the kernel stores anything.
        nodes.stream().filter(Node::isInvariant).forEach(scalars::valueOf);
        results = body.results().stream()
                .map(result -> scalars.valueOf(result.initial()))
                .toList();
        boolean running = tablesMatch();
        while (running && done < count) {
            running = step((int) Math.min(step, count - done));
        }
        return new Run(trips, done, body.resume().stream().map(scalars::valueOf).toList());
    }

    private boolean allHold(List<Node> checks) {
        return checks.stream().allMatch(scalars::holds);
    }

    private boolean tablesMatch() {
        Evaluator first = lane(0, results);
        return body.tableChecks().stream()
                .allMatch(check -> IntStream.range(0, check.actual().size())
                        .allMatch(i -> first.valueOf(check.actual().get(i))
                                == first.valueOf(check.expected().get(i))));
    }

    private boolean step(int iterations) {
        Map<Heap.Location, Long> writes = new HashMap<>();
        List<Long> state = results;
        for (int iteration = done; iteration < done + iterations; iteration++) {
            Evaluator lane = lane(iteration, state);
            if (!body.nest().checks().stream().allMatch(check -> lane.holds(check.condition()))) {
                return false;
            }
            nodes.stream().filter(node -> node.loops() == 0).forEach(lane::valueOf);
            if (!body.laneGuards().stream().allMatch(lane::holds)) {
                return false;
            }
            for (Body.Store store : body.stores()) {
                write(store, iteration, lane, writes);
            }
            state = new ResultUpdates(body.results(), state, iteration, lane).after();
        }
        writes.forEach((at, value) -> heap.write(at, Type.I8, value));
        results = state;
        done += iterations;
        return true;
    }

    private void write(Body.Store store, int iteration, Evaluator lane, Map<Heap.Location, Long> writes) {
        Stream stream = body.streams().get(store.stream());
        boolean writesAll = stream.packing() == Packing.EVERY;
        int back = dropped.getOrDefault(store.stream(), 0) * stream.stride();
        for (int i = 0;
                (writesAll || lane.holds(store.mask()))
                        && i < store.value().type().bytes();
                i++) {
            Heap.Location at = locate(store.stream(), iteration, lane).plus((long) store.offset() + i - back);
            if (writes.put(at, lane.valueOf(store.value()) >> (8 * i)) != null && !writesAll) {
                throw new Heap.Fault("two stores to " + at);
            }
        }
        if (stream.isPacked() && !lane.holds(store.mask())) {
            dropped.merge(store.stream(), 1, Integer::sum);
        }
    }

    private Evaluator lane(int iteration, List<Long> state) {
        return new Evaluator(heap, body.nest().loops(), (node, lane) -> switch (node.op()) {
            case SCAN -> scan(node, iteration, lane);
            case ITERATION -> iteration;
            case MEMBER -> heap.read(locate(node.stream(), iteration, lane).plus(node.offset()), node.type());
            case CARRIED -> state.get(recurrenceOf(node));
            default -> node.isInvariant() || node.args().isEmpty() ? scalars.valueOf(node) : readScalar(node, lane);
        });
    }

    /** Every node is evaluated in every iteration, so the earlier values are there. */
    private long scan(Node node, int iteration, Evaluator lane) {
        Map<Integer, Long> values = scans.computeIfAbsent(node, _ -> new HashMap<>());
        long earlier = iteration < node.lag()
                ? lane.valueOf(node.arg(1 + iteration))
                : Objects.requireNonNull(values.get(iteration - node.lag()));
        long value = ResultUpdates.apply(node.scanned(), node.type(), earlier, lane.valueOf(node.arg(0)));
        values.put(iteration, value);
        return value;
    }

    private int recurrenceOf(Node value) {
        return IntStream.range(0, body.results().size())
                .filter(i -> switch (body.results().get(i)) {
                                    case Fold fold -> fold.definition();
                                    case Result.UpperHalf half -> half.definition();
                                    case Result other -> other;
                                }
                                instanceof Recurrence each
                        && each.value().equals(value))
                .findFirst()
                .orElseThrow();
    }

    private Heap.Location locate(int index, int iteration, Evaluator lane) {
        Stream stream = body.streams().get(index);
        Heap.Location at = stream.isIndexed()
                ? Heap.locate(stream.space(), lane.valueOf(stream.memory()), lane.valueOf(stream.start()))
                : Heap.locate(stream.space(), scalars.valueOf(stream.memory()), scalars.valueOf(stream.start()))
                        .plus((long) iteration * stream.stride());
        if (!heap.contains(at, Type.I8) || !heap.contains(at.plus(stream.extent() - 1L), Type.I8)) {
            throw new Heap.Fault("stream " + index + " leaves its array at " + at);
        }
        return at;
    }

    private long readScalar(Node node, Evaluator evaluator) {
        return switch (node.op()) {
            case LENGTH -> heap.length(evaluator.valueOf(node.arg(0)));
            case LOAD -> heap.read(evaluator.locate(node), node.type());
            case STEP -> step;
            case DONE -> done;
            case RESULT -> results.get((int) node.immediate());
            default -> throw new IllegalArgumentException(node + " has no meaning in scalar code");
        };
    }
}
