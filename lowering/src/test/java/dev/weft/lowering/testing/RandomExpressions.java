package dev.weft.lowering.testing;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Random integer expressions, with a bias toward what pixel and codec code does, and toward near misses of idioms. */
public final class RandomExpressions {
    private static final long[] CONSTANTS = {
        0,
        1,
        -1,
        2,
        3,
        7,
        10,
        15,
        29,
        63,
        77,
        97,
        122,
        127,
        128,
        -128,
        150,
        254,
        255,
        256,
        0x1FE,
        1000,
        0xFF00,
        32767,
        -32768,
        65535,
        0xFF00FF,
        0xFF000000,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE
    };
    private static final long[][] CLAMPS = {{0, 255}, {-128, 127}, {-32768, 32767}, {0, 65535}, {16, 235}};
    private static final List<Op> BINARY =
            List.of(Op.ADD, Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.MIN, Op.MAX, Op.UMIN, Op.UMAX);
    private static final List<Op> UNARY =
            List.of(Op.NEG, Op.NOT, Op.ABS, Op.ABS, Op.BIT_COUNT, Op.LEADING_ZEROS, Op.REVERSE_BITS);
    private static final List<Op> SHIFTS = List.of(Op.SHL, Op.SHR, Op.USHR);

    private final Random random;
    private final Supplier<Node> leaves;
    private final List<Node> made = new ArrayList<>();

    /** The leaves are I32. */
    public RandomExpressions(Random random, Supplier<Node> leaves) {
        this.random = random;
        this.leaves = leaves;
    }

    /** An I32. */
    public Node value(int depth) {
        if (depth == 0 || random.nextInt(8) == 0) {
            return made.isEmpty() || random.nextInt(6) != 0 ? leaves.get() : pick(made);
        }
        Node x = value(depth - 1);
        Node result =
                switch (random.nextInt(18)) {
                    case 0, 1, 2 -> x.apply(pick(BINARY), value(depth - 1));
                    case 3 -> x.apply(pick(BINARY), constant());
                    case 4, 5 -> shift(x, depth);
                    case 6 -> x.apply(pick(UNARY));
                    case 7 ->
                        x.to(Op.TRUNC, pick(List.of(Type.I8, Type.I16))).to(pick(List.of(Op.SEXT, Op.ZEXT)), Type.I32);
                    case 8 ->
                        condition(depth - 1)
                                .select(x, random.nextBoolean() ? value(depth - 1) : x.constant(constant()));
                    case 9 -> division(x, depth);
                    case 10 ->
                        clamp(x.apply(
                                pick(List.of(Op.ADD, Op.SUB)),
                                random.nextInt(4) == 0 ? x.constant(constant()) : value(depth - 1)));
                    case 11 ->
                        x.apply(Op.ADD, value(depth - 1))
                                .apply(Op.ADD, random.nextInt(3))
                                .apply(pick(SHIFTS), 1);
                    case 15 -> scaledProduct();
                    case 16 -> packed(x);
                    case 12 -> weightedSum(x);
                    case 13 -> ordering(x, value(depth - 1));
                    case 14 ->
                        x.apply(Op.SHL, 8L * random.nextInt(4))
                                .apply(
                                        pick(List.of(Op.OR, Op.ADD, Op.XOR)),
                                        value(depth - 1).apply(Op.AND, constant()));
                    default -> inLongs(x, value(depth - 1));
                };
        made.add(result);
        return result;
    }

    public Node condition(int depth) {
        Node x = value(depth);
        Node test =
                switch (random.nextInt(6)) {
                    case 0 -> comparison(x, value(depth));
                    case 1 ->
                        comparison(x, x.constant(constant()))
                                .apply(pick(List.of(Op.AND, Op.OR)), comparison(x, x.constant(constant())));
                    case 2 ->
                        depth == 0
                                ? comparison(x, leaves.get())
                                : condition(depth - 1)
                                        .apply(pick(List.of(Op.AND, Op.OR, Op.XOR)), condition(depth - 1));
                    case 3 -> x.apply(Op.SUB, constant()).apply(Op.ULT, constant());
                    default -> comparison(x, x.constant(constant()));
                };
        return random.nextBoolean() ? test : test.apply(Op.NOT);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Node comparison(Node a, Node b) {
        Op op = pick(List.of(Op.LT, Op.LT, Op.LT, Op.EQ, Op.ULT));
        Node test = random.nextBoolean() ? a.apply(op, b) : b.apply(op, a);
        return random.nextBoolean() ? test : test.apply(Op.NOT);
    }

    private Node shift(Node x, int depth) {
        Node count =
                switch (random.nextInt(5)) {
                    case 0 -> value(depth - 1).apply(Op.AND, pick(List.of(7, 15, 31)));
                    case 1 -> x.constant(8L * random.nextInt(4));
                    default -> x.constant(random.nextInt(32));
                };
        Node shifted = x.apply(pick(SHIFTS), count);
        return random.nextBoolean() ? shifted : shifted.apply(Op.AND, constant());
    }

    private Node division(Node x, int depth) {
        Node divisor = random.nextInt(4) == 0
                ? value(depth - 1).apply(Op.OR, 1)
                : x.constant(random.nextBoolean() ? constant() : random.nextInt(-20, 300));
        return divisor.isConstant(0) ? x : x.apply(pick(List.of(Op.DIV, Op.DIV, Op.REM, Op.UDIV)), divisor);
    }

    private Node clamp(Node x) {
        long[] bounds = CLAMPS[random.nextInt(CLAMPS.length)];
        Node low = x.constant(bounds[0]);
        Node high = x.constant(bounds[1]);
        long slip = random.nextInt(4) == 0 ? random.nextInt(-2, 3) : 0;
        Node raised = x.apply(Op.LT, bounds[0] + slip).select(low, x);
        return switch (random.nextInt(5)) {
            case 0 -> raised;
            case 1 -> x.apply(Op.MIN, high);
            case 2 -> x.apply(Op.MAX, low).apply(Op.MIN, high);
            default -> high.apply(Op.ADD, slip).apply(Op.LT, x).select(high, raised);
        };
    }

    private Node weightedSum(Node first) {
        Node sum = random.nextBoolean() ? first : first.constant(constant());
        for (int terms = random.nextInt(1, 5); terms > 0; terms--) {
            Node weight = random.nextInt(5) == 0
                    ? leaves.get()
                    : first.constant(random.nextInt(-140, 160) / random.nextInt(1, 4));
            sum = sum.apply(Op.ADD, leaves.get().apply(Op.MUL, weight));
        }
        return sum;
    }

    private Node scaledProduct() {
        Node scaled = leaves.get().apply(Op.MUL, leaves.get()).apply(pick(SHIFTS), random.nextInt(6, 20));
        return random.nextBoolean() ? scaled : scaled.to(Op.TRUNC, Type.I16).to(Op.SEXT, Type.I32);
    }

    private Node packed(Node low) {
        int scale = random.nextInt(3);
        Node field = low.apply(Op.SHR, 8L * random.nextInt(1, 4) - scale).apply(Op.AND, 255L << scale);
        return leaves.get().apply(Op.SHL, 8L * random.nextInt(1, 4)).apply(Op.OR, field);
    }

    private Node ordering(Node a, Node b) {
        List<Node> arms = List.of(a, b, a.apply(Op.SUB, b), b.apply(Op.SUB, a), a.constant(0), a.apply(Op.NEG));
        int first = random.nextInt(arms.size());
        return comparison(a, first >= 4 && random.nextBoolean() ? a.constant(0) : b)
                .select(arms.get(first), random.nextBoolean() ? arms.get(first ^ 1) : pick(arms));
    }

    private Node inLongs(Node a, Node b) {
        Node wide = a.to(pick(List.of(Op.SEXT, Op.ZEXT)), Type.I64).apply(pick(BINARY), b.to(Op.SEXT, Type.I64));
        return wide.apply(pick(SHIFTS), random.nextInt(64)).to(Op.TRUNC, Type.I32);
    }

    private long constant() {
        return CONSTANTS[random.nextInt(CONSTANTS.length)];
    }
}
