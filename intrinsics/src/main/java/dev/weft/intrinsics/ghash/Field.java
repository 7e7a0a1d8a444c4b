package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.crc.Blocks;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * GHASH's field in vector registers. A block with its bytes reversed is a polynomial with its bits reversed, so it is
 * reduced from the low end, by the reversed polynomial. That divides a product by x^128, and the key makes up for it.
 */
record Field(Blocks blocks) {
    /** x^127 + x^126 + x^121, as the upper half of a block. The reversed polynomial also has x^128 and 1. */
    private static final long POLYNOMIAL = 0xc200_0000_0000_0000L;

    /** Karatsuba's three products, of the low halves, of the halves' sums and of the high halves. */
    record Wide(Value low, Value mixed, Value high) {}

    /** A block in all of a register's. */
    Value everywhere(Node first, Node last) {
        List<Value> halves = List.of(blocks.everywhere(last), blocks.everywhere(first));
        return gather(at -> new Source.Register(halves.get(at / Blocks.HALF % 2), at));
    }

    /** The factor for a key: reversing a product moves it by 127 bits, and not by 128. */
    Value key(Node first, Node last) {
        Node overflows = first.apply(Op.SHR, Long.SIZE - 1L);
        return everywhere(
                first.apply(Op.SHL, 1)
                        .apply(Op.OR, last.apply(Op.USHR, Long.SIZE - 1L))
                        .apply(Op.XOR, overflows.apply(Op.AND, POLYNOMIAL)),
                last.apply(Op.SHL, 1).apply(Op.SUB, overflows));
    }

    /** For each n from 1, a register whose blocks are the key to the n, to the n - 1, and so on while that is positive. */
    List<Value> powers(Value key, int count) {
        int perRegister = blocks.size() / Blocks.BLOCK;
        List<Value> doublings = new ArrayList<>(List.of(key));
        List<Value> powers = new ArrayList<>(List.of(key));
        for (int n = 2; n <= count; n++) {
            int below = Integer.highestOneBit(n - 1);
            Value doubling = doublings.getLast();
            if (n == 2 * below) {
                doublings.add(reduce(times(doubling, doubling)));
            }
            Value rest = powers.get(n - below - 1);
            Value product = reduce(times(rest, doubling));
            // Past the last block of a partly filled register comes the power below it.
            int filled = (n - below) * Blocks.BLOCK;
            Value lower = powers.get(below - 1);
            powers.add(
                    n - below >= perRegister
                            ? product
                            : gather(at -> at < filled
                                    ? new Source.Register(product, at)
                                    : new Source.Register(lower, at % Blocks.BLOCK)));
        }
        return powers;
    }

    Wide times(Value a, Value b) {
        return new Wide(
                blocks.timesHalves(a, b, 0),
                blocks.timesHalves(blocks.add(a, swap(a)), blocks.add(b, swap(b)), 0),
                blocks.timesHalves(a, b, 1));
    }

    Wide plus(Wide a, Wide b) {
        return new Wide(blocks.add(a.low(), b.low()), blocks.add(a.mixed(), b.mixed()), blocks.add(a.high(), b.high()));
    }

    Value reduce(Wide product) {
        Value middle = blocks.add(product.mixed(), blocks.add(product.low(), product.high()));
        return foldInto(product.high(), foldInto(middle, product.low()));
    }

    /** Adds what a block is worth 64 bits further up. */
    private Value foldInto(Value upper, Value lower) {
        return blocks.add(blocks.add(upper, swap(lower)), blocks.timesHalves(lower, blocks.words(_ -> POLYNOMIAL), 0));
    }

    /** The sum of a register's one or two blocks, alone. */
    Value total(Value register) {
        return blocks.size() == Blocks.BLOCK
                ? register
                : alone(blocks.add(register, blocks.part(register, Blocks.BLOCK, Blocks.BLOCK)));
    }

    /** A register's first block, and zeros. */
    Value alone(Value register) {
        return gather(at -> at < Blocks.BLOCK ? new Source.Register(register, at) : Source.ZERO);
    }

    private Value swap(Value register) {
        return gather(at -> new Source.Register(register, at ^ Blocks.HALF));
    }

    private Value gather(IntFunction<Source> source) {
        return blocks.gather(blocks.size(), source);
    }
}
