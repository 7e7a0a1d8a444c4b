package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import java.util.List;

/**
 * Lets floating-point sums and differences share a register, as the halves of a complex number or of a butterfly need to.
 * A product with 1 or -1 is exact, so the lanes round once, as Java does.
 *
 * <pre>
 * a + b,  c - d    =>    (b, d) * (1, -1) + (a, c)
 * </pre>
 */
final class SignedSums {
    private SignedSums() {}

    static boolean isOne(Node node) {
        return node.type().isFloat() && (node.is(Op.ADD) || node.is(Op.SUB));
    }

    static boolean areMixed(List<Node> family) {
        return family.stream().anyMatch(member -> member.is(Op.ADD))
                && family.stream().anyMatch(member -> member.is(Op.SUB));
    }

    static List<Node> signs(List<Node> family) {
        Node leader = Families.leader(family);
        return family.stream()
                .map(member -> member.is(Op.SUB) ? -1f : 1f)
                .map(sign -> leader.constant(
                        leader.type() == Type.F32 ? Float.floatToRawIntBits(sign) : Double.doubleToRawLongBits(sign)))
                .toList();
    }

    static Value emit(Context context, Type lane, Value first, Value signs, Value second) {
        Emitter emitter = context.emitter();
        return context.target().supports(Op.FMA, lane)
                ? emitter.apply(Op.FMA, lane, second, signs, first)
                : emitter.apply(Op.ADD, lane, first, emitter.apply(Op.MUL, lane, second, signs));
    }
}
