package dev.weft.plugin.compiler.lift;

import dev.weft.intrinsics.aes.KeySizes;
import dev.weft.lowering.branches.Extremes;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import jdk.graal.compiler.core.common.cfg.CFGLoop;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;

/**
 * Guesses at sizes that no profile records. Code around a block cipher has its block's size in fields and in the lengths
 * of scratch arrays. Each guess is checked before a kernel runs.
 */
public final class Sizes {
    /** The most elements of an array that is treated as a value. */
    static final int SMALL = 64;

    static final int USUAL_BLOCK = 16;

    /** A cipher with no loop over its rounds has at least this many in a row. */
    private static final int UNROLLED_ROUNDS = 8;

    private final Region region;
    private final Choices choices;
    private final boolean hasCipher;

    Sizes(Region region, Choices choices, boolean hasCipher) {
        this.region = region;
        this.choices = choices;
        this.hasCipher = hasCipher;
    }

    static boolean suggestCipher(Region region) {
        CFGLoop<HIRBlock> loop = region.entry().getLoop();
        return region.repeats()
                && region.cfg().graph.getNodes().filter(XorNode.class).count() >= KeySizes.LOOKUPS_PER_ROUND
                && (loads(loop) >= UNROLLED_ROUNDS * KeySizes.LOOKUPS_PER_ROUND
                        || loop.getChildren().stream().anyMatch(Sizes::mayBeRounds));
    }

    /** Whether the region is a loop that seems to work in blocks. */
    boolean hasBlocks() {
        return hasCipher || choices.blockSize > 0;
    }

    /** The number of elements in a small array or copy. If it has to be guessed, the execution starts over. */
    OptionalInt small(Node count) {
        guess(new Difference(count, count.constant(0)));
        return count.isConstant() && count.immediate() >= 0 && count.immediate() <= SMALL
                ? OptionalInt.of((int) count.immediate())
                : OptionalInt.empty();
    }

    /** Takes each unknown in a sum for the size of a block, and starts over if that is news. */
    void guess(Difference sum) {
        if (hasBlocks() && !choices.constants.keySet().containsAll(sum.unknowns())) {
            sum.unknowns().forEach(unknown -> choices.constants.putIfAbsent(unknown, unknown.constant(block())));
            throw new Choices.Revised();
        }
    }

    /** Takes the step of a cursor, if it is not known, for the size of a block. */
    void guessSteps(List<Node> nexts) {
        for (int i = 0; hasCipher && i < nexts.size(); i++) {
            if (nexts.get(i).type() == Type.I32) {
                guess(new Difference(nexts.get(i), region.inputs().get(i)));
            }
        }
    }

    /** The count of an inner loop that only walks a block, if the loop is of that kind. */
    Optional<List<Integer>> trips(LoopBeginNode inner, boolean countIsField) {
        CFGLoop<HIRBlock> loop = region.cfg().blockFor(inner).getLoop();
        if (!hasBlocks() || mayBeRounds(loop)) {
            // Any other count is the length of a message.
            return Optional.of(countIsField ? List.of(block()) : List.<Integer>of())
                    .filter(_ -> hasBlocks() && goesByteByByte(loop));
        }
        OptionalDouble profile = Region.profiledTrips(region.cfg(), inner);
        double mean = profile.orElse(block());
        boolean isWhole = mean >= 1 && mean <= SMALL && Math.abs(mean - Math.round(mean)) < 0.1;
        return Optional.of(List.of(isWhole ? (int) Math.round(mean) : block()));
    }

    /** Whether a loop runs a cipher's rounds only now and then. A mode may get its blocks done by such a loop. */
    public static boolean goesByteByByte(CFGLoop<HIRBlock> loop) {
        double blocks = loop.getChildren().stream()
                .filter(Sizes::mayBeRounds)
                .mapToDouble(rounds -> rounds.getHeader().getDominator().getRelativeFrequency())
                .sum();
        return blocks > 0 && blocks * USUAL_BLOCK / 2 < loop.getHeader().getRelativeFrequency();
    }

    /** Whether a side of a branch in such an inner loop is rare only because a block has many bytes. */
    static boolean runsOnceABlock(HIRBlock side, Region region) {
        return !side.getLoop().equals(region.entry().getLoop())
                && goesByteByByte(side.getLoop())
                && side.getRelativeFrequency() * 2 * SMALL > side.getDominator().getRelativeFrequency();
    }

    /** For the size of a block that may be a message's last, as in {@code Math.min(64, left)}: what is left. */
    static Optional<Node> leftOfMessage(Node size) {
        return capped(size).map(least -> least.arg(0));
    }

    /** Takes a count of that form for a whole block, and starts over. The original loop does the last. */
    void guessWholeBlock(Difference count) {
        if (hasCipher
                || (region.repeats() && region.entry().getLoop().getChildren().size() > 1)) {
            count.onlyTerm().ifPresent(size -> capped(size).ifPresent(least -> {
                if (choices.constants.putIfAbsent(size, least.arg(1)) == null) {
                    throw new Choices.Revised();
                }
            }));
        }
    }

    private static Optional<Node> capped(Node size) {
        return Optional.of(size)
                .filter(_ -> !size.isInvariant()
                        && size.loops() == 0
                        && !Nodes.dependsOn(size, node -> node.isRead() && !node.isInvariant()))
                .map(Extremes.rewriter())
                .filter(least -> least.is(Op.MIN)
                        && least.arg(1).isConstant()
                        && least.arg(1).immediate() <= SMALL);
    }

    private int block() {
        return choices.blockSize > 0 ? choices.blockSize : USUAL_BLOCK;
    }

    private static boolean mayBeRounds(CFGLoop<HIRBlock> loop) {
        return loads(loop) >= KeySizes.LOOKUPS_PER_ROUND;
    }

    private static int loads(CFGLoop<HIRBlock> loop) {
        int loads = 0;
        for (HIRBlock block : loop.getBlocks()) {
            for (FixedNode node : block.getNodes()) {
                loads += node instanceof LoadIndexedNode ? 1 : 0;
            }
        }
        return loads;
    }
}
