package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.lowering.ir.Node;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An update in which every term has one bit of the message and one of the key, by the bits of the message. A byte of
 * data is added to the byte of the state that has the same factors.
 *
 * @param factors for each byte of the message, what its bits are multiplied by on their way to each byte of the state
 * @param stateBytes those that are read
 * @param keyBits how many bits of the key are read
 */
record Factors(Map<InputByte, Map<Route, Bit>> factors, Set<InputByte> stateBytes, int keyBits) {
    /** From a bit of some byte to a bit of the next state. */
    record Route(int fromBit, InputByte to, int toBit) {}

    static Optional<Factors> of(HashState state, Function<Node, Word> next, Inputs inputs) {
        Set<InputByte> stateBytes = bytesRead(state, next, inputs);
        if (stateBytes.size() != Product.BYTES) {
            return Optional.empty();
        }
        Map<InputByte, Map<Route, Bit>> factors = new LinkedHashMap<>();
        BitSet keyBits = new BitSet();
        for (InputByte to : stateBytes) {
            for (int toBit = 0; toBit < Byte.SIZE; toBit++) {
                Bit sum = next.apply(to.input()).byteAt(to.index()).get(toBit);
                if (!isBilinear(sum)) {
                    return Optional.empty();
                }
                IntStream.range(0, sum.size()).map(sum::key).forEach(keyBits::set);
                for (Map.Entry<Integer, Bit> factor : sum.factors().entrySet()) {
                    Inputs.Input from = inputs.ofMessage(factor.getKey());
                    factors.computeIfAbsent(byteOf(from), _ -> new HashMap<>())
                            .put(new Route(from.index() % Byte.SIZE, to, toBit), factor.getValue());
                }
            }
        }
        return Optional.of(new Factors(factors, stateBytes, keyBits.cardinality()))
                .filter(found -> found.onlyAddsData(state));
    }

    private boolean onlyAddsData(HashState state) {
        Set<Map<Route, Bit>> ofState = stateBytes.stream()
                .map(each -> factors.getOrDefault(each, Map.of()))
                .collect(Collectors.toSet());
        return ofState.size() == Product.BYTES
                && ofState.containsAll(factors.values())
                && factors.keySet().stream().allMatch(each -> stateBytes.contains(each) || !state.has(each.input()));
    }

    /** The bytes of the state that the lowest bit of some part depends on, which in a product is all of them. */
    private static Set<InputByte> bytesRead(HashState state, Function<Node, Word> next, Inputs inputs) {
        return state.parts().stream()
                .map(part -> next.apply(part.value()).bit(0))
                .filter(Factors::isBilinear)
                .flatMap(sum -> sum.factors().keySet().stream())
                .map(number -> byteOf(inputs.ofMessage(number)))
                .filter(each -> state.has(each.input()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static boolean isBilinear(Bit sum) {
        return sum.isKnown()
                && IntStream.range(0, sum.size()).allMatch(term -> sum.message(term) != 0 && sum.key(term) != 0);
    }

    private static InputByte byteOf(Inputs.Input bit) {
        return new InputByte(bit.node(), bit.index() / Byte.SIZE);
    }

    List<InputByte> addedTo(InputByte ofState) {
        Map<Route, Bit> wanted = factors.get(ofState);
        return factors.entrySet().stream()
                .filter(each ->
                        !each.getKey().equals(ofState) && each.getValue().equals(wanted))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** What the state's bit for a power of x is multiplied by. The top bit of the first byte stands for 1. */
    Element ofPower(int power, List<InputByte> order) {
        Map<Route, Bit> routes = factors.getOrDefault(order.get(power / Byte.SIZE), Map.of());
        return new Element(IntStream.range(0, Product.BITS)
                .mapToObj(to ->
                        routes.getOrDefault(new Route(bitOf(power), order.get(to / Byte.SIZE), bitOf(to)), Bit.ZERO))
                .toList());
    }

    private static int bitOf(int power) {
        return Byte.SIZE - 1 - power % Byte.SIZE;
    }
}
