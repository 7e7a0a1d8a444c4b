package dev.weft.lowering.lanes;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.List;

/**
 * What one attempt at a body aims for. The narrowest lanes do the most work in an instruction, but packing and
 * unpacking them can cost more than that saves.
 *
 * @param minBytes the narrowest lane to compute in
 */
public record Lanes(Target target, int minBytes) {
    private static final List<Type> INTEGERS = List.of(Type.I8, Type.I16, Type.I32, Type.I64);

    /** The integer types of at least the minimum size, narrowest first. */
    public List<Type> types() {
        return INTEGERS.subList(Integer.numberOfTrailingZeros(minBytes), INTEGERS.size());
    }

    /** Those that are narrower than a type. */
    public List<Type> narrowerThan(Type type) {
        return types().stream().filter(lane -> lane.bytes() < type.bytes()).toList();
    }

    public boolean supports(Op op, Type lane) {
        return switch (op) {
            case AND, OR, XOR, NOT, SELECT -> true;
            default -> target.supports(op, lane);
        };
    }

    /** Whether to move bytes within a lane rather than shift and mask them. A target with look-ups has a shuffle. */
    public boolean movesBytes() {
        return minBytes == 1 || target.maxTableEntries() > 0;
    }

    /** The same number in a narrower or wider type, given that it fits. */
    public static Node resize(Node node, Type type, boolean signed) {
        return node.to(type.bytes() <= node.type().bytes() ? Op.TRUNC : signed ? Op.SEXT : Op.ZEXT, type);
    }
}
