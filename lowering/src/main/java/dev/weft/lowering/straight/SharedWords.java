package dev.weft.lowering.straight;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/**
 * Assumes that neighbouring bits of a bitmap lie in one word, as they do in a block whose size divides the word's. Their
 * stores then have one index, and their bits one shift.
 *
 * <pre>
 * w[(x + 3) / 32] |= 1 &lt;&lt; (x + 3 &amp; 31)    =>    check x >= 0 &amp;&amp; (x &amp; 31) &lt; 29;  w[x >> 5] |= 8 &lt;&lt; (x &amp; 31)
 * </pre>
 */
final class SharedWords {
    /** The number of a bit, divided by 2 to the power of {@code shift}. */
    private record Quotient(Linear bit, int shift) {
        Quotient family() {
            return new Quotient(bit.withConstant(0), shift);
        }
    }

    /** For each family that is assumed to share a word, the constants of its bits' numbers. */
    private final Map<Quotient, LongSummaryStatistics> words = new LinkedHashMap<>();

    private SharedWords() {}

    static Loop run(Loop lifted) {
        SharedWords pass = new SharedWords();
        List<Node> positions =
                lifted.stores().stream().map(Loop.Store::position).toList();
        for (Node node : Nodes.reachable(positions)) {
            quotient(node).ifPresent(quotient -> pass.words
                    .computeIfAbsent(quotient.family(), _ -> new LongSummaryStatistics())
                    .accept(quotient.bit().constant()));
        }
        pass.words.entrySet().removeIf(word -> {
            long span = word.getValue().getMax() - word.getValue().getMin();
            return span == 0 || span >= 1L << word.getKey().shift();
        });
        Loop loop = lifted.map(Nodes.rewriter(pass::rewrite)).map(Nodes.rewriter(SharedWords::multiplyOut));
        // The indices that now stand in the guards are the original ones once these hold too.
        List<Guard> guards = new ArrayList<>(loop.guards());
        pass.words.forEach((family, bits) -> {
            Node first = family.bit().withConstant(bits.getMin()).toNode();
            long size = 1L << family.shift();
            Node fits = first.apply(Op.AND, size - 1).apply(Op.LT, size - (bits.getMax() - bits.getMin()));
            guards.add(Guard.check(
                    first.apply(Op.LT, 0).apply(Op.NOT), loop.origin().line()));
            guards.add(Guard.check(fits, loop.origin().line()));
        });
        return loop.withGuards(guards);
    }

    private Node rewrite(Node node) {
        Optional<Node> word = quotient(node).flatMap(quotient -> firstBit(quotient)
                .map(first -> first.toNode().apply(Op.SHR, quotient.shift())));
        return word.or(() -> remainder(node).flatMap(this::inWord))
                .or(() -> shiftedBit(node))
                .orElse(node);
    }

    private Optional<Linear> firstBit(Quotient quotient) {
        long constant = quotient.bit().constant();
        return Optional.ofNullable(words.get(quotient.family()))
                .filter(bits -> constant >= bits.getMin() && constant <= bits.getMax())
                .map(bits -> quotient.bit().withConstant(bits.getMin()));
    }

    private Optional<Node> inWord(Quotient quotient) {
        return firstBit(quotient).map(first -> first.toNode()
                .apply(Op.AND, (1L << quotient.shift()) - 1)
                .apply(Op.ADD, quotient.bit().constant() - first.constant()));
    }

    /** A constant that is shifted to a bit's place in its word. */
    private Optional<Node> shiftedBit(Node node) {
        if (!node.is(Op.SHL) || !node.arg(0).isConstant()) {
            return Optional.empty();
        }
        Node count = node.arg(1).to(Op.TRUNC, Type.I32);
        // A count is less than the width, so no part of one wraps.
        boolean isSum = count.is(Op.ADD)
                && count.arg(1).isConstant()
                && count.arg(1).immediate() > 0
                && count.arg(1).immediate() < node.type().bits()
                && remainder(count.arg(0)).flatMap(this::firstBit).isPresent();
        return isSum
                ? Optional.of(node.arg(0)
                        .apply(Op.SHL, count.arg(1).immediate())
                        .apply(Op.SHL, count.arg(0).to(Op.ZEXT, node.type())))
                : Optional.empty();
    }

    /** So that rows lie a multiple of one variable apart, and few checks keep them from each other. */
    private static Node multiplyOut(Node node) {
        if (!node.is(Op.MUL) || node.type() != Type.I32 || Nodes.dependsOn(node, each -> each.is(Op.LOAD))) {
            return node;
        }
        for (int side = 0; side < 2; side++) {
            Node sum = node.arg(side);
            Node factor = node.arg(1 - side);
            if (sum.is(Op.ADD) && sum.arg(1).isConstant()) {
                return sum.arg(0).apply(Op.MUL, factor).apply(Op.ADD, factor.apply(Op.MUL, sum.arg(1)));
            }
        }
        return node;
    }

    private static Optional<Quotient> quotient(Node node) {
        if (!isByConstant(node)) {
            return Optional.empty();
        }
        long constant = node.arg(1).immediate();
        return switch (node.op()) {
            case DIV -> byPowerOfTwo(node.arg(0), constant);
            case SHR, USHR -> byPowerOfTwo(unrounded(node.arg(0), constant), 1L << constant);
            default -> Optional.empty();
        };
    }

    private static Optional<Quotient> remainder(Node node) {
        return isByConstant(node) && (node.is(Op.AND) || node.is(Op.REM))
                ? byPowerOfTwo(node.arg(0), node.arg(1).immediate() + (node.is(Op.AND) ? 1 : 0))
                : Optional.empty();
    }

    private static boolean isByConstant(Node node) {
        return node.type() == Type.I32 && node.args().size() == 2 && node.arg(1).isConstant();
    }

    private static Optional<Quotient> byPowerOfTwo(Node bit, long size) {
        return size > 1 && size <= Long.SIZE && Long.bitCount(size) == 1
                ? Optional.of(new Quotient(Linear.of(bit), Long.numberOfTrailingZeros(size)))
                : Optional.empty();
    }

    /** A division that has become a shift first adds something to a negative number. */
    private static Node unrounded(Node sum, long shift) {
        return sum.args().stream()
                .filter(x -> sum.is(Op.ADD) && shift > 0)
                .filter(x -> sum.equals(
                        x.apply(Op.ADD, x.apply(Op.SHR, Integer.SIZE - 1).apply(Op.USHR, Integer.SIZE - shift))))
                .findFirst()
                .orElse(sum);
    }
}
