package dev.weft.lowering.testing;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.function.BinaryOperator;

/** Small loops that several tests start from. */
public final class Kernels {
    private Kernels() {}

    /** {@code out[i] = f(a[i], b[i])}, with the elements promoted as in Java. */
    public static LoopBuilder map(Space in, Space out, BinaryOperator<Node> f) {
        LoopBuilder loop = new LoopBuilder();
        Node i = loop.counter();
        Node value = f.apply(loop.load(loop.array(in, "a"), i), loop.load(loop.array(in, "b"), i));
        loop.store(loop.array(out, "out"), i, value);
        return loop;
    }

    /** The same on bytes that are read with {@code & 255}. */
    public static LoopBuilder pixels(BinaryOperator<Node> f) {
        return map(Space.BYTES, Space.BYTES, (a, b) -> f.apply(a.apply(Op.AND, 255), b.apply(Op.AND, 255)));
    }

    /** {@code total = f(total, a[i])}. */
    public static LoopBuilder fold(Space in, Type type, BinaryOperator<Node> f) {
        LoopBuilder loop = new LoopBuilder();
        Node element = loop.load(loop.array(in, "a"), loop.counter());
        LoopBuilder.Variable total = loop.variable("total", loop.parameter(type, "start"));
        total.set(f.apply(total.get(), element));
        return loop;
    }

    /** A floating-point operation in a class with some freedom. */
    public static Node rounded(Rounding rounding, Op op, Node... args) {
        return args[0].graph().make(op, args[0].type(), List.of(args), rounding.immediate());
    }
}
