package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * A word of up to 64 bits as {@code M·x + c} over GF(2): the constant, XOR the column of each input bit that is set.
 * Bits past the width of the word are zero. Equal functions of the same inputs have equal forms.
 *
 * @param terms in the order of their inputs, and none with a zero column
 */
public record BitForm(List<Term> terms, long constant) {
    public static final BitForm ZERO = constant(0);

    /** Bit number {@code bit} of {@code input} flips the bits of {@code column}. */
    public record Term(Node input, int bit, long column) {
        private long rank() {
            return (long) input.id() * Long.SIZE + bit;
        }

        private Term with(long newColumn) {
            return new Term(input, bit, newColumn);
        }
    }

    /** Byte number {@code index} of an input, counted from the least significant. */
    public record InputByte(Node input, int index) {
        public Node node() {
            return input.byteAt(index);
        }
    }

    public static BitForm constant(long value) {
        return new BitForm(List.of(), value);
    }

    /** Some of a node's own bits, each in its place. */
    public static BitForm input(Node node, long bits) {
        List<Term> terms = new ArrayList<>();
        for (long rest = bits; rest != 0; rest &= rest - 1) {
            terms.add(new Term(node, Long.numberOfTrailingZeros(rest), Long.lowestOneBit(rest)));
        }
        return new BitForm(terms, 0);
    }

    public boolean isConstant() {
        return terms.isEmpty();
    }

    /** The bits that depend on an input. */
    public long varying() {
        long bits = 0;
        for (Term term : terms) {
            bits |= term.column();
        }
        return bits;
    }

    /** The bits that may be set, which as a number is also an upper bound. */
    public long possible() {
        return varying() | constant;
    }

    public boolean reads(Node input) {
        return terms.stream().anyMatch(term -> term.input().equals(input));
    }

    /** For each input byte that matters, the columns of its eight bits. */
    public Map<InputByte, long[]> columnsByByte() {
        Map<InputByte, long[]> columns = new LinkedHashMap<>();
        for (Term term : terms) {
            InputByte from = new InputByte(term.input(), term.bit() / Byte.SIZE);
            columns.computeIfAbsent(from, _ -> new long[Byte.SIZE])[term.bit() % Byte.SIZE] = term.column();
        }
        return columns;
    }

    /** A function of this word, which must be linear: {@code f(a ^ b) == f(a) ^ f(b)}. */
    public BitForm map(LongUnaryOperator linear) {
        List<Term> mapped = new ArrayList<>(terms.size());
        for (Term term : terms) {
            addUnlessZero(mapped, term.with(linear.applyAsLong(term.column())));
        }
        return new BitForm(mapped, linear.applyAsLong(constant));
    }

    public BitForm mask(long bits) {
        return map(word -> word & bits);
    }

    public BitForm byteAt(int index) {
        return map(word -> (word >>> (Byte.SIZE * index)) & 0xff);
    }

    public BitForm xor(long bits) {
        return new BitForm(terms, constant ^ bits);
    }

    public BitForm xor(BitForm other) {
        List<Term> merged = new ArrayList<>(terms.size() + other.terms.size());
        int next = 0;
        for (Term term : terms) {
            while (next < other.terms.size() && other.terms.get(next).rank() < term.rank()) {
                merged.add(other.terms.get(next++));
            }
            boolean shared = next < other.terms.size() && other.terms.get(next).rank() == term.rank();
            addUnlessZero(
                    merged,
                    shared ? term.with(term.column() ^ other.terms.get(next++).column()) : term);
        }
        merged.addAll(other.terms.subList(next, other.terms.size()));
        return new BitForm(merged, constant ^ other.constant);
    }

    private static void addUnlessZero(List<Term> terms, Term term) {
        if (term.column() != 0) {
            terms.add(term);
        }
    }
}
