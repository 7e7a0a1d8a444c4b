package dev.weft.intrinsics.ghash;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * An integer or a condition as {@link Bit}s, and Java's operations on those.
 *
 * @param bits from the least significant
 */
record Word(List<Bit> bits) {
    static Word of(int width, IntFunction<Bit> bit) {
        Bit[] bits = new Bit[width];
        Arrays.setAll(bits, bit);
        return new Word(Arrays.asList(bits));
    }

    static int widthOf(Type type) {
        return Math.max(1, type.bits());
    }

    static Word constant(int width, long value) {
        return of(width, i -> (value >> i & 1) != 0 ? Bit.ONE : Bit.ZERO);
    }

    static Word unknown(Type type) {
        return of(widthOf(type), _ -> Bit.UNKNOWN);
    }

    /** What a node makes of its arguments. */
    static Word apply(Node node, List<Word> args) {
        int width = widthOf(node.type());
        Word a = args.getFirst();
        Word b = args.getLast();
        Node last = node.args().getLast();
        int count = (int) last.immediate();
        return switch (node.op()) {
            case XOR -> a.xor(b);
            case AND -> of(width, i -> a.bit(i).and(b.bit(i)));
            case OR -> of(width, i -> a.bit(i).or(b.bit(i)));
            case NOT -> a.not();
            case SELECT -> b.xor(args.get(1).xor(b).times(a.bit(0)));
            case ADD -> a.plus(b);
            case SUB -> a.not().plus(b).not();
            case NEG -> a.plus(constant(width, -1)).not();
            case MUL -> a.times(b);
            case SHL -> last.isConstant() ? of(width, i -> a.bit(i - count)) : unknown(node.type());
            case USHR -> last.isConstant() ? of(width, i -> a.bit(i + count)) : unknown(node.type());
            case SHR -> last.isConstant() ? of(width, i -> a.signedBit(i + count)) : unknown(node.type());
            case TRUNC, ZEXT -> of(width, a::bit);
            case SEXT -> of(width, a::signedBit);
            case BYTE -> of(width, i -> a.bit(i + Byte.SIZE * (int) node.immediate()));
            case CONCAT -> of(width, i -> args.get(i / Byte.SIZE).bit(i % Byte.SIZE));
            case REVERSE_BITS -> of(width, i -> a.bit(width - 1 - i));
            case EQ -> new Word(List.of(a.xor(b).not().bits.stream().reduce(Bit.ONE, Bit::and)));
            case LT, ULT -> new Word(List.of(a.isBelow(b, node.is(Op.LT))));
            default -> unknown(node.type());
        };
    }

    int width() {
        return bits.size();
    }

    /** Zero outside the word. */
    Bit bit(int index) {
        return index >= 0 && index < width() ? bits.get(index) : Bit.ZERO;
    }

    Bit signedBit(int index) {
        return bits.get(Math.min(index, width() - 1));
    }

    List<Bit> byteAt(int index) {
        return bits.subList(index * Byte.SIZE, (index + 1) * Byte.SIZE);
    }

    boolean isKnown() {
        return bits.stream().allMatch(Bit::isKnown);
    }

    /** The bits that may be set, which as a number is also an upper bound. */
    long possible() {
        return where(bit -> !bit.isZero());
    }

    /** The bits that are always set. */
    long certain() {
        return where(Bit::isOne);
    }

    private long where(Predicate<Bit> test) {
        long found = 0;
        for (int i = 0; i < width(); i++) {
            found |= test.test(bit(i)) ? 1L << i : 0;
        }
        return found;
    }

    Word xor(Word other) {
        return of(width(), i -> bit(i).xor(other.bit(i)));
    }

    Word times(Bit factor) {
        return of(width(), i -> bit(i).and(factor));
    }

    private Word not() {
        return of(width(), i -> bit(i).not());
    }

    private Word plus(Word other) {
        List<Bit> sum = new ArrayList<>();
        Bit carry = Bit.ZERO;
        for (int i = 0; i < width(); i++) {
            sum.add(bit(i).xor(other.bit(i)).xor(carry));
            carry = majority(bit(i), other.bit(i), carry);
        }
        return new Word(sum);
    }

    private Bit isBelow(Word other, boolean signed) {
        Bit borrow = Bit.ZERO;
        for (int i = 0; i < width(); i++) {
            borrow = signed && i == width() - 1
                    ? majority(bit(i), other.bit(i).not(), borrow)
                    : majority(bit(i).not(), other.bit(i), borrow);
        }
        return borrow;
    }

    /** In this form two equal constants decide, even if the third bit is unknown. */
    private static Bit majority(Bit a, Bit b, Bit carry) {
        return a.and(b).xor(a.xor(b).and(carry));
    }

    /**
     * A column that no carry can reach is the XOR of its partial products. Constant-time code relies on that: it leaves
     * holes in its operands for the carries to die in.
     */
    private Word times(Word other) {
        List<Bit> product = new ArrayList<>();
        int mostCarried = 0;
        for (int column = 0; column < width(); column++) {
            Bit sum = mostCarried == 0 ? Bit.ZERO : Bit.UNKNOWN;
            int most = mostCarried;
            for (int i = 0; i <= column; i++) {
                Bit partial = bit(i).and(other.bit(column - i));
                sum = sum.xor(partial);
                most += partial.isZero() ? 0 : 1;
            }
            product.add(sum);
            mostCarried = most / 2;
        }
        return new Word(product);
    }
}
