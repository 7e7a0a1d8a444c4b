package dev.weft.lowering.straight;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An unpacker spells a field that straddles two words unlike the others, so its lanes cannot share instructions. This
 * follows each bit back to memory, and gives all fields one form, whatever the words' size and byte order.
 *
 * <pre>
 * in[0] >>> 30 | (in[1] &amp; 7) &lt;&lt; 2    =>    concat(byte 3 of in[0], byte 0 of in[1], any, any) >>> 6 &amp; 31
 * </pre>
 */
public final class BitFields {
    /** One bit of a value. */
    private sealed interface Bit {}

    private enum Other implements Bit {
        ZERO,
        UNKNOWN
    }

    /** @param index from the least significant bit of a MEMBER */
    private record Read(Node member, int index) implements Bit {
        Node inByte() {
            return member.byteAt(index / Byte.SIZE);
        }
    }

    /** Consecutive bits of some bytes, from the least significant. */
    private record Field(List<Node> bytes, int shift, int width, Read first) {}

    private final Map<Node, List<Bit>> bits = new HashMap<>();

    private BitFields() {}

    public static Body run(Body body, Target target) {
        if (!body.runsOnce()) {
            return body;
        }
        BitFields pass = new BitFields();
        Map<Node, Field> fields = new LinkedHashMap<>();
        for (Node node : Nodes.reachable(body.roots(), each -> !each.isInvariant())) {
            if (Ranges.isTracked(node.type())) {
                pass.bits.put(node, pass.follow(node));
                field(pass.of(node)).ifPresent(field -> fields.put(node, field));
            }
        }
        // A packer only masks its words.
        if (2
                        * fields.values().stream()
                                .filter(field -> field.first().index() > 0)
                                .count()
                <= fields.size()) {
            return body;
        }
        Map<Node, Node> forms = new HashMap<>();
        fields.forEach((node, field) -> Stream.of(Type.I16, Type.I32, Type.I64)
                .filter(lane -> lane.bytes() >= node.type().bytes() && target.shiftsByLane(lane))
                .findFirst()
                .ifPresent(lane -> forms.put(node, form(field, lane).to(Op.TRUNC, node.type()))));
        return body.map(Nodes.replacer(forms));
    }

    private static Node form(Field field, Type lane) {
        List<Node> bytes = field.bytes();
        Node value = padded(bytes.subList(0, Math.min(bytes.size(), lane.bytes())), lane)
                .apply(Op.USHR, field.shift());
        if (bytes.size() > lane.bytes()) {
            value = value.apply(
                    Op.OR, padded(List.of(bytes.getLast()), lane).apply(Op.SHL, lane.bits() - field.shift()));
        }
        return value.apply(Op.AND, -1L >>> -field.width());
    }

    private static Node padded(List<Node> bytes, Type lane) {
        Graph graph = bytes.getFirst().graph();
        List<Node> all = new ArrayList<>(bytes);
        all.addAll(Collections.nCopies(lane.bytes() - bytes.size(), graph.leaf(Op.UNDEFINED, Type.I8, 0)));
        return graph.concat(all);
    }

    /** Whole bytes in their places are no field, since a shuffle alone gives those. */
    private static Optional<Field> field(List<Bit> bits) {
        List<Read> reads = bits.stream()
                .takeWhile(Read.class::isInstance)
                .map(Read.class::cast)
                .toList();
        if (reads.isEmpty() || !bits.stream().skip(reads.size()).allMatch(Other.ZERO::equals)) {
            return Optional.empty();
        }
        int shift = reads.getFirst().index() % Byte.SIZE;
        List<Node> bytes = new ArrayList<>();
        for (int i = 0; i < reads.size(); i++) {
            Read read = reads.get(i);
            if (i == 0 || (shift + i) % Byte.SIZE == 0) {
                bytes.add(read.inByte());
            }
            if (read.index() % Byte.SIZE != (shift + i) % Byte.SIZE
                    || !read.inByte().equals(bytes.getLast())) {
                return Optional.empty();
            }
        }
        return shift == 0 && reads.size() % Byte.SIZE == 0
                ? Optional.empty()
                : Optional.of(new Field(bytes, shift, reads.size(), reads.getFirst()));
    }

    private List<Bit> follow(Node node) {
        List<List<Bit>> args = node.args().stream().map(this::of).toList();
        return IntStream.range(0, node.type().bits())
                .mapToObj(i -> follow(node, args, i))
                .toList();
    }

    private static Bit follow(Node node, List<List<Bit>> args, int i) {
        return switch (node.op()) {
            case MEMBER -> new Read(node, i);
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

    private List<Bit> of(Node node) {
        List<Bit> known = bits.get(node);
        return known != null ? known : Collections.nCopies(node.type().bits(), Other.UNKNOWN);
    }
}
