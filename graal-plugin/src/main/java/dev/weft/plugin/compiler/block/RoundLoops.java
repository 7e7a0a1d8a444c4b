package dev.weft.plugin.compiler.block;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.extended.RawStoreNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;

/** Tells by their looks which loops may count the rounds of a cipher, and so how to unroll them. This proves nothing. */
public final class RoundLoops {
    static final int MOST_TRIPS = 20;

    private static final int LOOKUPS_PER_ROUND = 16;

    private RoundLoops() {}

    /** Whether a loop has another in it that only looks things up, as a loop over rounds does. */
    public static boolean isIn(CFGLoop<HIRBlock> outer) {
        return outer.getChildren().stream().anyMatch(inner -> hasRound(nodes(inner)) && !walksBlocks(inner));
    }

    /**
     * What a loop over the rounds may count to, the profile's count first. For a standard key it does one round a trip
     * or two, and its last trip may be cut short.
     */
    public static List<Integer> likelyTrips(OptionalDouble profile) {
        if (profile.isEmpty()) {
            return List.of(4, 5, 6, 9, 11, 13, 7, 10, 12, 14);
        }
        long seen = Math.round(profile.getAsDouble());
        if (seen > MOST_TRIPS) {
            return List.of();
        }
        IntStream standard = seen < 8 ? IntStream.of(4, 6, 5, 7) : IntStream.of(9, 13, 11, 10, 14, 12);
        return IntStream.concat(IntStream.of((int) seen), standard)
                .distinct()
                .boxed()
                .toList();
    }

    /** Whether each iteration does rounds and stores their result. */
    static boolean walksBlocks(CFGLoop<HIRBlock> loop) {
        List<Node> nodes = nodes(loop);
        return hasRound(nodes)
                && nodes.stream().anyMatch(node -> node instanceof StoreIndexedNode || node instanceof RawStoreNode);
    }

    static boolean hasRound(Iterable<Node> nodes) {
        int loads = 0;
        for (Node node : nodes) {
            loads += node instanceof LoadIndexedNode ? 1 : 0;
        }
        return loads >= LOOKUPS_PER_ROUND;
    }

    private static List<Node> nodes(CFGLoop<HIRBlock> loop) {
        List<Node> nodes = new ArrayList<>();
        loop.getBlocks().forEach(block -> block.getNodes().forEach(nodes::add));
        return nodes;
    }
}
