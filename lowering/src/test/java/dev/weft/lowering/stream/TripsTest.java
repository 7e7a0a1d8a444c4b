package dev.weft.lowering.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.interpreter.Heap;
import dev.weft.lowering.interpreter.LoopInterpreter;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Printer;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.LoopBuilder;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Trip counts, for every kind of exit test, around the places where a counter wraps. */
class TripsTest {
    private static final int LIMIT = 40;

    @ParameterizedTest
    @EnumSource(names = {"I32", "I64"})
    void tripsAreExactUnlessACounterWraps(Type type) {
        Random random = new Random(1);
        int exact = 0;
        for (int round = 0; round < 300; round++) {
            LoopBuilder loop = new LoopBuilder();
            Node from = loop.parameter(type, "from");
            Node to = loop.parameter(type, "to");
            Node a = loop.variable("a", from).advance(random.nextInt(-7, 8));
            Node b = loop.variable("b", to).advance(random.nextBoolean() ? 0 : random.nextInt(-3, 4));
            Op op = List.of(Op.LT, Op.ULT, Op.EQ).get(random.nextInt(3));
            loop.exitUnless(op == Op.EQ || random.nextBoolean() ? a.apply(op, b).apply(Op.NOT) : a.apply(op, b));
            LoopBuilder.Variable count = loop.variable("count", loop.constant(1));
            count.set(count.get().apply(Op.MUL, 3));
            Compiled compiled = Compiled.of(loop);
            for (int input = 0; input < 12 && !compiled.bodies().isEmpty(); input++) {
                long near = List.of(1000L, 0L, type.maxValue()).get(input % 3);
                Heap heap = new Heap(new byte[0]);
                heap.bind(from, near + random.nextInt(-20, 20));
                heap.bind(to, near + random.nextInt(-20, 20));
                int done = compiled.check(compiled.bodies().getFirst(), heap, 4);
                LoopInterpreter.Run reference = LoopInterpreter.run(compiled.loop(), heap, LIMIT);
                if (near == 1000 && reference.exited()) {
                    assertThat(done).as(Printer.print(compiled.loop())).isEqualTo(reference.iterations());
                    exact++;
                }
            }
        }
        assertThat(exact).isGreaterThan(300);
    }

    @Test
    void boundsNearTheGreatestArrayDoNotOverflow() {
        LoopBuilder loop = new LoopBuilder();
        Node length = loop.parameter(Type.I32, "length");
        Node start = loop.parameter(Type.I32, "start");
        Node p = loop.variable("p", start).advance(3);
        for (int member = 0; member < 3; member++) {
            loop.check(p.apply(Op.ADD, member).apply(Op.ULT, length));
        }
        LoopBuilder.Variable product = loop.variable("product", loop.constant(1));
        product.set(product.get().apply(Op.MUL, p));
        Compiled compiled = Compiled.of(loop);
        for (int room = -3; room < 30; room++) {
            Heap heap = new Heap(new byte[0]);
            heap.bind(length, Integer.MAX_VALUE);
            heap.bind(start, (long) Integer.MAX_VALUE - room);
            assertThat(compiled.check(compiled.bodies().getFirst(), heap, 4)).isEqualTo(Math.max(room, 0) / 3);
        }
    }
}
