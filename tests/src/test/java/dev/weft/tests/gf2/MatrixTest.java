package dev.weft.tests.gf2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.intrinsics.Intrinsics;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.Plan;
import dev.weft.targets.Targets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class MatrixTest {
    @Test
    void rotatingByTwoGivesThePublishedOperandOfGfni() {
        Outcome<List<Plan>> outcome = Targets.of(Targets.named("alderlake").orElseThrow(), 32)
                .then(target -> Intrinsics.pipeline().plan(rotateXor(), target));
        Kernel kernel = ((Outcome.Done<List<Plan>>) outcome).value().getFirst().kernel();

        Instruction affine = Kernel.instructions(kernel.mainLoop()).stream()
                .filter(instruction -> instruction.opcode().mnemonic().equals("vgf2p8affineqb"))
                .findFirst()
                .orElseThrow();
        Instruction matrix = ((Value.Output) affine.operands().getLast()).instruction();
        assertThat(matrix.data().splat(Type.I64)).hasValue(4647715923615551520L);
        assertThat(affine.immediate()).isEqualTo(0xAA);
    }

    private static Loop rotateXor() {
        Graph graph = new Graph();
        Node array = graph.leaf(Op.HOST, Type.REF, 0);
        Node i = graph.iteration();
        Node always = graph.bool(true);
        Node v = graph.load(Type.I8, Space.BYTES, array, i, 0).to(Op.ZEXT, Type.I32);
        Node rotated = v.apply(Op.SHL, 2).apply(Op.XOR, v.apply(Op.SHR, 6)).apply(Op.XOR, 0xAA);
        Node inside = i.apply(Op.LT, graph.make(Op.LENGTH, Type.I32, array));
        return new Loop(
                graph,
                new Nowhere(),
                List.of(),
                List.of(new Loop.Guard(Loop.Guard.Kind.EXIT, inside, always, 0)),
                List.of(new Loop.Store(Space.BYTES, array, i, rotated.to(Op.TRUNC, Type.I8), always, 0)),
                List.of());
    }

    private record Nowhere() implements Origin {
        @Override
        public int line() {
            return 0;
        }

        @Override
        public String name(Node node) {
            return node.toString();
        }

        @Override
        public OptionalDouble expectedTrips() {
            return OptionalDouble.empty();
        }

        @Override
        public Optional<Table> table(Node array) {
            return Optional.empty();
        }
    }
}
