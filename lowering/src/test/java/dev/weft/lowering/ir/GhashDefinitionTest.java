package dev.weft.lowering.ir;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GhashDefinitionTest {
    /** The second test case of GCM's specification. */
    @Test
    void givesThePublishedHash() {
        Graph graph = new Graph();
        List<Node> hash = longs(graph, 0, 0);
        for (String block : List.of("0388dace60b6a392f328c2b971b2fe78", "00000000000000000000000000000080")) {
            List<Node> args = new ArrayList<>(hash);
            args.addAll(longs(graph, 0x66e94bd4ef8a2c3bL, 0x884cfa59ca342b2eL));
            for (byte each : HexFormat.of().parseHex(block)) {
                args.add(graph.constant(Type.I8, each));
            }
            hash = List.of(graph.make(Op.GHASH, Type.I64, args, 0), graph.make(Op.GHASH, Type.I64, args, 1));
        }
        assertThat(hash).isEqualTo(longs(graph, 0xf38cbb1ad69223dcL, 0xc3457ae5b6b0f885L));
    }

    private static List<Node> longs(Graph graph, long... values) {
        return LongStream.of(values)
                .mapToObj(value -> graph.constant(Type.I64, value))
                .toList();
    }
}
