package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The proof that an update is {@code (state ^ data) * key} in GHASH's field. The update is linear in each bit of the
 * state, so it is enough that the bit for x^i is multiplied by x^i times what the bit for 1 is, and that is the key.
 * Code that shifts the key itself passes as it is. For a table, the proof says how its entries must be related.
 *
 * @param state its 16 bytes, in GHASH's order
 * @param data for each of them, the bytes that are added to it
 * @param zeros what must be zero for the proof to hold
 */
record Product(List<InputByte> state, List<List<InputByte>> data, Element key, List<Element> zeros) {
    static final int BYTES = 16;
    static final int BITS = BYTES * Byte.SIZE;

    /** @param next gives the word that each part of the state becomes */
    static Optional<Product> prove(HashState state, Function<Node, Word> next, Inputs inputs) {
        return Factors.of(state, next, inputs).flatMap(factors -> orders(state, factors.stateBytes()).stream()
                .flatMap(order -> prove(order, factors).stream())
                .findFirst());
    }

    /** The parts run up or down, and the bytes in each too. POLYVAL is GHASH with its bytes in reverse. */
    private static Set<List<InputByte>> orders(HashState state, Set<InputByte> bytes) {
        List<Node> parts = state.parts().stream().map(Carried::value).toList();
        Comparator<InputByte> byPart = Comparator.comparingInt(each -> parts.indexOf(each.input()));
        Comparator<InputByte> littleEndian = Comparator.comparingInt(InputByte::index);
        List<InputByte> big = bytes.stream()
                .sorted(byPart.thenComparing(littleEndian.reversed()))
                .toList();
        List<InputByte> little =
                bytes.stream().sorted(byPart.thenComparing(littleEndian)).toList();
        return new LinkedHashSet<>(List.of(big, little.reversed(), big.reversed(), little));
    }

    private static Optional<Product> prove(List<InputByte> order, Factors factors) {
        Equations equations = new Equations();
        List<Element> zeros = new ArrayList<>();
        Element key = factors.ofPower(0, order);
        Element previous = key;
        for (int power = 1; power < BITS; power++) {
            Element factor = factors.ofPower(power, order);
            Element difference = factor.plus(previous.timesX());
            if (equations.add(difference)) {
                zeros.add(difference);
            }
            // With another polynomial or another order, no key but zero would pass.
            if (factors.keyBits() - equations.rank() < BITS || !new Word(difference.coefficients()).isKnown()) {
                return Optional.empty();
            }
            previous = factor;
        }
        return Optional.of(
                new Product(order, order.stream().map(factors::addedTo).toList(), key, zeros));
    }
}
