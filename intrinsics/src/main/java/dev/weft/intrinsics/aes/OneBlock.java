package dev.weft.intrinsics.aes;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.cost.KernelCost;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.stream.Guards;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.vector.Vectorizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Plans a method that does one block a call, given as a loop of one iteration. A block takes a few nanoseconds, so this
 * leaves out all that the general pipeline does for trip counts and overlap: every read comes before the first store.
 */
public final class OneBlock {
    /** How many of the original's operations a core does in a cycle. */
    private static final double SCALAR_THROUGHPUT = 4;

    private static final double CLEAR_GAIN = 1.2;

    private final Loop method;
    private final Loop blocks;
    private final Graph graph;

    private OneBlock(Loop method, Loop blocks) {
        this.method = method;
        this.blocks = blocks;
        this.graph = method.graph();
    }

    /** The method has no ITERATION and no CARRIED node: its carried values are just its results. */
    public static Outcome<OneBlock> prove(Loop method) {
        return AesRecognition.rewrite(method)
                .map(blocks -> Outcome.done(new OneBlock(method, Witnesses.replaceTableChecks(blocks))))
                .orElse(Outcome.declined(0, "its look-ups do not add up to rounds of AES"));
    }

    public int rounds() {
        return (int) Nodes.reachable(blocks.roots()).stream()
                .filter(node -> node.is(Op.AES_SUB) || node.is(Op.AES_INVERSE_SUB))
                .count();
    }

    /** The kernel reports one iteration done, or none if a table was not as expected. */
    public Outcome<Plan> plan(Target target) {
        if (!target.supports(Op.AES_SUB, Type.I128)) {
            return Outcome.declined(0, "it is AES, but the CPU has no AES instructions");
        }
        List<Node> checks = checks();
        if (checks.contains(graph.bool(false))) {
            return Outcome.declined(0, "it reads an array that it has just written");
        }
        Body body = body(checks);
        return new Vectorizer().write(body, target).then(written -> {
            var estimate = new Plan.Estimate(stockCycles(), written.cycles() + KernelCost.entryCycles(body.entry()));
            if (estimate.speedUp() < CLEAR_GAIN) {
                return new Outcome.Declined<>(
                        0,
                        "checking its tables and inputs on every call would cost what the AES instructions save",
                        "keep the tables in private static final fields, and set weft.tables.check=false");
            }
            return Outcome.done(
                    new Plan(body.entry(), 1, written.kernel(), body.resume(), List.of(AesRecognition.NAME), estimate));
        });
    }

    /** The guards, merged; and that no array which the code reads after a store is the one that it wrote. */
    private List<Node> checks() {
        Entry guarded = new Guards(graph, assumptionsFirst(blocks.guards())).entry();
        List<Node> checks = new ArrayList<>(guarded.tripChecks());
        checks.addAll(guarded.safetyChecks());
        for (Node node : Nodes.reachable(method.roots())) {
            if (node.is(Op.LOAD) && node.storesBefore() > 0 && !isPrivate(node.arg(0))) {
                method.stores().subList(0, node.storesBefore()).stream()
                        .filter(store -> store.space().mayAlias(node.space()))
                        .forEach(store -> checks.add(
                                node.arg(0).apply(Op.EQ, store.memory()).apply(Op.NOT)));
            }
        }
        return checks.stream().distinct().toList();
    }

    /**
     * Lets a call with another key size move on to its own version at once. A field or a length can be read as soon as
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

    private boolean isPrivate(Node array) {
        return method.origin().table(array).map(Origin.Table::proved).orElse(false);
    }

    private Body body(List<Node> checks) {
        List<Stream> streams = new ArrayList<>();
        UnaryOperator<Node> toMembers = Nodes.replacer(members(streams));
        List<Body.Store> stores = new ArrayList<>();
        for (Loop.Store store : blocks.stores()) {
            stores.add(new Body.Store(streams.size(), 0, store.value(), store.mask(), store.line()));
            streams.add(new Stream(
                    store.space(), store.memory(), store.position(), Direction.BLOCK_BYTES, Direction.BLOCK_BYTES));
        }
        List<Result> results = new ArrayList<>();
        List<Node> resume = new ArrayList<>();
        for (Carried carried : blocks.carried()) {
            Node next = carried.next();
            if (next.isInvariant()) {
                resume.add(next);
            } else {
                resume.add(graph.leaf(Op.RESULT, next.type(), results.size()));
                results.add(new Last(next.constant(0), next));
            }
        }
        Node once = graph.int32(1);
        Entry entry = new Entry(List.of(), once, checks, once, List.of());
        return new Body(
                        graph,
                        blocks.origin(),
                        entry,
                        streams,
                        stores,
                        results,
                        List.of(),
                        blocks.tableChecks(),
                        1,
                        resume)
                .map(toMembers);
    }

    /** Makes one stream of the reads that are at known distances from each other, and a MEMBER of each read. */
    private Map<Node, Node> members(List<Stream> streams) {
        Map<Place, List<Node>> families = new LinkedHashMap<>();
        for (Node node : Nodes.reachable(blocks.roots())) {
            if (node.is(Op.ENTRY)) {
                families.computeIfAbsent(Place.of(node).family(), _ -> new ArrayList<>())
                        .add(node);
            }
        }
        Map<Node, Node> members = new HashMap<>();
        for (List<Node> reads : families.values()) {
            Place lowest = reads.stream()
                    .map(Place::of)
                    .min(Comparator.comparingLong(place -> place.position().constant()))
                    .orElseThrow();
            int extent = 0;
            for (Node read : reads) {
                int offset = Math.toIntExact(Place.of(read).distanceFrom(lowest)
                        * lowest.space().element().bytes());
                members.put(read, graph.member(read.type(), streams.size(), offset));
                extent = Math.max(extent, offset + read.type().bytes());
            }
            streams.add(new Stream(
                    lowest.space(), lowest.memory(), lowest.position().toNode(), 0, extent));
        }
        return members;
    }

    private double stockCycles() {
        long operations = Nodes.reachable(method.withGuards(List.of()).roots()).stream()
                .filter(node -> !node.args().isEmpty())
                .count();
        return operations / SCALAR_THROUGHPUT;
    }
}
