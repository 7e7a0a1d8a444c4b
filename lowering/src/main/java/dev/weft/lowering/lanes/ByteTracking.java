package dev.weft.lowering.lanes;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows each byte through shifts, masks and disjoint sums, so that packing and swizzling need no arithmetic at all.
 *
 * <pre>
 * (a &amp; 255) &lt;&lt; 8 | b >> 16 &amp; 255    =>    concat(byte 2 of b, byte 0 of a, 0, 0)
 * </pre>
 */
public final class ByteTracking {
    private final Ranges ranges = new Ranges();
    /** The bytes of the nodes that only rearrange others' bytes. */
    private final Map<Node, List<Node>> tracked = new HashMap<>();

    private ByteTracking() {}

    public static Body run(Body body, Lanes lanes) {
        // In straight-line code, the few shifts that happen to be by whole bytes must stay like the others.
        boolean keepsShifts = body.runsOnce() && lanes.minBytes() >= Integer.BYTES;
        return lanes.movesBytes() && !keepsShifts ? body.map(Nodes.rewriter(new ByteTracking()::rewrite)) : body;
    }

    private Node rewrite(Node node) {
        if (node.isInvariant() || !Ranges.isTracked(node.type()) || tracked.containsKey(node)) {
            return node;
        }
        List<Node> bytes = follow(node);
        if (bytes == null) {
            return shiftedByte(node);
        }
        // One shift or mask of a whole lane is as cheap as a shuffle, and tells later passes more.
        boolean alone = node.args().size() == 2 && node.arg(1).isConstant() && !tracked.containsKey(node.arg(0));
        boolean shrinks = bytes.subList(bytes.size() / 2, bytes.size()).stream().allMatch(b -> b.isConstant(0));
        boolean keeps = node.is(Op.SHR) || (alone && !shrinks) || losesRange(node, bytes);
        Node result = keeps ? node : assemble(bytes);
        tracked.put(result, bytes);
        return result;
    }

    /** A mask that keeps just one byte of a shifted value, as in {@code p >> 7 & 0x1FE}, scales that byte. */
    private Node shiftedByte(Node node) {
        if (!node.is(Op.AND) || !node.arg(1).isConstant()) {
            return node;
        }
        Node shift = node.arg(0);
        if (!(shift.is(Op.SHR) || shift.is(Op.USHR)) || !shift.arg(1).isConstant()) {
            return node;
        }
        int scale = Long.numberOfTrailingZeros(node.arg(1).immediate());
        long from = scale + shift.arg(1).immediate();
        return node.arg(1).isConstant(255L << scale)
                        && from % 8 == 0
                        && from < node.type().bits()
                ? bytesOf(shift.arg(0))
                        .get((int) from / 8)
                        .to(Op.ZEXT, node.type())
                        .apply(Op.SHL, scale)
                : node;
    }

    /** Whether the bytes say less about the value than the node does, as the top half of a small sum would. */
    private boolean losesRange(Node node, List<Node> bytes) {
        Range range = ranges.of(node);
        return node.is(Op.USHR)
                && range.isNonNegative()
                && range.max() < ranges.of(assemble(bytes)).max() / 2;
    }

    private @Nullable List<Node> follow(Node node) {
        int size = node.type().bytes();
        return switch (node.op()) {
            case TRUNC ->
                tracked.containsKey(node.arg(0)) ? bytesOf(node.arg(0)).subList(0, size) : null;
            case BYTE ->
                tracked.containsKey(node.arg(0)) ? List.of(bytesOf(node.arg(0)).get((int) node.immediate())) : null;
            case SHL, SHR, USHR -> shifted(node);
            case AND, OR, XOR, ADD -> combined(node);
            default -> null;
        };
    }

    private @Nullable List<Node> shifted(Node node) {
        if (!node.arg(1).isConstant() || node.arg(1).immediate() % 8 != 0) {
            return null;
        }
        List<Node> from = bytesOf(node.arg(0));
        int distance = (int) node.arg(1).immediate() / 8;
        List<Node> bytes = new ArrayList<>();
        for (int i = 0; i < from.size(); i++) {
            int source = node.is(Op.SHL) ? i - distance : i + distance;
            boolean inside = source >= 0 && source < from.size();
            bytes.add(inside ? from.get(source) : ownByte(node, i));
        }
        return bytes;
    }

    private @Nullable List<Node> combined(Node node) {
        List<Node> left = bytesOf(node.arg(0));
        List<Node> right = bytesOf(node.arg(1));
        List<Node> bytes = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            Node a = left.get(i);
            Node b = right.get(i);
            boolean trivial = a.isConstant(0)
                    || b.isConstant(0)
                    || ((node.is(Op.AND) || node.is(Op.OR)) && (a.isConstant(-1) || b.isConstant(-1)));
            if (!trivial) {
                return null;
            }
            bytes.add(a.apply(node.op(), b));
        }
        return bytes;
    }

    private List<Node> bytesOf(Node node) {
        List<Node> bytes = tracked.get(node);
        return bytes != null
                ? bytes
                : IntStream.range(0, node.type().bytes())
                        .mapToObj(i -> ownByte(node, i))
                        .toList();
    }

    private Node ownByte(Node node, int index) {
        boolean zero = (ranges.of(node).bits() >>> (8 * index) & 255) == 0;
        return zero ? node.graph().constant(Type.I8, 0) : node.byteAt(index);
    }

    /** Signs are extended and constant bytes ORed in afterwards, which leaves a shuffle of fewer sources. */
    private static Node assemble(List<Node> bytes) {
        Graph graph = bytes.getFirst().graph();
        int size = bytes.size();
        while (size > 1 && isSignOf(bytes.get(size - 1), bytes.get(size - 2))) {
            size--;
        }
        if (size < bytes.size()) {
            return signExtended(bytes.subList(0, size), Type.integer(bytes.size()));
        }
        Node zero = graph.constant(Type.I8, 0);
        Node constants =
                graph.concat(bytes.stream().map(b -> b.isConstant() ? b : zero).toList());
        return graph.concat(bytes.stream().map(b -> b.isConstant() ? zero : b).toList())
                .apply(Op.OR, constants);
    }

    private static Node signExtended(List<Node> bytes, Type type) {
        if (Integer.bitCount(bytes.size()) == 1) {
            return assemble(bytes).to(Op.SEXT, type);
        }
        int missing = type.bytes() - bytes.size();
        List<Node> raised =
                new ArrayList<>(Collections.nCopies(missing, bytes.getFirst().constant(0)));
        raised.addAll(bytes);
        return assemble(raised).apply(Op.SHR, 8L * missing);
    }

    /** Whether a byte is all copies of the top bit of the byte below it. */
    private static boolean isSignOf(Node fill, Node below) {
        return fill.is(Op.BYTE)
                && fill.arg(0).is(Op.SEXT)
                && below.equals(fill.arg(0).byteAt((int) fill.immediate() - 1));
    }
}
