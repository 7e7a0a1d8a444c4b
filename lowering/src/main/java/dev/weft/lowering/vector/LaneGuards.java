package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Emitter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tests a body's lane guards in one step, with as few branches as it can. */
record LaneGuards(Body body, Context context) {

    /** The failures that differ only in the members that they test, as those of a decoder's four characters do. */
    static List<List<Node>> alike(Body body) {
        UnaryOperator<Node> shape = Nodes.rewriter(
                node -> node.is(Op.MEMBER) && body.streams().get(node.stream()).stride() != 0
                        ? node.graph().member(node.type(), node.stream(), 0)
                        : node);
        return List.copyOf(failures(body).stream()
                .collect(Collectors.groupingBy(shape, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static List<Node> failures(Body body) {
        return body.laneGuards().stream()
                .map(guard -> guard.apply(Op.NOT))
                .distinct()
                .toList();
    }

    /** Leaves the kernel if any fails. Their lanes may be in any order for that. */
    void leaveOnFailure(Step step) {
        Emitter emitter = context.emitter();
        Map<Type, Value> byLane = new LinkedHashMap<>();
        List<Node> failures = failures(body);
        List<List<Node>> families = failures.stream()
                .map(failure -> {
                    List<Node> family = step.recipe().families().of(failure);
                    return failures.containsAll(family) ? family : List.of(failure);
                })
                .distinct()
                .toList();
        for (List<Node> family : families) {
            Type lane = Type.integer(Families.laneType(family.getFirst()).bytes());
            int register = 0;
            for (List<Lane> lanes : step.spread(family, lane, passes())) {
                Value fails = step.mask(lanes, lane);
                Value running = step.running(lane, family.size(), register++);
                byLane.merge(
                        lane,
                        running == null ? fails : emitter.combineMasks(Op.AND, lane, fails, running),
                        (a, b) -> emitter.combineMasks(Op.OR, lane, a, b));
            }
        }
        byLane.forEach((lane, mask) -> context.kernel().leaveIf(emitter.anyLane(lane, mask)));
    }

    /** Stops a sweep at the first iteration in which one fails. */
    void stopAtFailure(Step step) {
        Map<Integer, Node> byLane = new LinkedHashMap<>();
        for (Node failure : failures(body)) {
            byLane.merge(Families.laneType(failure).bytes(), failure, (a, b) -> a.apply(Op.OR, b));
        }
        List<Value> masks = new ArrayList<>();
        for (Node failure : byLane.values()) {
            List<Lane> inOrder = IntStream.range(0, step.recipe().vectorSize())
                    .mapToObj(i -> i < step.recipe().iterations() ? new Lane(failure, i) : passes())
                    .toList();
            masks.add(step.mask(inOrder, Type.I8));
        }
        Emitter emitter = context.emitter();
        context.kernel()
                .stopAt(emitter.laneBits(masks.stream()
                        .reduce((a, b) -> emitter.combineMasks(Op.OR, Type.I8, a, b))
                        .orElseThrow()));
    }

    private Lane passes() {
        return new Lane(body.graph().bool(false), 0);
    }
}
