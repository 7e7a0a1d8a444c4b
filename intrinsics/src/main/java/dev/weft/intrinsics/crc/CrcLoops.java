package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.intrinsics.bits.Diagonals;
import dev.weft.lowering.analysis.Feeds;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A CRC is written bit by bit, with one table, or with several, and each way makes an iteration wait for the one before.
 * This pass proves which polynomial a loop divides by and says so in one node, which {@link CrcFolds} can fold.
 *
 * <pre>
 * before   crc = TABLE[(crc ^ data[i]) &amp; 255] ^ crc &gt;&gt;&gt; 8
 * after    crc = crc(crc, 0xedb88320, data[i]), and TABLE is checked on entry unless it is proved constant
 * </pre>
 *
 * If the table's contents are not known, only its read is replaced, by the CRC of the index: see {@link UnknownTable}.
 */
public final class CrcLoops {
    private static final Set<Op> KEEP_BITS_IN_PLACE =
            EnumSet.of(Op.CARRIED, Op.XOR, Op.AND, Op.OR, Op.NOT, Op.SELECT, Op.TRUNC, Op.ZEXT, Op.SEXT);

    private CrcLoops() {}

    public static Loop recognize(Loop loop, Target target) {
        if (target.widestFor(Op.CRC) == 0) {
            return loop;
        }
        Feeds feeds = new Feeds(loop);
        Loop current = loop;
        for (int number = 0; number < loop.carried().size(); number++) {
            if (isOnItsOwn(loop.carried().get(number), loop, feeds)) {
                current = recognize(current, number).orElse(current);
            }
        }
        return current;
    }

    /** A register that is stored in each iteration cannot be folded. */
    private static boolean isOnItsOwn(Carried carried, Loop loop, Feeds feeds) {
        return feeds.partnersOf(carried).equals(List.of(carried))
                && loop.stores().stream().noneMatch(store -> feeds.feeds(carried, store.value()));
    }

    private static Optional<Loop> recognize(Loop loop, int number) {
        Carried carried = loop.carried().get(number);
        if (!mayBeCrc(carried)) {
            return Optional.empty();
        }
        return IntStream.of(Long.SIZE, 32, 24, 16, 8)
                .map(bits -> Math.min(bits, carried.value().type().bits()))
                .distinct()
                .mapToObj(bits -> rewriteWithin(bits, loop, number))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static boolean mayBeCrc(Carried carried) {
        Type type = carried.value().type();
        if (!type.isInteger() || !BitForms.tracks(type)) {
            return false;
        }
        List<Node> nodes = Nodes.reachable(List.of(carried.next()));
        return nodes.stream().anyMatch(node -> node.is(Op.XOR))
                && nodes.stream().noneMatch(node -> node.type() == Type.REF && !node.isInvariant())
                && movesBits(carried);
    }

    /** A plain XOR of words moves none. It is the CRC for x^n + 1, but it is cheaper as a reduction. */
    private static boolean movesBits(Carried carried) {
        return Data.dependents(carried.value(), carried.next()).stream()
                .anyMatch(node -> !KEEP_BITS_IN_PLACE.contains(node.op()));
    }

    /**
     * Code such as {@code crc >> 8} is a CRC's only while the variable's upper bits are clear. That is checked of its
     * first value, and proved of each next one.
     */
    private static Optional<Loop> rewriteWithin(int bits, Loop loop, int number) {
        Carried carried = loop.carried().get(number);
        Node state = carried.value();
        long mask = -1L >>> (Long.SIZE - bits);
        Loop narrow = loop.map(Nodes.replacer(Map.of(state, state.apply(Op.AND, mask))));
        Node startsClear = carried.initial().apply(Op.AND, ~mask).apply(Op.EQ, 0);
        return rewrite(narrow, narrow.carried().get(number))
                .filter(crc ->
                        (new BitForms().of(crc.carried().get(number).next()).possible() & ~mask) == 0)
                .map(crc -> Assumptions.addedTo(crc, List.of(startsClear)));
    }

    private static Optional<Loop> rewrite(Loop loop, Carried carried) {
        return rewrite(loop, carried, forms -> forms)
                .or(() -> rewrite(loop, carried, forms -> Data.takenAsItIs(carried.value(), carried.next(), forms)));
    }

    private static Optional<Loop> rewrite(Loop loop, Carried carried, UnaryOperator<BitForms> view) {
        TableReads tables = new TableReads(loop.origin());
        BitForms forms = view.apply(new BitForms(tables));
        Node state = carried.value();
        BitForm next = forms.of(carried.next());
        List<Node> unexplained = next.terms().stream()
                .map(BitForm.Term::input)
                .distinct()
                .filter(input -> !input.equals(state) && !Data.isData(input, state))
                .toList();
        if (!unexplained.isEmpty()) {
            Node read = unexplained.getFirst();
            return unexplained.size() == 1 && tables.isUnknownTable(read, forms)
                    ? byUnknownTable(loop, carried, read, tables, view.apply(new BitForms()))
                    : Optional.empty();
        }
        return MatrixProof.prove(state, next).map(step -> {
            Node register = register(state, step);
            // The CRC names its bytes afresh, and they must be seen as the same inputs.
            step.data()
                    .forEach(from -> forms.define(
                            from.node(), BitForms.opaque(from.input()).byteAt(from.index())));
            Node whole = register.apply(Op.XOR, spell(next.xor(forms.of(register)), state));
            return tables.secure(loop).map(Nodes.replacer(Map.of(carried.next(), whole)));
        });
    }

    private static Optional<Loop> byUnknownTable(
            Loop loop, Carried carried, Node read, TableReads tables, BitForms forms) {
        return Register.allWithin(
                        Math.min(read.type().bits(), carried.value().type().bits()))
                .filter(register -> register.width() % Byte.SIZE == 0)
                .map(register -> new UnknownTable(read, register))
                .filter(table -> EntryProof.prove(
                                carried.value(), table.replaceRead().apply(carried.next()), forms)
                        .filter(step -> step.register().equals(table.register()))
                        .isPresent())
                .findFirst()
                .map(table -> table.secure(tables.secure(loop)).map(table.replaceRead()));
    }

    /** The next value of the state's low bits. */
    private static Node register(Node state, CrcStep step) {
        Type type = state.type();
        Register register = step.register();
        int shift = register.shiftIn(type.bits());
        List<Node> args = new ArrayList<>();
        args.add(state.apply(Op.XOR, step.inversion())
                .apply(Op.AND, register.mask())
                .apply(Op.SHL, shift));
        args.add(step.polynomial()
                .apply(Op.USHR, register.shiftIn(Long.SIZE) - shift)
                .to(Op.TRUNC, type));
        step.data().forEach(from -> args.add(from.node()));
        Node crc = state.graph().make(Op.CRC, type, args, register.reflected() ? 1 : 0);
        return crc.apply(Op.USHR, shift).apply(Op.XOR, step.inversion());
    }

    /** A node of the state's type for the bits above the register, so that the loop keeps its exact meaning. */
    private static Node spell(BitForm form, Node state) {
        List<Node> parts = new ArrayList<>();
        form.columnsByByte()
                .forEach(
                        (from, columns) -> parts.add(Diagonals.apply(from.node().to(Op.ZEXT, state.type()), columns)));
        return parts.stream().reduce(state.constant(form.constant()), (a, b) -> a.apply(Op.XOR, b));
    }
}
