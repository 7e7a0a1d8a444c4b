package dev.weft.lowering.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.interpreter.Heap;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.LoopBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsTest {
    private static final int STEP = 8;

    private final LoopBuilder loop = new LoopBuilder();
    private final Node i = loop.counter();
    private final LoopBuilder.Array in = loop.array(Space.BYTES, "in");
    private final LoopBuilder.Array out = loop.array(Space.BYTES, "out");

    @Test
    void dependenceOnThePreviousIterationIsNamed() {
        Node p = i.apply(Op.MUL, 3);
        loop.store(out, p.apply(Op.ADD, 3), loop.load(out, p));
        assertThat(Compiled.of(loop).reason()).isEqualTo("out[i] needs out[i-3] from the previous iteration");
    }

    @Test
    void distantDependenceLimitsTheStep() {
        loop.store(out, i.apply(Op.ADD, 20), loop.load(out, i));
        assertThat(Compiled.of(loop).checkedBody().maxStep()).isEqualTo(20);
    }

    @Test
    void membersFarApartAreSeparateStreams() {
        loop.store(out, i, loop.load(in, i).apply(Op.ADD, loop.load(in, i.apply(Op.ADD, 200))));
        assertThat(Compiled.of(loop).checkedBody().streams())
                .extracting(Stream::extent)
                .containsExactly(1, 1, 1);
    }

    @Test
    void boundsOfAGroupAreCheckedOnlyAtItsEnds() {
        Node p = loop.variable("p", loop.parameter(Type.I32, "p0")).advance(8);
        for (int member = 0; member < 8; member++) {
            loop.store(out, p.apply(Op.ADD, member), loop.constant(member));
        }
        // The array is not null, and the first and last members are inside it.
        assertThat(Compiled.of(loop).checkedBody().entry().safetyChecks()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"0, true", "-1, true", "-30, true", "1, false", "7, false", "8, true"})
    void copyWithinOneArrayRunsUnlessItsStoresAreJustAhead(int distance, boolean runs) {
        Node to = loop.parameter(Type.I32, "to");
        loop.store(out, i.apply(Op.ADD, to), loop.load(in, i.apply(Op.ADD, 30)));
        Heap heap = sharedArray();
        heap.bind(to, 30 + distance);
        assertThat(iterations(heap)).isEqualTo(runs ? 20 : 0);
    }

    @Test
    void packingInPlaceRuns() {
        loop.store(out, i, loop.load(in, i.apply(Op.MUL, 4)));
        assertThat(iterations(sharedArray())).isEqualTo(20);
    }

    @Test
    void spreadingInPlaceDoesNot() {
        loop.store(out, i.apply(Op.MUL, 4), loop.load(in, i));
        assertThat(iterations(sharedArray())).isZero();
    }

    @Test
    void shortArrayLimitsTheIterations() {
        loop.store(out, i.apply(Op.MUL, 7).apply(Op.ADD, 2), loop.constant(1));
        assertThat(iterations(sharedArray())).isEqualTo(14);
    }

    /** Both arrays are the same 100 bytes, and the loop has 20 iterations. */
    private Heap sharedArray() {
        Heap heap = new Heap(new byte[0]);
        long array = heap.allocate(Space.BYTES, Bytes.of(100, Type.I8, at -> at).toArray());
        heap.bind(in.reference(), array);
        heap.bind(out.reference(), array);
        heap.bind(loop.scalarParameters().getFirst(), 20);
        return heap;
    }

    private int iterations(Heap heap) {
        Compiled compiled = Compiled.of(loop);
        return compiled.check(compiled.bodies().getFirst(), heap, STEP);
    }
}
