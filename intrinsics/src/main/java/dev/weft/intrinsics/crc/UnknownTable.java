package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.TableSplits;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A table that is a parameter or an instance field, taken to hold the CRC of each byte. One of its entries is then the
 * polynomial, and gives all the others to check against.
 *
 * @param read the LOAD from it
 */
record UnknownTable(Node read, Register register) {
    static final int ENTRIES = 256;

    /** A function that replaces the read by what it gives if the table passes its checks. */
    UnaryOperator<Node> replaceRead() {
        Graph graph = read.graph();
        int shift = register.shiftIn(read.type().bits());
        List<Node> args = List.of(
                read.constant(0), polynomial().apply(Op.SHL, shift), read.arg(1).byteAt(0));
        Node entry = graph.make(Op.CRC, read.type(), args, register.reflected() ? 1 : 0);
        return Nodes.replacer(Map.of(read, entry.apply(Op.USHR, shift).apply(Op.AND, register.mask())));
    }

    /** Scalar code checks the eight entries of single bits, and the vector unit that the others are their sums. */
    Loop secure(Loop loop) {
        Node expected = polynomial();
        List<Node> conditions = new ArrayList<>(List.of(scalar(0).apply(Op.EQ, 0)));
        if (register.reflected() && register.width() == Long.SIZE) {
            // Every polynomial in use has a constant term, and the reduction must know whether to add it.
            conditions.add(expected.apply(Op.LT, 0));
        }
        for (int i = 0; i < Byte.SIZE; i++) {
            conditions.add(scalar(1 << (i ^ register.lastBit())).apply(Op.EQ, expected));
            expected = timesX(expected);
        }
        Graph graph = read.graph();
        List<TableCheck> checks = new ArrayList<>(loop.tableChecks());
        checks.addAll(TableSplits.intoBits(IntStream.range(0, ENTRIES)
                .mapToObj(i -> graph.entry(read.type(), read.space(), read.arg(0), graph.int32(i)))
                .toList()));
        return Assumptions.addedTo(loop.withTableChecks(checks), conditions);
    }

    private Node polynomial() {
        return scalar(1 << register.lastBit()).apply(Op.AND, register.mask());
    }

    private Node timesX(Node value) {
        Node leaving = value.apply(Op.USHR, register.reflected() ? 0 : register.width() - 1)
                .apply(Op.AND, 1);
        Node staying = value.apply(register.reflected() ? Op.USHR : Op.SHL, 1).apply(Op.AND, register.mask());
        return staying.apply(Op.XOR, leaving.apply(Op.NEG).apply(Op.AND, polynomial()));
    }

    private Node scalar(int index) {
        return read.withArgs(List.of(read.arg(0), read.graph().constant(Type.I32, index)));
    }
}
