package dev.weft.lowering.addressing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.testing.Compiled;
import dev.weft.lowering.testing.LoopBuilder;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** What the passes on loops make of counters, branches and tables. Each body is first run against its loop. */
class LoopPassesTest {
    private final LoopBuilder loop = new LoopBuilder();
    private final Node i = loop.counter();
    private final LoopBuilder.Array in = loop.array(Space.BYTES, "in");
    private final LoopBuilder.Array out = loop.array(Space.BYTES, "out");

    @Test
    void runningCursorBecomesAStream() {
        LoopBuilder.Variable cursor = loop.variable("p", loop.parameter(Type.I32, "p0"));
        Node element = loop.load(in, i);
        for (int band = 0; band < 3; band++) {
            loop.store(out, cursor.advance(1), element);
        }
        assertThat(Compiled.of(loop).entryText())
                .contains("s1 = out from p0, stride 3, extent 3", "resume add.i32(p0, mul.i32(done, 3))");
    }

    @Test
    void dividedCounterIsAffineIfItsStepIsAMultiple() {
        Node p = loop.variable("p", loop.parameter(Type.I32, "p0")).advance(3);
        loop.store(out, p.apply(Op.DIV, 3), loop.load(in, p));
        assertThat(Compiled.of(loop).checkedBody().streams())
                .extracting(Stream::stride)
                .containsExactly(3, 1);
    }

    @Test
    void halvedCounterIsUnrolled() {
        loop.store(out, i, loop.load(in, i.apply(Op.SHR, 1)));
        assertThat(Compiled.of(loop).text()).isEqualTo("s1[0] = s0[0].i8\ns1[1] = s0[0].i8\n");
    }

    @Test
    void strideFromAParameterGetsVersions() {
        loop.store(out, i, loop.load(in, i.apply(Op.MUL, loop.parameter(Type.I32, "stride"))));
        Compiled compiled = Compiled.of(loop);
        compiled.checkedBody();
        assertThat(compiled.bodies())
                .extracting(body -> body.streams().getFirst().stride())
                .containsExactly(3, 4, 2, 1, 8);
    }

    @Test
    void loadSeesAConditionalStoreOfItsIteration() {
        LoopBuilder.Array copy = loop.array(Space.INTS, "copy");
        loop.when(loop.load(in, i).apply(Op.LT, 0), () -> loop.store(out, i, loop.constant(7)));
        loop.store(copy, i, loop.load(out, i));
        assertThat(Compiled.of(loop).text()).contains("select.i8(v0, 7, s1[0].i8)");
    }

    @Test
    void storesInEveryArmBecomeOneWithNoMask() {
        Node x = loop.load(in, i);
        IntFunction<Runnable> store = value -> () -> loop.store(out, i, loop.constant(value));
        loop.branch(
                x.apply(Op.EQ, 1),
                store.apply(10),
                () -> loop.branch(x.apply(Op.EQ, 2), store.apply(20), store.apply(30)));
        assertThat(Compiled.of(loop).checkedBody().stores()).singleElement().matches(only -> only.mask()
                .isConstant(1));
    }

    @Test
    void storesInSomeArmsKeepAMask() {
        Node x = loop.load(in, i);
        Runnable store = () -> loop.store(out, i, x);
        loop.branch(x.apply(Op.EQ, 1), store, () -> loop.when(x.apply(Op.EQ, 2), store));
        assertThat(Compiled.of(loop).text()).contains("where or(eq.i8(s0[0].i8, 1), eq.i8(s0[0].i8, 2))");
    }

    @Test
    void provedTableLosesItsEmptyPlane() {
        List<Long> digits = "0123456789abcdef".chars().mapToObj(c -> (long) c).toList();
        LoopBuilder.Array table = loop.table(Space.CHARS, "DIGITS", digits, true);
        loop.store(
                loop.array(Space.CHARS, "text"),
                i,
                loop.load(table, loop.load(in, i).apply(Op.AND, 15)));
        assertThat(Compiled.of(loop).text())
                .isEqualTo("s1[0] = zext.i16(lookup.i8(and.i8(s0[0].i8, 15), 48, 49, ... of 16))\n");
    }

    @Test
    void unknownTableIsCheckedOnce() {
        loop.store(
                out,
                i,
                loop.load(loop.array(Space.BYTES, "table"), loop.load(in, i).apply(Op.AND, 63)));
        Compiled compiled = Compiled.of(loop);
        assertThat(compiled.checkedBody().laneGuards()).isEmpty();
        assertThat(compiled.entryText()).contains("ult.i32(63, table.length)", "stride 0, extent 64");
    }

    @Test
    void indexThatMayBeNegativeKeepsItsGuard() {
        Node index = loop.load(in, i).apply(Op.MAX, -1);
        loop.store(out, i, loop.load(loop.array(Space.BYTES, "table"), index));
        assertThat(Compiled.of(loop).text()).contains("leave unless", "of 128");
    }

    @Test
    void wideIndexIsDeclined() {
        loop.store(out, i, loop.load(in, loop.load(loop.array(Space.CHARS, "text"), i)));
        assertThat(Compiled.of(loop).reason()).startsWith("in is read at an index from the data");
    }
}
