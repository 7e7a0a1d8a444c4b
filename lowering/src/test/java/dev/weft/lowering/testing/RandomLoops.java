package dev.weft.lowering.testing;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Random loops of three kinds, each aimed at some of the passes. */
public final class RandomLoops {
    private static final List<Space> INTEGERS =
            List.of(Space.BYTES, Space.BYTES, Space.SHORTS, Space.CHARS, Space.INTS);

    private final Random random;
    private final LoopBuilder loop = new LoopBuilder();
    private final Node offset = loop.parameter(Type.I32, "offset");
    private final List<LoopBuilder.Array> arrays = new ArrayList<>();
    private final RandomExpressions expressions;
    private Supplier<Node> indices = () -> offset;

    private RandomLoops(Random random) {
        this.random = random;
        this.expressions = new RandomExpressions(random, this::leaf);
    }

    /** Deep expressions over a few elements. */
    public static LoopBuilder arithmetic(Random random) {
        return new RandomLoops(random).arithmetic();
    }

    /** Loads and stores that may overlap, under branches, with every kind of counter and exit. */
    public static LoopBuilder accesses(Random random) {
        return new RandomLoops(random).accesses();
    }

    /** Values carried from one iteration to the next, and tables. */
    public static LoopBuilder carries(Random random) {
        return new RandomLoops(random).carries();
    }

    private LoopBuilder arithmetic() {
        Node i = simpleInputs();
        loop.store(loop.array(expressions.pick(INTEGERS), "out"), i, expressions.value(random.nextInt(1, 5)));
        return loop;
    }

    private Node simpleInputs() {
        Node i = loop.counter();
        arrays.add(loop.array(expressions.pick(INTEGERS), "a"));
        arrays.add(loop.array(random.nextBoolean() ? arrays.getFirst().space() : expressions.pick(INTEGERS), "b"));
        indices = () -> i.apply(Op.MUL, 3).apply(Op.ADD, random.nextInt(3));
        return i;
    }

    private LoopBuilder accesses() {
        Space space = expressions.pick(INTEGERS);
        for (String name : List.of("a", "b", "c").subList(0, random.nextInt(1, 4))) {
            arrays.add(loop.array(space, name));
        }
        int step = expressions.pick(List.of(1, 1, 2, 3, 4, -1, -2, -3));
        Node i = exitingCounter(step);
        LoopBuilder.Variable cursor = loop.variable("p", loop.parameter(Type.I32, "p0"));
        Node p = cursor.get();
        cursor.set(p.apply(
                Op.ADD, random.nextInt(6) == 0 ? loop.parameter(Type.I32, "stride") : p.constant(Math.abs(step))));
        List<Node> bases = List.of(
                i,
                i,
                i.apply(Op.ADD, offset),
                p,
                i.apply(Op.MUL, 2),
                i.apply(expressions.pick(List.of(Op.DIV, Op.REM, Op.SHR, Op.AND)), random.nextInt(1, 4)),
                i.apply(Op.DIV, Math.abs(step)),
                loop.constant(60).apply(Op.SUB, i));
        List<Node> used = List.of(expressions.pick(bases), expressions.pick(bases));
        indices = () -> expressions
                .pick(used)
                .apply(
                        Op.ADD,
                        random.nextInt(12) == 0
                                ? random.nextInt(100)
                                : random.nextInt(Math.abs(step) + random.nextInt(2)));
        statements(2);
        return loop;
    }

    /** A counter from one parameter toward another, which may be a long and may wrap. */
    private Node exitingCounter(int step) {
        Type type = random.nextInt(5) == 0 ? Type.I64 : Type.I32;
        Node low = loop.parameter(type, "low");
        Node high = loop.parameter(type, "n");
        LoopBuilder.Variable counter = loop.variable("i", step > 0 ? low : high);
        Node i = counter.advance(step);
        Node tested = random.nextInt(4) == 0 ? counter.get() : i;
        Node end = step > 0 ? high : low;
        if (random.nextInt(6) == 0) {
            end = loop.variable("j", end).advance(random.nextInt(-2, 3));
        }
        Node lower = step > 0 ? tested : end;
        Node upper = step > 0 ? end : tested;
        Op op = expressions.pick(List.of(Op.LT, Op.LT, Op.ULT));
        loop.exitUnless(
                switch (random.nextInt(4)) {
                    case 0 -> upper.apply(op, lower).apply(Op.NOT);
                    case 1 -> lower.apply(Op.EQ, upper).apply(Op.NOT);
                    default -> lower.apply(op, upper);
                });
        return i.to(Op.TRUNC, Type.I32);
    }

    private void statements(int depth) {
        for (int count = random.nextInt(1, 3); count > 0; count--) {
            LoopBuilder.Array array = expressions.pick(arrays);
            switch (random.nextInt(depth == 0 ? 7 : 11)) {
                case 0 -> wideAccess(array);
                case 7 -> loop.when(expressions.condition(0), () -> statements(depth - 1));
                case 8 ->
                    loop.branch(expressions.condition(0), () -> statements(depth - 1), () -> statements(depth - 1));
                case 9 -> {
                    Node index = indices.get();
                    Runnable store = () -> loop.store(array, index, expressions.value(1));
                    loop.branch(
                            expressions.condition(0), store, () -> loop.branch(expressions.condition(0), store, store));
                }
                case 10 -> loop.exitUnless(leaf().apply(Op.EQ, 77).apply(Op.NOT));
                default -> loop.store(array, indices.get(), expressions.value(1));
            }
        }
    }

    private void wideAccess(LoopBuilder.Array array) {
        if (array.space() == Space.BYTES) {
            Node value = loop.loadRaw(Type.I16, expressions.pick(arrays), indices.get());
            loop.storeRaw(array, indices.get(), random.nextBoolean() ? value : value.byteAt(1));
        }
    }

    private LoopBuilder carries() {
        Node i = simpleInputs();
        LoopBuilder.Variable total = loop.variable("total", loop.parameter(Type.I32, "start"));
        Op op = expressions.pick(List.of(Op.ADD, Op.ADD, Op.SUB, Op.XOR, Op.AND, Op.OR, Op.MUL, Op.MIN, Op.MAX));
        for (int updates = random.nextInt(1, 4); updates > 0; updates--) {
            Runnable update = () -> total.set(update(op, total.get(), i));
            switch (random.nextInt(4)) {
                case 0 -> loop.when(expressions.condition(0), update);
                case 1 -> loop.branch(expressions.condition(0), update, update);
                default -> update.run();
            }
        }
        switch (random.nextInt(8)) {
            case 0 -> total.set(total.get().apply(Op.AND, expressions.pick(List.of(255, 254))));
            case 1 -> total.set(total.get().to(Op.TRUNC, Type.I16).to(Op.SEXT, Type.I32));
            case 2 -> loop.variable("copy", offset).set(total.get());
            case 3 -> loop.store(loop.array(Space.INTS, "out"), i, total.get());
            default -> {}
        }
        return loop;
    }

    private Node update(Op op, Node total, Node i) {
        Node term = random.nextInt(4) == 0 ? lookUp() : expressions.value(1);
        return switch (random.nextInt(12)) {
            case 0 -> expressions.pick(List.of(i, offset, term));
            case 1 -> term.apply(expressions.pick(List.of(op, Op.SUB, Op.XOR)), total);
            case 2, 3 -> {
                Node test = (random.nextBoolean() ? term.apply(Op.LT, total) : total.apply(Op.LT, term));
                yield test.apply(expressions.pick(List.of(Op.AND, Op.OR)), expressions.condition(0))
                        .select(term, total);
            }
            default -> total.apply(op, term);
        };
    }

    private Node lookUp() {
        Space space = expressions.pick(INTEGERS);
        int length = expressions.pick(List.of(16, 100, 256));
        List<Long> elements = IntStream.range(0, length)
                .mapToObj(_ -> Inputs.number(space.element(), random))
                .toList();
        LoopBuilder.Array table = random.nextBoolean()
                ? loop.array(space, "table")
                : loop.table(space, "TABLE", elements, random.nextBoolean());
        Node index = random.nextInt(4) == 0 ? leaf() : leaf().apply(Op.AND, expressions.pick(List.of(15, 127, 255)));
        return loop.load(
                table,
                index.apply(
                        Op.ADD,
                        expressions.pick(List.of(offset, loop.constant(0), loop.constant(0), loop.constant(-3)))));
    }

    private Node leaf() {
        LoopBuilder.Array array = expressions.pick(arrays);
        return switch (random.nextInt(16)) {
            case 0, 1 -> offset;
            case 2 -> loop.load(array, offset);
            case 3, 4, 5, 6, 7 -> loop.load(array, indices.get());
            default -> loop.loadUnsigned(array, indices.get());
        };
    }
}
