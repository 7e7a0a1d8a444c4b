package dev.weft.lowering.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NodeTableTest {
    private record Parts(Op op, Type type, List<Node> args, long immediate) {}

    /** Types of one size have one hash, and there are enough nodes for other hashes to meet too. */
    @Test
    void nodesAreTheSameJustIfTheirPartsAre() {
        Random random = new Random(19);
        Graph graph = new Graph();
        NodeTable table = new NodeTable();
        Map<Parts, Node> expected = new HashMap<>();
        List<Parts> seen = new ArrayList<>();
        for (int i = 0; i < 400_000; i++) {
            Parts parts = i % 4 == 3 ? seen.get(random.nextInt(seen.size())) : randomParts(random, table);
            seen.add(parts);
            Node node = table.intern(graph, parts.op(), parts.type(), parts.args(), parts.immediate());
            assertThat(new Parts(node.op(), node.type(), node.args(), node.immediate()))
                    .isEqualTo(parts);
            assertThat(node)
                    .isSameAs(expected.computeIfAbsent(parts, _ -> node))
                    .isSameAs(table.get(node.id()));
        }
        assertThat(table.size()).isEqualTo(expected.size());
    }

    private static Parts randomParts(Random random, NodeTable table) {
        List<Node> args = Stream.generate(() -> table.get(random.nextInt(table.size())))
                .limit(table.size() == 0 ? 0 : random.nextInt(4))
                .toList();
        return new Parts(
                random.nextBoolean() ? Op.ADD : Op.XOR,
                random.nextBoolean() ? Type.I32 : Type.F32,
                args,
                random.nextInt(2));
    }
}
