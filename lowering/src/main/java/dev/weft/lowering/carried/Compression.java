package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.branches.Masks;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Finds cursors that the data moves on by one element or none, and makes their stores {@linkplain Packing packed}. The
 * cursor is then a mere count.
 *
 * <pre>
 * if (keep) out[n++] = x;    =>    packed out[n0 + ITERATION] = x where keep;  n += keep ? 1 : 0
 * </pre>
 */
public final class Compression {
    public static final String NAME = "compression";

    private final Loop loop;
    private final Carried cursor;
    private final Node kept;
    private final UnaryOperator<Node> ifAllWereKept;

    private Compression(Loop loop, Carried cursor, Node kept) {
        this.loop = loop;
        this.cursor = cursor;
        this.kept = kept;
        this.ifAllWereKept = Nodes.replacer(Map.of(
                cursor.value(), cursor.initial().apply(Op.ADD, loop.graph().iteration())));
    }

    public static Loop run(Loop loop, Target target) {
        Loop result = loop;
        for (int i = 0; i < loop.carried().size(); i++) {
            result = compress(result, result.carried().get(i), target).orElse(result);
        }
        return result;
    }

    private static Optional<Loop> compress(Loop loop, Carried cursor, Target target) {
        boolean placesStores = loop.stores().stream().anyMatch(store -> uses(store.position(), cursor));
        if (cursor.value().type() != Type.I32 || !placesStores || loop.isNest()) {
            return Optional.empty();
        }
        return Reductions.findUncut(cursor)
                .map(Reductions.Found::reduction)
                .filter(sum -> sum.op() == Op.ADD && isBit(sum.term()))
                .map(sum -> Masks.shorten(isOne(sum.term())))
                .flatMap(kept -> new Compression(loop, cursor, kept).rewrite(target));
    }

    private static boolean isBit(Node term) {
        Range range = new Ranges().of(term);
        return range.min() == 0 && range.max() == 1;
    }

    private static Node isOne(Node bit) {
        if (!bit.is(Op.SELECT)) {
            return bit.apply(Op.EQ, 0).apply(Op.NOT);
        }
        Node test = bit.arg(0);
        return test.apply(Op.AND, isOne(bit.arg(1)))
                .apply(Op.OR, test.apply(Op.NOT).apply(Op.AND, isOne(bit.arg(2))));
    }

    private Optional<Loop> rewrite(Target target) {
        List<Store> stores = new ArrayList<>();
        for (Store store : loop.stores()) {
            Optional<Store> rewritten = uses(store.position(), cursor) ? packed(store, target) : Optional.of(store);
            if (rewritten.isEmpty()) {
                return Optional.empty();
            }
            stores.add(rewritten.get());
        }
        Loop result = loop.withStores(stores)
                .withGuards(loop.guards().stream().map(this::forAllKept).toList());
        Loop others = result.withCarried(
                loop.carried().stream().filter(each -> !each.equals(cursor)).toList());
        return Nodes.reachable(others.roots()).contains(cursor.value()) || hasNeighbours(result)
                ? Optional.empty()
                : Optional.of(result);
    }

    private Optional<Store> packed(Store store, Target target) {
        Place place = Place.of(store);
        Linear base = place.position().minus(Linear.of(cursor.value()));
        Type lane = store.value().type();
        if (!base.toNode().isInvariant()
                || !store.memory().isInvariant()
                || lane.bytes() != store.space().element().bytes()
                || !target.packsStores(lane)) {
            return Optional.empty();
        }
        List<Store> arms = loop.stores().stream()
                .filter(other -> Place.of(other).equals(place))
                .toList();
        Node written = arms.stream().map(Store::mask).reduce(kept.constant(0), (a, b) -> a.apply(Op.OR, b));
        Node position = ifAllWereKept.apply(store.position());
        if (arms.size() == 1 && written.isConstant(1)) {
            return Optional.of(store.packed(Packing.EVERY, position, kept));
        }
        return implies(written, kept) && implies(kept, written)
                ? Optional.of(store.packed(Packing.KEPT, position, store.mask()))
                : Optional.empty();
    }

    private static boolean implies(Node premise, Node conclusion) {
        return Masks.shorten(premise.apply(Op.AND, conclusion.apply(Op.NOT))).isConstant(0);
    }

    /**
     * A test of the cursor alone is made for every value that it could have had so far. If that fails early, as when the
     * output has room for just the kept elements, the kernel starts again from the true value.
     */
    private Guard forAllKept(Guard guard) {
        boolean testsCursorAlone = uses(guard.condition(), cursor)
                && !Nodes.dependsOn(guard.condition(), node -> node.isRead() && uses(node, cursor))
                && Nodes.replacer(Map.of(cursor.value(), cursor.initial()))
                        .apply(guard.condition())
                        .isInvariant();
        return testsCursorAlone ? Guard.detour(ifAllWereKept.apply(guard.condition()), guard.line()) : guard;
    }

    /** Whether another access would be taken to keep a constant distance from a packed store. */
    private static boolean hasNeighbours(Loop loop) {
        List<Place> reads = Nodes.reachable(loop.roots()).stream()
                .filter(Node::isRead)
                .map(Place::of)
                .toList();
        return loop.stores().stream()
                .filter(store -> store.packing() != Packing.NONE)
                .anyMatch(store -> reads.stream().anyMatch(Place.of(store)::isRelatedTo)
                        || loop.stores().stream().anyMatch(other -> isNeighbour(store, other)));
    }

    private static boolean isNeighbour(Store packed, Store other) {
        boolean isArm = Place.of(other).equals(Place.of(packed)) && other.packing() == packed.packing();
        return !isArm && Place.of(other).isRelatedTo(Place.of(packed));
    }

    private static boolean uses(Node node, Carried cursor) {
        return Nodes.dependsOn(node, cursor.value()::equals);
    }
}
