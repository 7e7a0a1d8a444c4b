package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * Carried values that all feed each other, as the parts of a hash do: two longs, say, or the 16 elements of an array.
 *
 * @param parts in the order of their array, if they have one
 * @param dependents the loop's nodes that depend on them
 */
record HashState(List<Carried> parts, Set<Node> dependents) {
    /** Those that have room for 128 bits, and that no store sees before the loop's end. */
    static List<HashState> candidatesIn(Loop loop) {
        List<Carried> mixed = loop.carried().stream()
                .filter(each -> each.value().type().isInteger()
                        && BitForms.tracks(each.value().type()))
                .filter(each -> Nodes.dependsOn(each.next(), node -> node.is(Op.XOR)))
                .toList();
        if (mixed.size() < 2) {
            return List.of();
        }
        List<Node> nodes = Nodes.reachable(loop.roots(), node -> !node.isInvariant());
        Map<Carried, Set<Node>> reach =
                mixed.stream().collect(Collectors.toMap(each -> each, each -> dependents(each.value(), nodes)));
        BiPredicate<Carried, Carried> feeds =
                (from, to) -> reach.getOrDefault(from, Set.of()).contains(to.next());
        return mixed.stream()
                .map(one -> mixed.stream()
                        .filter(other -> feeds.test(one, other) && feeds.test(other, one))
                        .sorted(Comparator.comparingLong(HashState::placeInArray))
                        .toList())
                .distinct()
                .filter(parts -> parts.stream()
                                .mapToInt(part -> part.value().type().bits())
                                .sum()
                        >= Product.BITS)
                .map(parts -> new HashState(
                        parts,
                        parts.stream()
                                .flatMap(part -> reach.getOrDefault(part, Set.of()).stream())
                                .collect(Collectors.toSet())))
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

    private static Set<Node> dependents(Node value, List<Node> nodes) {
        Set<Node> found = new HashSet<>(List.of(value));
        for (Node node : nodes) {
            if (!Collections.disjoint(found, node.args())) {
                found.add(node);
            }
        }
        return found;
    }

    private static long placeInArray(Carried part) {
        Node read = part.initial().is(Op.SEXT) || part.initial().is(Op.ZEXT)
                ? part.initial().arg(0)
                : part.initial();
        return read.is(Op.LOAD) && read.arg(1).isConstant() ? read.arg(1).immediate() : 0;
    }
}
