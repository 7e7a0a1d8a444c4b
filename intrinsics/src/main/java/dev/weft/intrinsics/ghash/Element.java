package dev.weft.intrinsics.ghash;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * An element of GHASH's field that is a linear function of the key.
 *
 * @param coefficients of 1, x, ..., x^127
 */
record Element(List<Bit> coefficients) {
    /** x^128 is x^7 + x^2 + x + 1. */
    private static final int[] REDUCED = {1, 2, 7};

    Element timesX() {
        List<Bit> shifted = new ArrayList<>(coefficients);
        Collections.rotate(shifted, 1);
        for (int power : REDUCED) {
            shifted.set(power, shifted.get(power).xor(shifted.getFirst()));
        }
        return new Element(shifted);
    }

    Element plus(Element other) {
        return new Element(
                new Word(coefficients).xor(new Word(other.coefficients)).bits());
    }

    /** Its first eight bytes and its last, each as a big-endian I64. */
    List<Node> spell(Inputs inputs, Graph graph) {
        return Stream.of(Long.SIZE, 2 * Long.SIZE)
                .map(end -> inputs.spell(
                        new Word(coefficients.subList(end - Long.SIZE, end).reversed()), graph))
                .toList();
    }
}
