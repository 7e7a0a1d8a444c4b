package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.aes.Substitutions.Substitution;
import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Peels rounds off a state, last round first. The part of each byte that does not go through an S-box is the round key.
 * The remainder, once MixColumns is undone, must be one substituted byte in each position. Their inputs, with ShiftRows
 * undone, are the state before the round.
 */
final class Rounds {
    private final Substitutions substitutions;
    private final PlainBlocks plain;
    private final Map<BitForm, Node> knownBytes = new HashMap<>();

    Rounds(Substitutions substitutions, PlainBlocks plain) {
        this.substitutions = substitutions;
        this.plain = plain;
    }

    /** An I128 with these bytes, if they are the result of at least one round. */
    Optional<Node> prove(List<BitForm> state) {
        List<BitForm> substituted = state.stream().map(this::symbolsOf).toList();
        List<BitForm> key = IntStream.range(0, state.size())
                .mapToObj(i -> state.get(i).xor(substituted.get(i)))
                .toList();
        return substituted.getFirst().terms().stream()
                .findFirst()
                .flatMap(term -> substitutions.meaning(term.input()))
                .flatMap(first -> round(first.direction(), substituted, key))
                .map(block -> remember(state, block));
    }

    /** A byte of some state that a proof went through. */
    Optional<Node> knownByte(BitForm form) {
        return Optional.ofNullable(knownBytes.get(form));
    }

    private Optional<Node> round(Direction direction, List<BitForm> substituted, List<BitForm> key) {
        boolean mixes = substituted.getFirst().terms().size() > Byte.SIZE;
        Optional<Node> keyless = mixes
                ? subBytes(direction, direction.opposite().mix(substituted))
                        .map(block -> remember(substituted, block.apply(direction.mixOp())))
                : subBytes(direction, substituted);
        if (key.stream().allMatch(BitForm.ZERO::equals)) {
            return keyless;
        }
        return keyless.flatMap(block -> roundKey(direction, key).map(added -> block.apply(Op.XOR, added)));
    }

    /** A key that is added before MixColumns, as in the textbook inverse cipher, shows up mixed. */
    private Optional<Node> roundKey(Direction direction, List<BitForm> key) {
        return plain.read(key)
                .or(() -> plain.read(direction.opposite().mix(key)).map(block -> block.apply(direction.mixOp())));
    }

    private Optional<Node> subBytes(Direction direction, List<BitForm> state) {
        List<BitForm> before = new ArrayList<>();
        for (int position = 0; position < Direction.BLOCK_BYTES; position++) {
            Optional<Substitution> source = soleSymbol(state.get(direction.shifted(position)));
            if (source.isEmpty() || source.get().direction() != direction) {
                return Optional.empty();
            }
            before.add(source.get().input());
        }
        Optional<Node> input = before.stream().map(this::symbolsOf).allMatch(BitForm::isConstant)
                ? plain.read(before).map(block -> remember(before, block))
                : prove(before);
        return input.map(block -> remember(state, block.apply(direction.subOp())));
    }

    private Optional<Substitution> soleSymbol(BitForm form) {
        return form.terms().stream()
                .findFirst()
                .map(BitForm.Term::input)
                .filter(input -> BitForms.opaque(input).equals(form))
                .flatMap(substitutions::meaning);
    }

    private BitForm symbolsOf(BitForm form) {
        return new BitForm(
                form.terms().stream()
                        .filter(term -> substitutions.meaning(term.input()).isPresent())
                        .toList(),
                0);
    }

    private Node remember(List<BitForm> bytes, Node block) {
        for (int i = 0; i < bytes.size(); i++) {
            knownBytes.put(bytes.get(i), block.byteAt(i));
        }
        return block;
    }
}
