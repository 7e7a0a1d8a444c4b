package dev.weft.intrinsics.sha;

import dev.weft.lowering.ir.Node;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A 32-bit value in a normal form. {@link Words} interns it, so one object stands for every spelling of a value: sums in
 * any order, and shifts and logic with the same truth table. Different objects prove nothing.
 */
final class Word {
    sealed interface Form {}

    /** A node that is not looked into. */
    record Input(Node node) implements Form {}

    /** Words that are no sums, each times a factor other than 0, and a constant. */
    record Sum(Map<Word, Integer> terms, int constant) implements Form {}

    /** Functions of the bits of inputs and sums, lowest first. */
    record Bits(List<Polynomial> bits) implements Form {}

    private final Words words;
    private final int number;
    private final Form form;

    Word(Words words, int number, Form form) {
        this.words = words;
        this.number = number;
        this.form = form;
    }

    Form form() {
        return form;
    }

    Sum asSum() {
        return form instanceof Sum sum ? sum : new Sum(Map.of(this, 1), 0);
    }

    /** Oldest first. */
    List<Word> terms() {
        return asSum().terms().keySet().stream()
                .sorted(Comparator.comparingInt(term -> term.number))
                .toList();
    }

    /** Whether this has every term of another word, however many times. */
    boolean includes(Word part) {
        return asSum().terms().keySet().containsAll(part.asSum().terms().keySet());
    }

    /** The words that it is made of directly, oldest first. */
    List<Word> operands() {
        return switch (form) {
            case Input _ -> List.of();
            case Sum _ -> terms();
            case Bits(List<Polynomial> bits) -> {
                BitSet numbers = new BitSet();
                bits.forEach(bit -> bit.variables().forEach(variable -> numbers.set(variable / Integer.SIZE)));
                yield numbers.stream().mapToObj(words::numbered).toList();
            }
        };
    }

    Word constant(int value) {
        return words.intern(new Sum(Map.of(), value));
    }

    Word plus(Word other) {
        return plus(other, 1);
    }

    Word minus(Word other) {
        return plus(other, -1);
    }

    private Word plus(Word other, int factor) {
        Map<Word, Integer> terms = new HashMap<>(asSum().terms());
        other.asSum().terms().forEach((term, times) -> terms.merge(term, factor * times, Integer::sum));
        terms.values().removeIf(times -> times == 0);
        int constant = asSum().constant() + factor * other.asSum().constant();
        return constant == 0 && terms.size() == 1 && terms.containsValue(1)
                ? terms.keySet().iterator().next()
                : words.intern(new Sum(terms, constant));
    }

    Word xor(Word other) {
        return fromBits(i -> bit(i).xor(other.bit(i)));
    }

    Word and(Word other) {
        return fromBits(i -> bit(i).and(other.bit(i)));
    }

    Word or(Word other) {
        return fromBits(i -> bit(i).or(other.bit(i)));
    }

    Word rotateRight(int count) {
        return fromBits(i -> bit((i + count) & (Integer.SIZE - 1)));
    }

    /** To the right, or by a negative count to the left. Zeros come in. */
    Word shift(int count) {
        return fromBits(i -> i + count >= 0 && i + count < Integer.SIZE ? bit(i + count) : Polynomial.ZERO);
    }

    /** Whether adding the two never carries. */
    boolean isDisjointFrom(Word other) {
        return form instanceof Bits
                && other.form instanceof Bits
                && IntStream.range(0, Integer.SIZE)
                        .allMatch(i ->
                                bit(i).equals(Polynomial.ZERO) || other.bit(i).equals(Polynomial.ZERO));
    }

    Polynomial bit(int index) {
        return switch (form) {
            case Bits(List<Polynomial> bits) -> bits.get(index);
            case Sum(var terms, int constant)
            when terms.isEmpty() -> (constant >> index & 1) == 0 ? Polynomial.ZERO : Polynomial.ONE;
            case Sum _, Input _ -> Polynomial.variable(number * Integer.SIZE + index);
        };
    }

    Word fromBits(IntFunction<Polynomial> bit) {
        List<Polynomial> bits = IntStream.range(0, Integer.SIZE).mapToObj(bit).toList();
        int ones = 0;
        for (int i = 0; i < Integer.SIZE; i++) {
            ones |= bits.get(i).equals(Polynomial.ONE) ? 1 << i : 0;
        }
        OptionalInt variable = bits.getFirst().variables().findFirst();
        Word plain = variable.isPresent() ? words.numbered(variable.getAsInt() / Integer.SIZE) : constant(ones);
        return IntStream.range(0, Integer.SIZE).allMatch(i -> plain.bit(i).equals(bits.get(i)))
                ? plain
                : words.intern(new Bits(bits));
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    /** Spread out, since a map's hash is only the sum of its entries'. */
    @Override
    public int hashCode() {
        return Integer.reverseBytes(number * 0x9e3779b9);
    }
}
