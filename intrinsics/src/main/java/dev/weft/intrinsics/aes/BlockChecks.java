package dev.weft.intrinsics.aes;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/**
 * The conditions to test, in order, before one block runs as a kernel. Of the many bounds checks on one array, only
 * those at the two ends remain.
 *
 * <pre>
 * at &lt; n, at + 1 &lt; n, ..., at + 15 &lt; n    becomes    at &lt; n, at + 15 &lt; n    (all unsigned)
 * </pre>
 */
final class BlockChecks {
    /** So that no range of offsets is wide enough to wrap around. */
    private static final int FARTHEST_OFFSET = 1 << 24;

    /** The checks {@code base + offset < length} that differ only in their offset. */
    private record Range(Node base, Node length) {}

    private record Bound(Range range, long offset) {}

    private BlockChecks() {}

    /** @param blocks what {@link AesRecognition} made of {@code method} */
    static List<Node> of(Loop method, Loop blocks) {
        List<Node> checks = withRangesMerged(blocks.guards());
        for (Node node : Nodes.reachable(method.roots())) {
            if (node.is(Op.LOAD) && node.storesBefore() > 0 && !isPrivate(node.arg(0), method.origin())) {
                // The kernel reads this before the stores that the code does first.
                for (Store store : method.stores().subList(0, node.storesBefore())) {
                    if (store.space().mayAlias(node.space())) {
                        checks.add(node.arg(0).apply(Op.EQ, store.memory()).apply(Op.NOT));
                    }
                }
            }
        }
        return checks.stream().filter(check -> !check.isConstant(1)).distinct().toList();
    }

    private static boolean isPrivate(Node array, Origin origin) {
        return origin.table(array).map(Origin.Table::proved).orElse(false);
    }

    /** A range is checked where its first guard was, since all its guards read the same things. */
    private static List<Node> withRangesMerged(List<Guard> guards) {
        List<Node> conditions = guards.stream()
                .map(guard -> guard.mask().apply(Op.NOT).apply(Op.OR, guard.condition()))
                .toList();
        Map<Range, LongSummaryStatistics> offsets = new HashMap<>();
        conditions.stream().flatMap(condition -> bound(condition).stream()).forEach(bound -> offsets.computeIfAbsent(
                        bound.range(), _ -> new LongSummaryStatistics())
                .accept(bound.offset()));
        List<Node> checks = new ArrayList<>();
        for (Node condition : conditions) {
            Range range = bound(condition).map(Bound::range).orElse(null);
            LongSummaryStatistics seen = offsets.get(range);
            if (range == null || seen == null) {
                checks.add(condition);
                continue;
            }
            if (!range.base().isConstant() || seen.getMin() < 0) {
                checks.add(range.base().apply(Op.ADD, seen.getMin()).apply(Op.ULT, range.length()));
            }
            checks.add(range.base().apply(Op.ADD, seen.getMax()).apply(Op.ULT, range.length()));
        }
        return checks;
    }

    private static Optional<Bound> bound(Node condition) {
        if (!condition.is(Op.ULT) || !condition.arg(1).is(Op.LENGTH)) {
            return Optional.empty();
        }
        Sum index = Sum.of(condition.arg(0));
        return Optional.of(new Bound(new Range(index.base(), condition.arg(1)), index.constant()))
                .filter(bound -> Math.abs(bound.offset()) < FARTHEST_OFFSET);
    }
}
