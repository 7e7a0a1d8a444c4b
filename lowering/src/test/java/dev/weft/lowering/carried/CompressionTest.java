package dev.weft.lowering.carried;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.LoopBuilder;
import org.junit.jupiter.api.Test;

class CompressionTest {
    private final LoopBuilder loop = new LoopBuilder();
    private final LoopBuilder.Array in = loop.array(Space.INTS, "in");
    private final LoopBuilder.Array out = loop.array(Space.INTS, "out");
    private final Node element = loop.load(in, loop.counter());
    private final Node keep = element.apply(Op.LT, 0);
    private final LoopBuilder.Variable cursor = loop.variable("cursor", loop.parameter(Type.I32, "start"));

    @Test
    void keptElementsGoSideBySide() {
        loop.when(keep, () -> loop.store(out, cursor.advance(1), element));
        assertThat(Compiled.of(loop).checkedBody().streams())
                .extracting(Stream::packing)
                .contains(Packing.KEPT);
    }

    @Test
    void aDroppedElementKeepsItsOwnValue() {
        loop.store(out, cursor.get(), keep.select(element, element.apply(Op.NEG)));
        loop.when(keep, () -> cursor.set(cursor.get().apply(Op.ADD, 1)));
        assertThat(Compiled.of(loop).checkedBody().streams())
                .extracting(Stream::packing)
                .contains(Packing.EVERY);
    }

    @Test
    void aReadAtTheCursorIsDeclined() {
        LoopBuilder.Array stops = loop.array(Space.INTS, "stops");
        loop.exitUnless(loop.load(stops, cursor.get()).apply(Op.LT, 0));
        loop.when(keep, () -> loop.store(out, cursor.advance(1), element));
        assertThat(Compiled.of(loop).reason()).containsAnyOf("stops", "out");
    }

    @Test
    void aCursorThatSkipsElementsIsDeclined() {
        loop.when(keep, () -> loop.store(out, cursor.advance(2), element));
        assertThat(Compiled.of(loop).reason()).contains("out");
    }

    @Test
    void aCursorThatMovesWithoutAStoreIsDeclined() {
        loop.when(keep, () -> {
            Node place = cursor.advance(1);
            loop.when(element.apply(Op.AND, 1).apply(Op.EQ, 0), () -> loop.store(out, place, element));
        });
        assertThat(Compiled.of(loop).reason()).contains("out");
    }
}
