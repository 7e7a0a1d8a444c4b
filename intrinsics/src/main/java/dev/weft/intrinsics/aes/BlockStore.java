package dev.weft.intrinsics.aes;

import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Unconditional stores, one after the other in the program, that write 16 neighbouring bytes once each.
 *
 * @param parts in the order of their addresses
 */
record BlockStore(List<Store> parts) {
    /** Some stores as such groups, if none is left over. */
    static Optional<List<BlockStore>> partition(List<Store> stores) {
        List<BlockStore> blocks = new ArrayList<>();
        List<Store> parts = new ArrayList<>();
        for (Store store : stores) {
            parts.add(store);
            if (parts.stream().mapToInt(part -> part.value().type().bytes()).sum() == Direction.BLOCK_BYTES) {
                parts.sort(Comparator.comparingLong(
                        part -> Place.of(part).position().constant()));
                blocks.add(new BlockStore(List.copyOf(parts)));
                parts.clear();
            }
        }
        return parts.isEmpty() && blocks.stream().allMatch(BlockStore::isWhole)
                ? Optional.of(blocks)
                : Optional.empty();
    }

    List<Node> values() {
        return parts.stream().map(Store::value).toList();
    }

    /** The one store that replaces them. */
    Store of(Node block) {
        Store first = parts.getFirst();
        return new Store(first.space(), first.memory(), first.position(), block, first.mask(), first.line());
    }

    private boolean isWhole() {
        Place first = Place.of(parts.getFirst());
        long written = 0;
        for (Store part : parts) {
            Place place = Place.of(part);
            if (!part.mask().isConstant(1)
                    || !place.isRelatedTo(first)
                    || place.distanceFrom(first) * place.space().element().bytes() != written) {
                return false;
            }
            written += part.value().type().bytes();
        }
        return true;
    }
}
