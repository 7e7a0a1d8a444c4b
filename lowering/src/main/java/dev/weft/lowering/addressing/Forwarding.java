package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Gives a load the value that its own iteration stored there, since a vector step does all its loads first.
 *
 * <pre>
 * if (c) a[i] = x;  y = a[i];    =>    y = c ? x : a[i];  if (c) a[i] = x;
 * </pre>
 *
 * It looks past stores that only may overlap. That is safe because the entry checks keep any two such stores apart.
 */
public final class Forwarding {
    private final List<Loop.Store> stores = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();

    private final boolean runsOnce;

    private Forwarding(boolean runsOnce) {
        this.runsOnce = runsOnce;
    }

    public static Loop run(Loop loop) {
        Forwarding forwarding = new Forwarding(loop.origin().runsOnce());
        UnaryOperator<Node> rewrite = Nodes.rewriter(node -> node.is(Op.LOAD) ? forwarding.forward(node) : node);
        for (Loop.Store store : loop.stores()) {
            Loop.Store forwarded = store.map(rewrite);
            forwarding.stores.add(forwarded);
            forwarding.places.add(Place.of(forwarded));
        }
        return loop.map(rewrite);
    }

    /** Without the stores that a later one always overwrites. The caller answers for any load between the two. */
    public static List<Loop.Store> lasting(List<Loop.Store> stores) {
        Set<Place> overwritten = new HashSet<>();
        List<Loop.Store> kept = new ArrayList<>();
        for (Loop.Store store : stores.reversed()) {
            if (!overwritten.contains(Place.of(store))) {
                kept.add(store);
            }
            if (store.mask().isConstant(1)) {
                overwritten.add(Place.of(store));
            }
        }
        return List.copyOf(kept.reversed());
    }

    private Node forward(Node load) {
        // No real loop that stores to a fixed place is vectorized, and a cursor's step may have been moved before any
        // store.
        if (load.storesBefore() == 0 || (load.isInvariant() && !runsOnce)) {
            return load;
        }
        Place place = Place.of(load);
        int unknownBefore = 0;
        for (int i = 0; i < load.storesBefore(); i++) {
            if (place.space().mayAlias(places.get(i).space()) && !place.isRelatedTo(places.get(i))) {
                unknownBefore = i + 1;
            }
        }
        Node value = load.afterStores(unknownBefore);
        for (int i = 0; i < load.storesBefore(); i++) {
            if (place.isRelatedTo(places.get(i)) && place.overlaps(places.get(i))) {
                long offset = places.get(i).distanceFrom(place)
                        * place.space().element().bytes();
                value = overlay(value, stores.get(i), (int) offset);
            }
        }
        return value;
    }

    private static Node overlay(Node old, Loop.Store store, int offset) {
        Node stored = store.value();
        int size = old.type().bytes();
        if (offset == 0 && stored.type().bytes() == size) {
            return store.mask().select(stored.to(Op.REINTERPRET, old.type()), old);
        }
        List<Node> bytes = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            boolean written = i >= offset && i - offset < stored.type().bytes();
            bytes.add(written ? store.mask().select(stored.byteAt(i - offset), old.byteAt(i)) : old.byteAt(i));
        }
        return old.graph().concat(bytes).to(Op.REINTERPRET, old.type());
    }
}
