package dev.weft.intrinsics.bits;

import static dev.weft.intrinsics.bits.PartialForm.exactly;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Proves what each bit of a node is, as an affine form. A bit that is not affine in the node's arguments becomes an
 * input itself, so every node has a form, and it reaches as far back as the proof does.
 *
 * <pre>
 * (v &amp; 0x80) != 0 ? v &lt;&lt; 1 ^ 0x1d : v &lt;&lt; 1    low byte: columns 02 04 08 10 20 40 80 1d of v
 * (v + w) ^ v                                bit 0 is that of w; the others read the sum and v
 * </pre>
 *
 * Each node is visited once and forms have a bounded size, so the work is linear in the size of the graph.
 */
public final class BitForms {
    /** Enough for a 64-bit state and 32 bytes of data. */
    private static final int MAX_TERMS = 320;

    /** Knowledge from outside the dataflow, such as the contents of a table. */
    @FunctionalInterface
    public interface Facts {
        /** The form of a node, if it is known. {@code forms} has those of its arguments. */
        Optional<BitForm> about(Node node, BitForms forms);
    }

    private final Facts facts;
    private final Map<Node, BitForm> forms = new HashMap<>();

    public BitForms() {
        this((_, _) -> Optional.empty());
    }

    public BitForms(Facts facts) {
        this.facts = facts;
    }

    /** Whether values of a type have forms: conditions, and integers of up to 64 bits. */
    public static boolean tracks(Type type) {
        return type == Type.BOOL || (type.isInteger() && type.bits() <= Long.SIZE);
    }

    /** The node as an input, whatever computes it. */
    public static BitForm opaque(Node node) {
        return BitForm.input(node, allBits(node.type()));
    }

    /** Fixes the form of a node whose users have not been looked at yet. The analysis does not look behind it. */
    public void define(Node node, BitForm form) {
        forms.put(node, form);
    }

    /** The form of a node whose type is {@linkplain #tracks tracked}. */
    public BitForm of(Node root) {
        if (!forms.containsKey(root)) {
            for (Node node : Nodes.reachable(List.of(root), n -> tracks(n.type()) && !forms.containsKey(n))) {
                forms.put(node, facts.about(node, this).orElseGet(() -> derive(node)));
            }
        }
        return Objects.requireNonNull(forms.get(root), () -> root.type() + " has no bit form");
    }

    private BitForm derive(Node node) {
        if (node.isConstant()) {
            return BitForm.constant(node.type().unsigned(node.immediate()));
        }
        if (node.args().isEmpty()
                || !Arithmetic.defines(node.op(), node.type())
                || !node.args().stream().allMatch(arg -> tracks(arg.type()))) {
            return opaque(node);
        }
        PartialForm result = transfer(node, node.args().stream().map(this::of).toList());
        long unknown = result.unknown() & allBits(node.type());
        BitForm form =
                unknown == 0 ? result.form() : result.form().mask(~unknown).xor(BitForm.input(node, unknown));
        return form.terms().size() <= MAX_TERMS ? form : opaque(node);
    }

    private static PartialForm transfer(Node node, List<BitForm> args) {
        Type type = node.type();
        BitForm a = args.getFirst();
        BitForm b = args.getLast();
        return switch (node.op()) {
            case XOR -> exactly(a.xor(b));
            case NOT -> exactly(a.xor(allBits(type)));
            case AND -> PartialForm.and(a, b);
            case OR -> PartialForm.and(a, b).xor(a.xor(b));
            case SELECT ->
                PartialForm.and(a.map(bit -> -bit & allBits(type)), args.get(1).xor(b))
                        .xor(b);
            case ADD -> PartialForm.add(a, b, type);
            case SUB -> PartialForm.subtract(a, b, type);
            case NEG -> PartialForm.subtract(BitForm.ZERO, a, type);
            case MUL -> b.isConstant() ? PartialForm.multiply(a, b.constant(), type) : ofOneBit(node, args);
            case TRUNC, ZEXT, SEXT, REINTERPRET, BYTE, CONCAT, REVERSE_BITS -> linear(node, args);
            case SHL, SHR, USHR, AFFINE, CRC -> linear(node, args);
            case BIT_COUNT -> new PartialForm(a.map(word -> Long.bitCount(word) & 1), 2L * type.bits() - 2);
            case EQ -> ofOneBit(node, List.of(a.xor(b), BitForm.ZERO));
            case LT, ULT -> ofOneBit(node, withoutIdleBits(node.arg(0).type(), a, b));
            case LOOKUP -> lookUp(a, args.subList(1, args.size()));
            default -> ofOneBit(node, args);
        };
    }

    /** An operation that is affine in its data once its parameters, such as a shift's count, are constant. */
    private static PartialForm linear(Node node, List<BitForm> args) {
        long[] parameters = new long[args.size()];
        for (int i = 0; i < args.size(); i++) {
            if (isParameter(node.op(), i)) {
                if (!args.get(i).isConstant()) {
                    return PartialForm.NOTHING;
                }
                parameters[i] = args.get(i).constant();
            }
        }
        long atZero = evaluate(node, parameters);
        BitForm result = BitForm.constant(atZero);
        for (int i = 0; i < args.size(); i++) {
            int data = i;
            if (!isParameter(node.op(), data)) {
                result = result.xor(args.get(data).map(word -> {
                    long[] values = parameters.clone();
                    values[data] = word;
                    return evaluate(node, values) ^ atZero;
                }));
            }
        }
        return exactly(result);
    }

    private static boolean isParameter(Op op, int argument) {
        return op == Op.CRC ? argument == 1 : op != Op.CONCAT && argument > 0;
    }

    /** Any function is affine if its arguments have only two states between them. */
    private static PartialForm ofOneBit(Node node, List<BitForm> args) {
        BitForm selector = BitForm.ZERO;
        long[] whenClear = new long[args.size()];
        long[] whenSet = new long[args.size()];
        for (int i = 0; i < args.size(); i++) {
            BitForm arg = args.get(i);
            long flipped = arg.varying();
            if (flipped != 0) {
                BitForm own = arg.xor(arg.constant()).map(column -> Long.bitCount(column & flipped & -flipped));
                if (arg.terms().stream().anyMatch(term -> term.column() != flipped)
                        || !(selector.isConstant() || selector.equals(own))) {
                    return PartialForm.NOTHING;
                }
                selector = own;
            }
            whenClear[i] = arg.constant();
            whenSet[i] = arg.constant() ^ flipped;
        }
        long clear = evaluate(node, whenClear);
        long change = clear ^ evaluate(node, whenSet);
        return exactly(selector.map(bit -> -bit & change).xor(clear));
    }

    /** The operands of {@code a < b} without the low bits that cannot matter, as in {@code v < 128} or {@code 127 < v}. */
    private static List<BitForm> withoutIdleBits(Type type, BitForm a, BitForm b) {
        long signBit = 1L << (type.bits() - 1);
        if (b.isConstant()) {
            return List.of(a.mask(-Long.lowestOneBit(b.constant() | signBit)), b);
        }
        return a.isConstant() ? List.of(a, b.mask(-Long.lowestOneBit(~a.constant() | signBit))) : List.of(a, b);
    }

    private static PartialForm lookUp(BitForm index, List<BitForm> entries) {
        if (!entries.stream().allMatch(BitForm::isConstant)) {
            return PartialForm.NOTHING;
        }
        return AffineTable.read(index, entries.size(), i -> entries.get(i).constant())
                .map(table -> exactly(table.value()))
                .orElse(PartialForm.NOTHING);
    }

    private static long evaluate(Node node, long[] words) {
        long[] values = new long[words.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = node.arg(i).type().wrap(words[i]);
        }
        Type from = node.arg(0).type();
        return node.type().unsigned(Arithmetic.evaluate(node.op(), node.type(), from, values, node.immediate()));
    }

    private static long allBits(Type type) {
        return type == Type.BOOL ? 1 : type.unsigned(-1);
    }
}
