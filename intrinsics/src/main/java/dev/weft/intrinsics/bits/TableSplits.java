package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Run-time checks that a few of a table's 256 entries give the others: {@code T[a ^ b] == T[a] ^ T[b] ^ T[0]}. */
public final class TableSplits {
    private TableSplits() {}

    /** That each nibble of the index acts on its own. */
    public static TableCheck intoNibbles(List<Node> table) {
        return splits(table, IntStream.range(0, table.size()), i -> i & 15);
    }

    /** That each bit does, so the table is affine. It can split into nibbles without being affine in either. */
    public static List<TableCheck> intoBits(List<Node> table) {
        IntStream inOneNibble =
                IntStream.range(0, table.size()).filter(i -> (i < 16 || i % 16 == 0) && Integer.bitCount(i) > 1);
        return List.of(intoNibbles(table), splits(table, inOneNibble, Integer::lowestOneBit));
    }

    private static TableCheck splits(List<Node> table, IntStream indices, IntUnaryOperator partOf) {
        List<Node> actual = new ArrayList<>();
        List<Node> expected = new ArrayList<>();
        indices.forEachOrdered(i -> {
            int part = partOf.applyAsInt(i);
            actual.add(table.get(i));
            expected.add(table.get(part).apply(Op.XOR, table.get(i ^ part)).apply(Op.XOR, table.getFirst()));
        });
        return new TableCheck(actual, expected);
    }
}
