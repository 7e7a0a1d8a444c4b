package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.analysis.Feeds;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Carried values that all feed each other, as the parts of a hash do: two longs, say, or the 16 elements of an array.
 *
 * @param parts in the order of their array, if they have one
 * @param dependents the loop's nodes that depend on them
 */
record HashState(List<Carried> parts, Set<Node> dependents) {
    /** Those that have room for 128 bits, and that no store sees before the loop's end. */
    static List<HashState> candidatesIn(Loop loop) {
        Feeds feeds = new Feeds(loop);
        return loop.carried().stream()
                .map(one -> feeds.partnersOf(one).stream()
                        .filter(HashState::mayBePart)
                        .sorted(Comparator.comparingLong(HashState::placeInArray))
                        .toList())
                .distinct()
                .filter(parts -> parts.stream()
                                .mapToInt(part -> part.value().type().bits())
                                .sum()
                        >= Product.BITS)
                .map(parts -> new HashState(parts, Set.copyOf(feeds.fedBy(parts))))
                .filter(state -> loop.withCarried(List.of()).withGuards(List.of()).roots().stream()
                        .noneMatch(state::reaches))
                .toList();
    }

    boolean reaches(Node node) {
        return dependents.contains(node);
    }

    boolean has(Node value) {
        return parts.stream().anyMatch(part -> part.value().equals(value));
    }

    private static boolean mayBePart(Carried value) {
        return value.value().type().isInteger()
                && BitForms.tracks(value.value().type())
                && Nodes.dependsOn(value.next(), node -> node.is(Op.XOR));
    }

    private static long placeInArray(Carried part) {
        Node read = part.initial().is(Op.SEXT) || part.initial().is(Op.ZEXT)
                ? part.initial().arg(0)
                : part.initial();
        return read.is(Op.LOAD) && read.arg(1).isConstant() ? read.arg(1).immediate() : 0;
    }
}
