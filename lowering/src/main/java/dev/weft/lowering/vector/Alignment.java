package dev.weft.lowering.vector;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.stream.Body;
import java.util.Comparator;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Java does not align arrays for vectors, and a loop can align only one of its streams. */
final class Alignment {
    /** A store that straddles two cache lines costs about as much as this many such loads. */
    private static final int STORE_WEIGHT = 3;

    private Alignment() {}

    /** The stream that loses most by being unaligned, of those that less than one step can align for good. */
    static OptionalInt busiestStream(Body body, Recipe recipe) {
        Set<Integer> read = Nodes.reachable(body.roots()).stream()
                .filter(node -> node.is(Op.MEMBER))
                .map(Node::stream)
                .collect(Collectors.toSet());
        Set<Integer> written = body.stores().stream().map(Body.Store::stream).collect(Collectors.toSet());
        return IntStream.range(0, body.streams().size())
                .filter(number -> canAlign(body.streams().get(number), recipe))
                .boxed()
                .max(Comparator.comparingInt(
                        number -> body.streams().get(number).stride()
                                * ((read.contains(number) ? 1 : 0) + (written.contains(number) ? STORE_WEIGHT : 0))))
                .map(OptionalInt::of)
                .orElse(OptionalInt.empty());
    }

    /** Offsets are mostly whole records, so a stream that starts at a constant inside one never meets a boundary. */
    private static boolean canAlign(Stream stream, Recipe recipe) {
        int stride = stream.stride();
        long startByte =
                Linear.of(stream.start()).constant() * stream.space().element().bytes();
        return stride > 0
                && !stream.isPacked()
                && startByte % Integer.lowestOneBit(stride) == 0
                && stride % recipe.vectorSize() != 0
                && stride * recipe.iterations() % recipe.vectorSize() == 0;
    }
}
