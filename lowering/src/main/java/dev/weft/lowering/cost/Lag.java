package dev.weft.lowering.cost;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A stream that the body writes, and one in the same array that it reads at the same pace. A read may then need what an
 * earlier iteration stored.
 *
 * @param elements how far the written stream is ahead of the other, in the direction in which both move
 */
record Lag(Stream stream, List<Body.Store> stores, List<Node> reads, Linear elements) {
    /** A guess. Bytes hold pixels and samples of a few elements each, so in them most lags are that size. */
    private static final double SHORT_LAGS_IN_BYTES = 0.8;

    /** In other arrays a lag is as often the width of a row, or the length of a delay line. */
    private static final double SHORT_LAGS = 0.5;

    static List<Lag> in(Body body) {
        Map<Integer, List<Body.Store>> stores =
                body.stores().stream().collect(groupingBy(Body.Store::stream, TreeMap::new, toList()));
        Map<Integer, List<Node>> reads = Nodes.reachable(body.roots()).stream()
                .filter(node -> node.is(Op.MEMBER))
                .collect(groupingBy(Node::stream, TreeMap::new, toList()));
        List<Lag> found = new ArrayList<>();
        stores.forEach((to, itsStores) -> reads.forEach((from, itsReads) -> {
            Stream written = body.streams().get(to);
            Stream read = body.streams().get(from);
            if (!read.isIndexed()
                    && read.memory().equals(written.memory())
                    && read.space() == written.space()
                    && read.stride() == written.stride()) {
                Linear elements = Linear.of(written.start()).minus(Linear.of(read.start()));
                found.add(new Lag(written, itsStores, itsReads, elements.times(Integer.signum(written.stride()))));
            }
        }));
        return found;
    }

    /** The fewest cycles for each step of so many iterations, as far as a constant lag decides that. */
    double stepCycles(int iterations) {
        double cycles = 0;
        for (Body.Store store : elements.terms().isEmpty() ? stores : List.<Body.Store>of()) {
            for (Node read : reads) {
                cycles = Math.max(cycles, stepCycles(store, read, iterations));
            }
        }
        return cycles;
    }

    private double stepCycles(Body.Store store, Node read, int iterations) {
        long bytesBehind = elements.constant() * stream.space().element().bytes()
                + (long) Integer.signum(stream.stride()) * (store.offset() - read.offset());
        long bytesPerIteration = Math.abs(stream.stride());
        if (bytesBehind < bytesPerIteration) {
            return 0;
        }
        long bytesPerStep = bytesPerIteration * iterations;
        long iterationsBehind = Math.round((double) bytesBehind / bytesPerIteration);
        boolean isForwarded = iterationsBehind % iterations == 0 && store.mask().isConstant(1);
        double latency = (isForwarded ? Timings.FORWARDING : Timings.FAILED_FORWARDING)
                + Timings.chain(read, store.value(), Timings::vectorLatency);
        return latency / Math.max(1, bytesBehind / bytesPerStep);
    }

    /**
     * The variable that says how far back the read looks, as in {@code row[i] += row[i - bpp]}. The overlap check fails
     * on every run if that is less than a step. No profile records its value. But a product is the size of a row, and
     * what also counts the iterations keeps the read out of their way.
     */
    Optional<Node> variable(Origin origin, Node trips) {
        Map<Node, Long> terms =
                Linear.of(origin.onFirstEntry(elements.toNode())).terms();
        Node count = origin.onFirstEntry(trips);
        return terms.entrySet().stream()
                .filter(term -> terms.size() == 1 && term.getValue() > 0)
                .map(Map.Entry::getKey)
                .filter(term -> !term.is(Op.MUL) && !growsWith(count, term))
                .findFirst();
    }

    private static boolean growsWith(Node count, Node variable) {
        return Linear.of(count).terms().entrySet().stream()
                .filter(term -> term.getValue() > 0)
                .map(Map.Entry::getKey)
                .anyMatch(term -> term.equals(variable)
                        || ((term.is(Op.USHR) || term.is(Op.UDIV)) && growsWith(term.arg(0), variable)));
    }

    /** How likely an unknown lag is to be shorter than a step. */
    double chanceOfBeingShort() {
        return stream.space().element() == Type.I8 ? SHORT_LAGS_IN_BYTES : SHORT_LAGS;
    }
}
