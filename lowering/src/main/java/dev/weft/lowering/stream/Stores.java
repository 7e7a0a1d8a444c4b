package dev.weft.lowering.stream;

import dev.weft.lowering.branches.Masks;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Stream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Leaves one store for each byte that an iteration writes.
 *
 * <pre>
 * if (c) a[i] = x; else a[i] = y;    =>    a[i] = c ? x : y;
 * </pre>
 */
final class Stores {
    private Stores() {}

    /** The stores are in program order. */
    static List<Body.Store> merge(List<Body.Store> stores, List<Stream> streams) {
        Map<List<Integer>, Body.Store> merged = new LinkedHashMap<>();
        for (Body.Store store : stores) {
            boolean straddles = stores.stream().anyMatch(other -> straddles(store, other));
            for (Body.Store part : straddles ? bytesOf(store) : List.of(store)) {
                merged.merge(List.of(part.stream(), part.offset()), part, Stores::overwrite);
            }
        }
        return merged.values().stream()
                .flatMap(store -> shorten(store, streams.get(store.stream())).stream())
                .toList();
    }

    private static boolean straddles(Body.Store a, Body.Store b) {
        boolean same = a.offset() == b.offset() && end(a) == end(b);
        return a.stream() == b.stream() && !same && a.offset() < end(b) && b.offset() < end(a);
    }

    private static int end(Body.Store store) {
        return store.offset() + store.value().type().bytes();
    }

    private static List<Body.Store> bytesOf(Body.Store store) {
        return IntStream.range(0, store.value().type().bytes())
                .mapToObj(i -> new Body.Store(
                        store.stream(), store.offset() + i, store.value().byteAt(i), store.mask(), store.line()))
                .toList();
    }

    private static Body.Store overwrite(Body.Store first, Body.Store second) {
        Node old = first.value().to(Op.REINTERPRET, second.value().type());
        Node mask = Masks.shorten(first.mask().apply(Op.OR, second.mask()));
        return new Body.Store(
                first.stream(), first.offset(), second.mask().select(second.value(), old), mask, first.line());
    }

    private static Optional<Body.Store> shorten(Body.Store store, Stream stream) {
        if (stream.packing() == Packing.EVERY) {
            return Optional.of(store);
        }
        return store.mask().isConstant(0)
                ? Optional.empty()
                : Optional.of(store.withValue(Masks.shorten(store.value(), store.mask())));
    }
}
