package dev.weft.lowering.straight;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Follows each bit of a value back through shifts, masks and moves, to one of some sources. */
final class Bits {
    sealed interface Bit {}

    enum Other implements Bit {
        ZERO,
        UNKNOWN
    }

    /** @param index from the least significant bit */
    record Read(Node source, int index) implements Bit {
        Node inByte() {
            return source.byteAt(index / Byte.SIZE);
        }
    }

    private final ToIntFunction<Node> sourceWidth;
    private final Map<Node, List<Bit>> bits = new HashMap<>();

    /** @param sourceWidth for a source, how many of its low bits may be set; and 0 for any other node */
    Bits(ToIntFunction<Node> sourceWidth) {
        this.sourceWidth = sourceWidth;
    }

    /** From the least significant. */
    List<Bit> of(Node root) {
        Nodes.reachable(
                        List.of(root),
                        node -> Ranges.isTracked(node.type()) && !node.isInvariant() && !bits.containsKey(node))
                .forEach(node -> bits.put(node, follow(node)));
        return known(root);
    }

    private List<Bit> follow(Node node) {
        int width = sourceWidth.applyAsInt(node);
        List<List<Bit>> args = node.args().stream().map(this::known).toList();
        return IntStream.range(0, node.type().bits())
                .mapToObj(i -> width == 0 ? follow(node, args, i) : i < width ? new Read(node, i) : Other.ZERO)
                .toList();
    }

    private static Bit follow(Node node, List<List<Bit>> args, int i) {
        return switch (node.op()) {
            case TRUNC, ZEXT -> at(args.getFirst(), i);
            case SEXT -> at(args.getFirst(), Math.min(i, args.getFirst().size() - 1));
            case BYTE -> at(args.getFirst(), Byte.SIZE * (int) node.immediate() + i);
            case CONCAT -> at(args.get(i / Byte.SIZE), i % Byte.SIZE);
            case SHL, SHR, USHR -> {
                int count = (int) node.arg(1).immediate();
                int from = node.is(Op.SHL) ? i - count : i + count;
                yield node.arg(1).isConstant()
                        ? at(
                                args.getFirst(),
                                node.is(Op.SHR) ? Math.min(from, node.type().bits() - 1) : from)
                        : Other.UNKNOWN;
            }
            case AND ->
                !node.arg(1).isConstant()
                        ? Other.UNKNOWN
                        : (node.arg(1).immediate() >> i & 1) == 0 ? Other.ZERO : at(args.getFirst(), i);
            case OR, XOR -> either(args, i);
            // A sum is an OR as far up as nothing has carried.
            case ADD -> IntStream.range(0, i).allMatch(below -> hasZero(args, below)) ? either(args, i) : Other.UNKNOWN;
            default -> Other.UNKNOWN;
        };
    }

    private static boolean hasZero(List<List<Bit>> operands, int i) {
        return operands.get(0).get(i) == Other.ZERO || operands.get(1).get(i) == Other.ZERO;
    }

    private static Bit either(List<List<Bit>> operands, int i) {
        Bit first = operands.get(0).get(i);
        return !hasZero(operands, i)
                ? Other.UNKNOWN
                : first == Other.ZERO ? operands.get(1).get(i) : first;
    }

    private static Bit at(List<Bit> bits, int index) {
        return index >= 0 && index < bits.size() ? bits.get(index) : Other.ZERO;
    }

    private List<Bit> known(Node node) {
        List<Bit> known = bits.get(node);
        return known != null
                ? known
                : Collections.nCopies(Math.max(1, node.type().bits()), node.isConstant(0) ? Other.ZERO : Other.UNKNOWN);
    }
}
