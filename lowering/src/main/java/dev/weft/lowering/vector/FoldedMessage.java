package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Folder;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Hands a {@link Folder} the bytes of each step, wherever they are: in memory, or in the lanes of computed values. */
record FoldedMessage(Fold fold) implements Strategy {
    /** A carry-less multiplication, and two additions. */
    private static final double LATENCY = 8;

    private static final int REGISTERS_TO_HIDE_LATENCY = 4;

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
                return Map.of(fold, context.emitter().firstLane(fold.type(), state.finish()));
            }
        };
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
        return LATENCY;
    }

    @Override
    public int longStep(int vectorSize) {
        return REGISTERS_TO_HIDE_LATENCY * vectorSize / fold.bytes().size();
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
