package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Lookup.Slice;
import dev.weft.lowering.carried.Cells;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Replaces the blocks that a loop computes, wherever their bytes go on to: into an XOR with the data, a scratch array, a
 * hash or the next block. The loop's loads and stores stay as they are, in their order.
 *
 * <pre>
 * key[k] = (byte) (S[...] ^ ...);         key[k] = byte(aes_sub(s) ^ entry(...), k);
 * out[i + k] = in[i + k] ^ key[k];   =&gt;   out[i + k] = in[i + k] ^ key[k];
 * </pre>
 */
record ModeRewrite(Loop loop, List<BlockStore> blockStores, Proof proof) {
    Optional<Loop> attempt() {
        proof.hideSums();
        for (List<Node> block : places()) {
            proof.proveWithoutData(block);
        }
        Map<Node, Node> known = new HashMap<>();
        List<Node> unused = Nodes.reachable(loop.roots(), node -> {
            proof.fromKnownBytes(node).ifPresent(bytes -> known.put(node, bytes));
            return !known.containsKey(node);
        });
        if (known.isEmpty()) {
            return Optional.empty();
        }
        Set<Slice> tables = tablesOf(Nodes.reachable(known.keySet())).collect(Collectors.toSet());
        Loop rewritten = loop.withGuards(proof.guardsWithout(tables)).map(Nodes.replacer(known));
        // A look-up that is left would keep the scalar rounds alive.
        boolean hasLookups = Nodes.reachable(rewritten.roots()).stream()
                .anyMatch(node -> node.is(Op.LOAD)
                        && tables.stream().anyMatch(table -> table.array().equals(node.arg(0))));
        return hasLookups ? Optional.empty() : Optional.of(rewritten.withTableChecks(proof.checks(tables)));
    }

    /** The values that lie side by side in memory, or in an engine's fields. */
    private List<List<Node>> places() {
        List<List<Node>> places = new ArrayList<>();
        blockStores.forEach(store -> places.add(store.values()));
        for (List<Carried> run : Cells.runs(loop, Direction.BLOCK_BYTES)) {
            places.add(run.stream()
                    .map(cell -> cell.next().to(Op.TRUNC, Cells.place(cell).type()))
                    .toList());
        }
        places.add(proof.lookedUpFields());
        return places;
    }

    private Stream<Slice> tablesOf(List<Node> nodes) {
        return nodes.stream().map(proof.lookups()::get).filter(Objects::nonNull);
    }
}
