package dev.weft.lowering.straight;

import dev.weft.lowering.addressing.Forwarding;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves every read of straight-line code in front of its stores, so that no later pass need think of their order. A read
 * of what was stored gets that value, and a guard keeps any other read or store away from the stores before it. The loop
 * also gets the exit that ends it after one trip.
 *
 * <pre>
 * b[q] = a[p]; b[q+1] = b[q] + a[p+1];    =>    check a != b || p + 1 != q;  b[q] = a[p]; b[q+1] = a[p] + a[p+1];
 * </pre>
 */
public final class ReadsFirst {
    /** The families of a store and of a later access. */
    private record Pair(Place written, Place later) {}

    /** How far the later family's origin may lie after the written one's for two of their accesses to meet. */
    private static final class Danger {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        boolean inPlace;
    }

    private final Map<Pair, Danger> dangers = new LinkedHashMap<>();
    private final List<Place> stores;

    private ReadsFirst(Loop loop) {
        this.stores = loop.stores().stream().map(Place::of).toList();
    }

    public static Loop run(Loop lifted) {
        if (!lifted.origin().runsOnce()) {
            return lifted;
        }
        Loop loop = Forwarding.run(lifted);
        ReadsFirst pass = new ReadsFirst(loop);
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.LOAD) && node.storesBefore() > 0) {
                pass.separate(Place.of(node), node.storesBefore());
            }
        }
        for (int i = 0; i < pass.stores.size(); i++) {
            pass.separate(pass.stores.get(i), i);
        }
        List<Guard> guards = assumptionsFirst(loop.guards());
        Graph graph = loop.graph();
        guards.addFirst(new Guard(Guard.Kind.EXIT, graph.iteration().apply(Op.LT, 1), graph.bool(true), 0));
        pass.dangers.forEach((pair, danger) ->
                guards.add(Guard.check(apart(pair, danger), loop.origin().line())));
        return loop.withGuards(guards)
                .withStores(Forwarding.lasting(loop.stores()))
                .map(Nodes.rewriter(node -> node.afterStores(0)));
    }

    private void separate(Place access, int storesBefore) {
        Place family = access.family();
        for (Place store : stores.subList(0, storesBefore)) {
            if (store.space().mayAlias(access.space()) && !store.isRelatedTo(access)) {
                Danger danger = dangers.computeIfAbsent(new Pair(store.family(), family), _ -> new Danger());
                long level = store.position().constant() - access.position().constant();
                danger.low = Math.min(danger.low, level - access.length() + 1);
                danger.high = Math.max(danger.high, level + store.length() - 1);
                danger.inPlace |= level - access.length() < 0 && level + store.length() > 0;
            }
        }
    }

    private static Node apart(Pair pair, Danger danger) {
        Node different =
                pair.written().memory().apply(Op.EQ, pair.later().memory()).apply(Op.NOT);
        if (pair.written().space() != pair.later().space() || danger.high - danger.low >= Integer.MAX_VALUE) {
            return different;
        }
        Linear distance = pair.later().position().minus(pair.written().position());
        // To find where a look-up reads would take all the work that the kernel is to save.
        if (Nodes.dependsOn(distance.toNode(), node -> node.is(Op.LOAD))) {
            return different;
        }
        Node fromLow = distance.plus(-danger.low).toNode();
        Node outside = fromLow.constant(danger.high - danger.low).apply(Op.ULT, fromLow);
        boolean skipsZero = danger.low < 0 && danger.high > 0 && !danger.inPlace;
        return different.apply(
                Op.OR, skipsZero ? distance.toNode().apply(Op.EQ, 0).apply(Op.OR, outside) : outside);
    }

    /**
     * Lets a call move on to another version at once. A field or a length can be read as soon as
     * the tests of its objects and of their lengths have passed.
     */
    private static List<Guard> assumptionsFirst(List<Guard> guards) {
        List<Guard> ordered = new ArrayList<>();
        for (Guard guard : guards) {
            int place = ordered.size();
            if (guard.kind() == Guard.Kind.ASSUMPTION
                    && !Nodes.dependsOn(guard.condition(), node -> node.is(Op.LOAD))) {
                List<Node> objects = objectsIn(guard);
                while (place > 0 && Collections.disjoint(objects, objectsTestedBy(ordered.get(place - 1)))) {
                    place--;
                }
            }
            ordered.add(place, guard);
        }
        return ordered;
    }

    private static List<Node> objectsIn(Guard guard) {
        return Nodes.reachable(List.of(guard.condition())).stream()
                .filter(node -> node.type() == Type.REF && !node.isConstant())
                .toList();
    }

    private static List<Node> objectsTestedBy(Guard guard) {
        return Nodes.reachable(List.of(guard.condition())).stream()
                .filter(node -> node.type() == Type.BOOL || node.is(Op.LENGTH))
                .flatMap(node -> node.args().stream())
                .filter(node -> node.type() == Type.REF)
                .toList();
    }
}
