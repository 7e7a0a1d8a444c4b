package dev.weft.intrinsics.aes;

import dev.weft.lowering.addressing.Forwarding;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.pipeline.Pass;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Optional;

/**
 * Software AES spends some 200 table reads on what the CPU does in ten instructions. This pass proves, from dataflow and
 * the tables' contents alone, that what an iteration writes is the result of AES rounds, and says so in I128 nodes.
 *
 * <pre>
 * s0 = word(in, 0) ^ k[0]; ...                                 s = load(in) ^ entry(k, 0)
 * t0 = T0[s0 &gt;&gt;&gt; 24] ^ T1[s1 &gt;&gt; 16 &amp; 255] ^ ... ^ k[4]; ...    s = aes_mix(aes_sub(s)) ^ entry(k, 4)
 * out[0] = (byte) (S[t0 &gt;&gt;&gt; 24] ^ k[8] &gt;&gt;&gt; 24); ...            store(out, aes_sub(s) ^ entry(k, 8))
 * </pre>
 */
public final class AesRecognition implements Pass<Loop> {
    public static final String NAME = "aes";

    @Override
    public Loop run(Loop loop, Target target) {
        if (!target.supports(Op.AES_SUB, Type.I128)) {
            return loop;
        }
        // A loop over blocks compares its tables once, and needs no cheaper way.
        return rewrite(loop, !loop.origin().runsOnce())
                .or(() -> rewriteInPlace(loop))
                .map(blocks -> loop.origin().runsOnce() ? Witnesses.replaceTableChecks(blocks) : blocks)
                .orElse(loop);
    }

    /** An engine may move its block's words around in memory, before the rounds and after them. */
    private static Optional<Loop> rewriteInPlace(Loop loop) {
        boolean writesOnePlace = loop.stores().stream().allMatch(store -> Place.of(store)
                .isRelatedTo(Place.of(loop.stores().getFirst())));
        if (!writesOnePlace || Forwarding.lasting(loop.stores()).equals(loop.stores())) {
            return Optional.empty();
        }
        Loop forwarded = Forwarding.run(loop);
        List<Loop.Store> lasting = Forwarding.lasting(forwarded.stores());
        // The reads that follow a store lose their place. Only those may stay that the entry checks keep from all
        // stores.
        Loop direct = forwarded
                .withStores(lasting)
                .map(Nodes.rewriter(node -> followsStore(node) ? node.afterStores(lasting.size()) : node));
        return rewrite(direct, false).filter(blocks -> Nodes.reachable(blocks.roots()).stream()
                .noneMatch(node -> followsStore(node) && !node.isInvariant()));
    }

    private static boolean followsStore(Node node) {
        return node.is(Op.LOAD) && node.storesBefore() > 0;
    }

    /**
     * The loop without its tables, if all that it does with them is AES.
     *
     * @param mayBeMode whether a block's bytes may go anywhere else than straight to memory
     */
    static Optional<Loop> rewrite(Loop loop, boolean mayBeMode) {
        List<Node> nodes = Nodes.reachable(loop.roots());
        if (nodes.stream().filter(node -> node.is(Op.LOAD)).count() < Direction.BLOCK_BYTES) {
            return Optional.empty();
        }
        Optional<List<BlockStore>> stores = BlockStore.partition(loop.stores());
        if (stores.isEmpty() && !mayBeMode) {
            return Optional.empty();
        }
        return TableGuesses.of(nodes, loop.origin()).stream()
                .flatMap(guess -> rewrite(loop, stores, new Proof(loop, guess), mayBeMode).stream())
                .findFirst();
    }

    private static Optional<Loop> rewrite(
            Loop loop, Optional<List<BlockStore>> stores, Proof proof, boolean mayBeMode) {
        Optional<Loop> mode =
                mayBeMode ? new ModeRewrite(loop, stores.orElse(List.of()), proof).attempt() : Optional.empty();
        return mode.or(() -> stores.flatMap(blocks -> new Rewrite(loop, blocks, proof).attempt()));
    }
}
