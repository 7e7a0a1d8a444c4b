package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Recurrences;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The state and the scratch arrays of a cipher or a hash, which are too many values for a variable each. They stand side
 * by side in a few variables. The pieces of a block keep their places in it, so carrying them takes no instruction.
 */
final class PackedState implements Carry {
    /** A loop with fewer than this many plain values keeps them apart, which saves it the shuffles. */
    private static final int FEWEST = 8;

    /** Of one instruction on a block. */
    private static final double BLOCK_LATENCY = 5;

    /** The results are Lasts and Recurrences. */
    record Of(List<Result> results) implements Strategy {
        static Of in(Body body) {
            Recurrences recurrences = Recurrences.of(body.results());
            // A value that is handed on unchanged would make the order of assignments matter.
            List<Result> all = body.results().stream()
                    .filter(result ->
                            result instanceof Last || recurrences.delays().contains(result))
                    .filter(result -> !body.runsOnce() && !movesCarried(next(result)))
                    .distinct()
                    .toList();
            List<Result> packed = new ArrayList<>(all.size() >= FEWEST ? all : List.of());
            if (holdsChains(recurrences)) {
                packed.addAll(recurrences.chains());
            }
            return new Of(packed);
        }

        @Override
        public Carry start(Start start) {
            return new PackedState(start, results);
        }

        @Override
        public double latency(Recipe recipe) {
            Map<Node, Double> since = new HashMap<>();
            List<Node> nexts = Recurrences.of(results).chains().stream()
                    .map(Recurrence::next)
                    .toList();
            for (Node node : Nodes.reachable(nexts)) {
                double own = node.type() == Type.I128 && !node.op().movesBytes() ? BLOCK_LATENCY : 0;
                node.args().stream()
                        .filter(since::containsKey)
                        .map(since::get)
                        .max(Double::compare)
                        .or(() -> Optional.of(0.0).filter(_ -> node.is(Op.CARRIED)))
                        .ifPresent(before -> since.put(node, before + own));
            }
            return since.values().stream().max(Double::compare).orElse(0.0);
        }
    }

    private record Slot(int variable, int offset) {}

    private final Context context;
    private final Map<Result, Slot> slots = new LinkedHashMap<>();
    private final List<Value.Variable> variables = new ArrayList<>();

    private PackedState(Strategy.Start start, List<Result> results) {
        this.context = start.context();
        Map<Node, Integer> blocks = new HashMap<>();
        int count = 0;
        int shared = 0;
        int used = context.vectorSize();
        for (Result result : results) {
            Node first = next(result).byteAt(0);
            if (isPieceOfBlock(next(result))) {
                count += blocks.putIfAbsent(first.arg(0), count) == null ? 1 : 0;
                Slot own = new Slot(blocks.getOrDefault(first.arg(0), 0), (int) first.immediate());
                if (slots.entrySet().stream()
                        .noneMatch(other -> overlap(other.getKey(), other.getValue(), result, own))) {
                    slots.put(result, own);
                    continue;
                }
            }
            int size = result.type().bytes();
            used = Math.ceilDiv(used, size) * size;
            if (used + size > context.vectorSize()) {
                shared = count++;
                used = 0;
            }
            slots.put(result, new Slot(shared, used));
            used += size;
        }
        for (int i = 0; i < count; i++) {
            variables.add(context.kernel().variable(pack(start.step(), i, Result::initial, 0)));
        }
    }

    /** Whether the chains are all pieces of blocks. Their rounds then gain without any lanes. */
    static boolean holdsChains(Recurrences recurrences) {
        return !recurrences.chains().isEmpty()
                && recurrences.chains().stream().allMatch(chain -> isPieceOfBlock(chain.next()));
    }

    /** The recurrence of a CARRIED node, if it is kept here. */
    Optional<Recurrence> of(Node carried) {
        return slots.keySet().stream()
                .flatMap(result ->
                        result instanceof Recurrence each && each.value().equals(carried)
                                ? Stream.of(each)
                                : Stream.empty())
                .findFirst();
    }

    Source.Register start(Result result) {
        Slot slot = Objects.requireNonNull(slots.get(result));
        return new Source.Register(variables.get(slot.variable()), slot.offset());
    }

    @Override
    public Runnable step(Step step) {
        List<Value> values = IntStream.range(0, variables.size())
                .mapToObj(i -> pack(step, i, PackedState::next, step.recipe().iterations() - 1))
                .toList();
        return () -> IntStream.range(0, values.size())
                .forEach(i -> context.kernel().assign(variables.get(i), values.get(i)));
    }

    @Override
    public Map<Result, Value> finish(Step step) {
        Map<Result, Value> values = new HashMap<>();
        slots.forEach((result, slot) -> {
            List<Source> bytes = new ArrayList<>(Collections.nCopies(context.vectorSize(), Source.ANY));
            for (int i = 0; i < result.type().bytes(); i++) {
                bytes.set(i, new Source.Register(variables.get(slot.variable()), slot.offset() + i));
            }
            values.put(result, context.emitter().firstLane(result.type(), step.gather(bytes)));
        });
        return values;
    }

    private Value pack(Step step, int variable, Function<Result, Node> part, int iteration) {
        List<Lane> bytes = new ArrayList<>(Collections.nCopies(context.vectorSize(), step.free()));
        slots.forEach((result, slot) -> {
            for (int i = 0; i < result.type().bytes() && slot.variable() == variable; i++) {
                bytes.set(slot.offset() + i, new Lane(part.apply(result), iteration, i));
            }
        });
        return step.gather(step.sources(bytes, Type.I8));
    }

    private static boolean overlap(Result one, Slot first, Result other, Slot second) {
        return first.variable() == second.variable()
                && first.offset() < second.offset() + other.type().bytes()
                && second.offset() < first.offset() + one.type().bytes();
    }

    private static Node next(Result result) {
        return result.roots().getFirst();
    }

    private static boolean movesCarried(Node value) {
        return Nodes.reachable(List.of(value), node -> node.op().movesBytes() || node.is(Op.CARRIED)).stream()
                .anyMatch(node -> node.is(Op.CARRIED));
    }

    /** Whether a value is some neighbouring bytes of a computed block, in order. */
    private static boolean isPieceOfBlock(Node value) {
        if (!value.is(Op.CONCAT)) {
            return false;
        }
        Node first = value.arg(0);
        return first.is(Op.BYTE)
                && first.arg(0).type() == Type.I128
                && first.immediate() + value.args().size() <= Type.I128.bytes()
                && IntStream.range(0, value.args().size())
                        .allMatch(i -> value.arg(i).equals(first.arg(0).byteAt((int) first.immediate() + i)));
    }
}
