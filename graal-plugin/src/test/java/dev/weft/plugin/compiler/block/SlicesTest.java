package dev.weft.plugin.compiler.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.plugin.compiler.block.Slices.Slice;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlicesTest {
    private final Graph graph = new Graph();
    private final Node in = graph.leaf(Op.HOST, Type.REF, 0);
    private final Node key = graph.leaf(Op.HOST, Type.REF, 1);
    private final Node out = graph.leaf(Op.HOST, Type.REF, 2);
    private final Instruction load = reading(0);
    private final Instruction round = reading(1, load.output(0));
    private final Instruction store = new Instruction(Form.store(() -> "store", new Address(2, 0), round.output(0)));

    @Test
    void aReadFollowsTheLastCheckOfItsArray() {
        List<Node> checks = List.of(exists(in), exists(key), isLong(in), isLong(key), exists(out), isLong(out));
        List<Slice> slices = Slices.of(checks, kernel(Space.BYTES, load, round, store));

        assertThat(slices)
                .map(Slice::checks)
                .containsExactly(checks.subList(0, 3), checks.subList(3, 4), checks.subList(4, 6));
        assertThat(slices)
                .map(slice -> slice.code().body())
                .containsExactly(List.of(load), List.of(round), List.of(store));
        assertThat(slices.getFirst().code().streams())
                .map(Stream::memory)
                .contains(in)
                .doesNotContain(key, out);
    }

    @Test
    void rawMemoryWaitsForEveryCheck() {
        Kernel kernel = kernel(Space.RAW, load, round, store);
        List<Node> checks = List.of(exists(in), isLong(key), isLong(out));

        assertThat(Slices.of(checks, kernel)).containsExactly(new Slice(checks, kernel, /* comparesTables= */ false));
    }

    @Test
    void aTableCheckBecomesAResultBeforeTheStore() {
        Kernel kernel = kernel(Space.BYTES, load, new Statement.Leave(load.output(0)), round, store);
        List<Node> checks = List.of(isLong(in), isLong(key), isLong(out));

        List<Slice> slices = Slices.of(checks, kernel);

        assertThat(slices).map(Slice::checks).containsExactly(checks, List.of());
        assertThat(slices).map(Slice::comparesTables).containsExactly(true, false);
        assertThat(slices).map(slice -> slice.code().body()).containsExactly(List.of(load), List.of(round, store));
        assertThat(slices.getFirst().code().results()).containsExactly(load.output(0));
    }

    private Kernel kernel(Space input, Statement... body) {
        List<Stream> streams = List.of(
                new Stream(input, in, graph.int32(0), 0, 16),
                new Stream(Space.INTS, key, graph.int32(0), 0, 16),
                new Stream(Space.BYTES, out, graph.int32(0), 16, 16));
        return new Kernel(streams, List.of(body), List.of(), List.of());
    }

    private static Instruction reading(int stream, Value... operands) {
        return new Instruction(
                Form.of(() -> "read", new Shape.Vector(16), operands).at(new Address(stream, 0)));
    }

    private static Node exists(Node array) {
        return array.apply(Op.EQ, 0).apply(Op.NOT);
    }

    private Node isLong(Node array) {
        return graph.int32(15).apply(Op.ULT, graph.make(Op.LENGTH, Type.I32, array));
    }
}
