package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Folder;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.UpperHalf;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hands a {@link Folder} the bytes of each step, wherever they are: in memory, or in the lanes of computed values. */
record FoldedMessage(Fold fold, Optional<UpperHalf> upper) implements Strategy {
    static FoldedMessage of(Fold fold, Body body) {
        return new FoldedMessage(
                fold,
                body.results().stream()
                        .flatMap(result ->
                                result instanceof UpperHalf half && half.fold().equals(fold)
                                        ? Stream.of(half)
                                        : Stream.empty())
                        .findFirst());
    }

    @Override
    public Carry start(Start start) {
        Context context = start.context();
        Folder.State state = fold.folder().start(context.kernel(), context.emitter(), context.vectorSize());
        return new Carry() {
            @Override
            public Runnable step(Step step) {
                List<Source> message = message(step);
                return state.take(message.size(), message::get);
            }

            @Override
            public Map<Result, Value> finish(Step step) {
                Value value = state.finish();
                Map<Result, Value> values =
                        new HashMap<>(Map.of(fold, context.emitter().firstLane(fold.type(), value)));
                upper.ifPresent(half -> values.put(half, secondLong(value, context)));
                return values;
            }
        };
    }

    private static Value secondLong(Value register, Context context) {
        List<Source> bytes = IntStream.range(0, context.vectorSize())
                .<Source>mapToObj(at -> at < Long.BYTES ? new Source.Register(register, Long.BYTES + at) : Source.ANY)
                .toList();
        return context.emitter().firstLane(Type.I64, context.emitter().gather(bytes));
    }

    private List<Source> message(Step step) {
        int each = fold.bytes().size();
        List<Lane> lanes = IntStream.range(0, step.recipe().iterations() * each)
                .mapToObj(at -> new Lane(fold.bytes().get(at % each), at / each))
                .toList();
        List<Source> message = new ArrayList<>();
        while (message.size() < lanes.size()) {
            int length = Math.min(step.recipe().vectorSize(), lanes.size() - message.size());
            message.addAll(step.sources(lanes.subList(message.size(), message.size() + length), Type.I8)
                    .subList(0, length));
        }
        return message;
    }

    @Override
    public List<List<Node>> alike() {
        return List.of(fold.bytes());
    }

    @Override
    public double latency(Recipe recipe) {
        return fold.folder().latency();
    }

    @Override
    public int longStep(int vectorSize) {
        return fold.folder().registersToHideLatency(vectorSize)
                * vectorSize
                / fold.bytes().size();
    }

    @Override
    public int widestVector(Target target) {
        return fold.folder().widestVector(target);
    }

    @Override
    public Ends ends() {
        Folder folder = fold.folder();
        return new Ends(folder.fewestTrips(), folder.spared(), true, folder.fixedCycles());
    }
}
