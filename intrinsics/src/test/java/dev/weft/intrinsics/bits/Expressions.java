package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Random expressions, and their values by {@link Arithmetic}. */
public final class Expressions {
    private static final long[] EDGES = {0, 1, -1, 15, 0x1d, 0x7f, 0x80, 0xff, 0x100, 0x8000};
    private static final Op[] SHIFTS = {Op.SHL, Op.SHR, Op.USHR};
    private static final Op[] COMPARISONS = {Op.EQ, Op.LT, Op.ULT};
    private static final Op[] UNARY = {Op.NOT, Op.NEG, Op.REVERSE_BITS, Op.BIT_COUNT, Op.ABS};
    private static final Op[] BINARY = {Op.XOR, Op.AND, Op.OR, Op.ADD, Op.SUB, Op.MUL, Op.UMIN};

    private Expressions() {}

    /** The value of every node under a root, given those of its leaves. */
    public static Map<Node, Long> evaluate(Node root, Map<Node, Long> leaves) {
        Map<Node, Long> values = new HashMap<>();
        leaves.forEach((leaf, value) -> values.put(leaf, leaf.type().wrap(value)));
        for (Node node : Nodes.reachable(List.of(root), n -> !leaves.containsKey(n))) {
            long[] args = node.args().stream().mapToLong(values::get).toArray();
            values.put(
                    node,
                    node.isConstant()
                            ? node.immediate()
                            : Arithmetic.evaluate(
                                    node.op(), node.type(), node.arg(0).type(), args, node.immediate()));
        }
        return values;
    }

    public static long compute(Node root, Map<Node, Long> leaves) {
        return evaluate(root, leaves).get(root);
    }

    /** An expression that is affine by construction, in every way that Java code spells that. */
    public static Node affine(Random random, List<Node> inputs, int steps) {
        List<Node> pool = new ArrayList<>(inputs);
        for (int i = 0; i < steps; i++) {
            Node a = pool.getLast();
            Node b = pool.get(random.nextInt(pool.size()));
            int bits = a.type().bits();
            int count = 1 + random.nextInt(7);
            long mask = random.nextLong();
            Node oneBit = b.apply(Op.USHR, count).apply(Op.AND, 1);
            pool.add(
                    switch (random.nextInt(11)) {
                        case 0 -> a.apply(Op.XOR, b.apply(pick(random, SHIFTS), count));
                        case 1 -> a.apply(Op.SHL, count).apply(Op.OR, a.apply(Op.USHR, bits - count));
                        case 2 -> a.apply(Op.AND, mask).apply(Op.ADD, b.apply(Op.AND, ~mask));
                        case 3 -> a.apply(Op.XOR, oneBit.apply(Op.MUL, mask));
                        case 4 -> a.apply(Op.XOR, oneBit.apply(Op.NEG).apply(Op.AND, mask));
                        case 5 -> b.apply(Op.AND, 1L << count).apply(Op.EQ, 0).select(a, a.apply(Op.XOR, mask));
                        case 6 -> b.apply(Op.LT, 0).select(a.apply(Op.XOR, mask), a);
                        case 7 -> a.apply(Op.REVERSE_BITS).apply(Op.XOR, b);
                        case 8 -> a.apply(Op.ADD, a).apply(Op.XOR, b.apply(Op.NOT));
                        case 9 -> a.apply(Op.XOR, b.apply(Op.BIT_COUNT).apply(Op.AND, 1));
                        default -> a.apply(Op.XOR, b.apply(Op.AND, 3).apply(Op.MUL, 0x15));
                    });
        }
        return pool.getLast();
    }

    /** An expression that is often affine in some of its bits, and seldom in all. */
    public static Node arbitrary(Random random, List<Node> inputs, int steps) {
        List<Node> pool = new ArrayList<>(inputs);
        for (int i = 0; i < steps; i++) {
            Node a = pool.get(pool.size() - 1 - random.nextInt(Math.min(3, pool.size())));
            Node b = pool.get(random.nextInt(pool.size()));
            Node constant = a.constant(random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextLong());
            Node other = random.nextBoolean() ? b : constant;
            Type type = a.type();
            pool.add(
                    switch (random.nextInt(8)) {
                        case 0 -> a.apply(pick(random, SHIFTS), random.nextInt(type.bits()));
                        case 1 -> a.apply(Op.AND, (1L | 1L << random.nextInt(8)) << random.nextInt(8));
                        case 2 -> a.apply(pick(random, UNARY));
                        case 3 -> a.apply(pick(random, COMPARISONS), other).select(b, b.apply(Op.XOR, constant));
                        case 4 -> other.apply(pick(random, COMPARISONS), a).select(a, b);
                        case 5 -> a.byteAt(random.nextInt(type.bytes())).to(Op.SEXT, type);
                        default -> a.apply(pick(random, BINARY), other);
                    });
        }
        return pool.getLast();
    }

    private static Op pick(Random random, Op[] ops) {
        return ops[random.nextInt(ops.length)];
    }
}
