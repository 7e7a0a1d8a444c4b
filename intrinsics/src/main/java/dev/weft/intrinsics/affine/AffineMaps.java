package dev.weft.intrinsics.affine;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * However many operations shuffle and XOR the bits of a byte, together they are one matrix, which takes one GFNI
 * instruction or two nibble look-ups. Each byte of a value that reads several bytes is an XOR of such maps.
 *
 * <pre>
 * before   y = (x &lt;&lt; 2 | x &gt;&gt;&gt; 6) ^ 0xaa
 * after    y = affine(x, 04 08 10 20 40 80 01 02) ^ 0xaa
 * </pre>
 *
 * Each node keeps its own operation unless the matrix is cheaper than all the affine code behind it. Code with several
 * users is charged to them in equal shares, so one walk decides everything.
 */
public final class AffineMaps {
    /** Without one of these no bit changes its place, and there is nothing to combine. */
    private static final Set<Op> MOVE_BITS =
            EnumSet.of(Op.SHL, Op.SHR, Op.USHR, Op.MUL, Op.SELECT, Op.REVERSE_BITS, Op.BIT_COUNT, Op.LOOKUP);

    /** Splitting a wide value into bytes takes shuffles that are hard to price, so it must gain clearly. */
    private static final double WIDE_MARGIN = 1.5;

    private final Prices prices;
    private final BitForms farForms = new BitForms();
    /** These stop at a byte of which any bit is not affine. If that bit is needed, the others come with it for free. */
    private final BitForms nearForms = new BitForms();

    private final Map<Node, Integer> users = new HashMap<>();
    private final Map<Node, Node> rewritten = new HashMap<>();
    /** What each user of a node saves by going back to the inputs of its form. */
    private final Map<Node, Double> shares = new HashMap<>();

    private AffineMaps(Target target) {
        this.prices = new Prices(target);
    }

    public static Body combine(Body body, Target target) {
        List<Node> nodes = Nodes.reachable(body.roots(), node -> !node.isInvariant());
        if (nodes.stream().noneMatch(node -> MOVE_BITS.contains(node.op()))) {
            return body;
        }
        AffineMaps pass = new AffineMaps(target);
        body.roots().forEach(pass::countUse);
        nodes.forEach(node -> node.args().forEach(pass::countUse));
        nodes.forEach(pass::choose);
        return body.map(pass::rewritten);
    }

    private void countUse(Node node) {
        users.merge(node, 1, Integer::sum);
    }

    private Node rewritten(Node node) {
        return rewritten.getOrDefault(node, node);
    }

    private void choose(Node node) {
        rewritten.put(
                node, node.withArgs(node.args().stream().map(this::rewritten).toList()));
        if (!BitForms.tracks(node.type())) {
            return;
        }
        BitForm near = nearForms.of(node);
        BitForm far = farForms.of(node);
        if (near.reads(node)) {
            nearForms.define(node, inWholeBytes(node, near));
        }
        if (far.reads(node)) {
            return;
        }
        double margin = node.type() == Type.I8 ? 1 : WIDE_MARGIN;
        double price = prices.of(node);
        for (Node arg : node.args()) {
            price += shares.getOrDefault(arg, 0.0);
        }
        for (BitForm form : near.equals(far) || near.reads(node) ? List.of(far) : List.of(far, near)) {
            if (price <= margin || node.type() == Type.BOOL || !readsOnlyBytes(form)) {
                continue;
            }
            List<Map<ByteMap, List<InputByte>>> bytes = mapsOfBytes(node.type(), form);
            if (leastPrice(bytes) * margin < price) {
                Node combined = spell(node, bytes, form.constant());
                int combinedPrice = prices.between(wholeInputsOf(form), combined);
                if (combinedPrice * margin < price) {
                    rewritten.put(node, combined);
                    price = combinedPrice;
                }
            }
        }
        shares.put(node, price / Objects.requireNonNull(users.get(node)));
    }

    private static BitForm inWholeBytes(Node node, BitForm form) {
        long computed = 0;
        for (BitForm.Term term : form.terms()) {
            if (term.input().equals(node)) {
                computed |= (0xffL << (term.bit() & -Byte.SIZE)) & form.varying();
            }
        }
        return form.mask(~computed).xor(BitForm.input(node, computed));
    }

    private static boolean readsOnlyBytes(BitForm form) {
        return form.terms().stream().noneMatch(term -> term.input().type() == Type.BOOL);
    }

    private List<Node> wholeInputsOf(BitForm form) {
        return form.terms().stream()
                .map(term -> rewritten(term.input()))
                .distinct()
                .toList();
    }

    /** For each byte of a value, the maps that add up to it, each with the inputs that go through it. */
    private static List<Map<ByteMap, List<InputByte>>> mapsOfBytes(Type type, BitForm form) {
        Map<InputByte, long[]> inputs = form.columnsByByte();
        List<Map<ByteMap, List<InputByte>>> bytes = new ArrayList<>();
        for (int index = 0; index < type.bytes(); index++) {
            Map<ByteMap, List<InputByte>> maps = new LinkedHashMap<>();
            for (Map.Entry<InputByte, long[]> input : inputs.entrySet()) {
                ByteMap map = ByteMap.of(input.getValue(), index);
                if (!map.isZero()) {
                    maps.computeIfAbsent(map, _ -> new ArrayList<>()).add(input.getKey());
                }
            }
            bytes.add(maps);
        }
        return bytes;
    }

    /** The price if each map took one instruction. Most nodes are turned down on this, before any is built. */
    private static int leastPrice(List<Map<ByteMap, List<InputByte>>> bytes) {
        int price = bytes.size() > 1 ? bytes.size() : 0;
        for (Map<ByteMap, List<InputByte>> maps : Set.copyOf(bytes)) {
            int operands = maps.values().stream().mapToInt(List::size).sum();
            price += Math.max(0, operands - 1)
                    + (int) maps.keySet().stream()
                            .filter(map -> !map.isIdentity())
                            .count();
        }
        return price;
    }

    private Node spell(Node node, List<Map<ByteMap, List<InputByte>>> mapsOfBytes, long constant) {
        List<Node> bytes = new ArrayList<>();
        Node zero = node.graph().constant(Type.I8, 0);
        for (Map<ByteMap, List<InputByte>> maps : mapsOfBytes) {
            int pending = (int) (constant >>> (Byte.SIZE * bytes.size())) & 0xff;
            Node sum = zero;
            for (Map.Entry<ByteMap, List<InputByte>> part : maps.entrySet()) {
                Node operand = part.getValue().stream()
                        .map(from -> rewritten(from.input()).byteAt(from.index()))
                        .reduce(zero, (a, b) -> a.apply(Op.XOR, b));
                sum = sum.apply(Op.XOR, part.getKey().apply(operand, pending, prices));
                pending = 0;
            }
            bytes.add(sum.apply(Op.XOR, pending));
        }
        return node.graph().concat(bytes);
    }
}
