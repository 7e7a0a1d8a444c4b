package dev.weft.intrinsics.aes;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Plan;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.passes.Cost;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.stream.Guards;
import dev.weft.lowering.stream.Stream;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.vector.Vectorizer;
import java.util.ArrayList;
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

    /** A plan whose kernel reports one iteration done, or none if a table was not as expected. */
    public record Planned(Plan plan, int rounds) {}

    private final Loop loop;
    private final Graph graph;
    private final List<Stream> streams = new ArrayList<>();

    private OneBlock(Loop loop) {
        this.loop = loop;
        this.graph = loop.graph();
    }

    /** @param method has no ITERATION and no CARRIED node: its carried values are just its results */
    public static Outcome<Planned> plan(Loop method, Target target) {
        Loop blocks = AesRecognition.rewrite(method).orElse(null);
        if (blocks == null) {
            return Outcome.declined(0, "its look-ups do not add up to rounds of AES");
        }
        if (!target.supports(Op.AES_SUB, Type.I128)) {
            return Outcome.declined(0, "it is AES, but the CPU has no AES instructions");
        }
        List<Node> checks = checks(method, blocks);
        if (checks.stream().anyMatch(check -> check.isConstant(0))) {
            return Outcome.declined(0, "it reads an array that it has just written");
        }
        Body body = new OneBlock(blocks).body(checks);
        return new Vectorizer().write(body, target).map(written -> {
            var estimate = new Plan.Estimate(
                    operations(method) / SCALAR_THROUGHPUT, written.cycles() + Cost.entryCycles(body.entry()));
            List<String> passes = List.of(AesRecognition.NAME);
            return new Planned(
                    new Plan(body.entry(), 1, written.kernel(), body.resume(), passes, estimate), rounds(blocks));
        });
    }

    /** The guards, merged; and that no array which the code reads after a store is the one that it wrote. */
    private static List<Node> checks(Loop method, Loop blocks) {
        Entry guarded = new Guards(blocks.graph(), blocks.guards()).entry();
        List<Node> checks = new ArrayList<>(guarded.tripChecks());
        checks.addAll(guarded.safetyChecks());
        for (Node node : Nodes.reachable(method.roots())) {
            if (node.is(Op.LOAD) && node.storesBefore() > 0 && !isPrivate(node.arg(0), method.origin())) {
                method.stores().subList(0, node.storesBefore()).stream()
                        .filter(store -> store.space().mayAlias(node.space()))
                        .forEach(store -> checks.add(node.arg(0).apply(Op.EQ, store.memory()).apply(Op.NOT)));
            }
        }
        return checks.stream().distinct().toList();
    }

    private static boolean isPrivate(Node array, Origin origin) {
        return origin.table(array).map(Origin.Table::proved).orElse(false);
    }

    private Body body(List<Node> checks) {
        UnaryOperator<Node> toMembers = Nodes.replacer(members());
        List<Body.Store> stores = new ArrayList<>();
        for (Loop.Store store : loop.stores()) {
            stores.add(new Body.Store(streams.size(), 0, store.value(), store.mask(), store.line()));
            streams.add(new Stream(
                    store.space(), store.memory(), store.position(), Direction.BLOCK_BYTES, Direction.BLOCK_BYTES));
        }
        List<Body.Result> results = new ArrayList<>();
        List<Node> resume = new ArrayList<>();
        for (Carried carried : loop.carried()) {
            Node next = carried.next();
            if (next.isInvariant()) {
                resume.add(next);
            } else {
                resume.add(graph.leaf(Op.RESULT, next.type(), results.size()));
                results.add(new Body.Last(next.constant(0), next));
            }
        }
        Node once = graph.int32(1);
        Entry entry = new Entry(List.of(), once, checks, once, List.of());
        return new Body(graph, loop.origin(), entry, streams, stores, results, List.of(), loop.tableChecks(), 1, resume)
                .map(toMembers);
    }

    /** Makes one stream of the reads that are at known distances from each other, and a MEMBER of each read. */
    private Map<Node, Node> members() {
        Map<Place, List<Node>> families = new LinkedHashMap<>();
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.ENTRY)) {
                families.computeIfAbsent(Place.of(node).family(), _ -> new ArrayList<>()).add(node);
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
                int offset = Math.toIntExact(Place.of(read).distanceFrom(lowest) * lowest.space().element().bytes());
                members.put(read, graph.member(read.type(), streams.size(), offset));
                extent = Math.max(extent, offset + read.type().bytes());
            }
            streams.add(new Stream(lowest.space(), lowest.memory(), lowest.position().toNode(), 0, extent));
        }
        return members;
    }

    private static long operations(Loop method) {
        return Nodes.reachable(method.withGuards(List.of()).roots()).stream()
                .filter(node -> !node.args().isEmpty())
                .count();
    }

    private static int rounds(Loop blocks) {
        return (int) Nodes.reachable(blocks.roots()).stream()
                .filter(node -> node.is(Op.AES_SUB) || node.is(Op.AES_INVERSE_SUB))
                .count();
    }
}
