package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Lookup.Slice;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Restates code that stores nothing but whole blocks, with one store for each. */
record Rewrite(Loop loop, List<BlockStore> blockStores, Proof proof) {
    Optional<Loop> attempt() {
        List<Store> stores = new ArrayList<>();
        for (BlockStore store : blockStores) {
            Optional<Node> block = proof.prove(store.values());
            if (block.isEmpty()) {
                return Optional.empty();
            }
            stores.add(store.of(block.get()));
        }
        if (stores.isEmpty() && proof.prove(proof.lookedUpFields()).isEmpty()) {
            return Optional.empty();
        }
        List<Carried> carried = loop.carried().stream()
                .map(each -> new Carried(
                        each.value(),
                        each.initial(),
                        proof.fromKnownBytes(each.next()).orElse(each.next())))
                .toList();
        Set<Slice> tables = Set.copyOf(proof.lookups().values());
        Loop rewritten = new Loop(
                loop.graph(), loop.origin(), carried, proof.guardsWithout(tables), stores, proof.checks(tables));
        return Nodes.reachable(rewritten.roots()).stream().allMatch(this::maySurvive)
                ? Optional.of(rewritten.map(Nodes.rewriter(this::renumbered)))
                : Optional.empty();
    }

    /** A look-up that is left would keep the scalar rounds alive, and no load can sit inside a merged store. */
    private boolean maySurvive(Node node) {
        return !node.is(Op.LOAD) || (!proof.isLookup(node) && blocksBefore(node) >= 0);
    }

    private Node renumbered(Node node) {
        return node.is(Op.LOAD) ? node.afterStores(blocksBefore(node)) : node;
    }

    /** How many whole blocks are stored before a load, or -1 if it comes in the middle of one. */
    private int blocksBefore(Node load) {
        int blocks = 0;
        int stores = 0;
        while (stores < load.storesBefore()) {
            stores += blockStores.get(blocks++).parts().size();
        }
        return stores == load.storesBefore() ? blocks : -1;
    }
}
