package dev.weft.lowering.straight;

import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes the conditional stores that have no neighbour out of straight-line code, and leaves them to scalar code behind
 * the kernel. All the stores to one element become one, and what they add to it becomes a total.
 *
 * <pre>
 * if (c0) w[k] |= 1;  if (c1) w[k] |= 2;    =>    t = (c0 ? 1 : 0) | (c1 ? 2 : 0);  if (t != 0) w[k] |= t;
 * </pre>
 *
 * @param rest has two more results for each place: its new value, and an I32 that is not 0 if it is to be written
 * @param places each is the LOAD of an element
 */
public record ScalarStores(Loop rest, List<Node> places) {
    /** One store that combines something with its element. */
    private record Update(Op op, Node term, Node mask) {}

    private record Merged(Node value, Node isWritten) {}

    public static ScalarStores of(Loop lifted) {
        if (lifted.stores().stream().allMatch(store -> store.mask().isConstant(1))) {
            return new ScalarStores(lifted, List.of());
        }
        // From here on, guards keep the families of stores apart, and so their order is free.
        Loop loop = ReadsFirst.run(SharedWords.run(lifted));
        Graph graph = loop.graph();
        Map<Place, List<Store>> families = loop.stores().stream()
                .collect(Collectors.groupingBy(
                        store -> Place.of(store).family(), LinkedHashMap::new, Collectors.toList()));
        List<Store> others = new ArrayList<>(loop.stores());
        List<Carried> results = new ArrayList<>(loop.carried());
        List<Node> places = new ArrayList<>();
        for (List<Store> stores : families.values()) {
            if (isLoneAndConditional(stores)) {
                Store first = stores.getFirst();
                Node place = graph.load(first.value().type(), first.space(), first.memory(), first.position(), 0);
                Merged merged = merge(place, stores);
                for (Node result : List.of(promoted(merged.value()), merged.isWritten())) {
                    results.add(new Carried(
                            graph.leaf(Op.CARRIED, result.type(), results.size()), result.constant(0), result));
                }
                places.add(place);
                others.removeAll(stores);
            }
        }
        return new ScalarStores(
                places.isEmpty() ? lifted : loop.withStores(others).withCarried(results), places);
    }

    private static boolean isLoneAndConditional(List<Store> family) {
        return family.stream().map(Store::position).distinct().count() == 1
                && family.stream()
                        .allMatch(store -> !store.mask().isConstant(1)
                                && store.space() != Space.RAW
                                && store.value().type() == store.space().element());
    }

    private static Merged merge(Node old, List<Store> stores) {
        List<Update> updates = new ArrayList<>();
        Node current = old;
        for (Store store : stores) {
            update(store, current).ifPresent(updates::add);
            current = store.mask().select(store.value(), current);
        }
        Node one = old.graph().int32(1);
        Node any = total(Op.OR, stores.stream().map(store -> new Update(Op.OR, one, store.mask())));
        if (updates.size() < stores.size()
                || updates.stream().map(Update::op).distinct().count() > 1) {
            return new Merged(current, any);
        }
        Op op = updates.getFirst().op();
        Optional<Node> shift = commonShift(updates);
        List<Update> unshifted = updates.stream()
                .map(each -> shift.isPresent() ? new Update(op, each.term().arg(0), each.mask()) : each)
                .toList();
        Node total = total(op, unshifted.stream());
        Node change = shift.map(count -> total.apply(Op.SHL, count)).orElse(total);
        boolean showsEveryUpdate = op == Op.OR
                && unshifted.stream().map(Update::term).allMatch(term -> term.isConstant() && !term.isConstant(0));
        return new Merged(
                promoted(old).apply(op, change).to(Op.TRUNC, old.type()),
                showsEveryUpdate ? total.apply(Op.EQ, 0).select(one.constant(0), one) : any);
    }

    private static Optional<Update> update(Store store, Node current) {
        Node value = store.value().is(Op.TRUNC) ? store.value().arg(0) : store.value();
        if (!current.type().isInteger()
                || value.type() != promoted(current).type()
                || !List.of(Op.OR, Op.XOR, Op.ADD).contains(value.op())) {
            return Optional.empty();
        }
        List<Node> lowParts = value.args().stream()
                .map(arg -> arg.to(Op.TRUNC, current.type()))
                .toList();
        int side = lowParts.indexOf(current);
        return side < 0 ? Optional.empty() : Optional.of(new Update(value.op(), value.arg(1 - side), store.mask()));
    }

    private static Optional<Node> commonShift(List<Update> updates) {
        Node first = updates.getFirst().term();
        return updates.stream()
                        .map(Update::term)
                        .allMatch(term -> term.is(Op.SHL) && term.arg(1).equals(first.arg(1)))
                ? Optional.of(first.arg(1))
                : Optional.empty();
    }

    private static Node total(Op op, Stream<Update> updates) {
        return updates.map(each -> each.mask().select(each.term(), each.term().constant(0)))
                .reduce((a, b) -> a.apply(op, b))
                .orElseThrow();
    }

    private static Node promoted(Node value) {
        return value.type().bytes() < Type.I32.bytes() ? value.to(Op.SEXT, Type.I32) : value;
    }
}
