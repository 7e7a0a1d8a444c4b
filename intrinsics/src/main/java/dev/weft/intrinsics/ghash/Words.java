package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Works out the {@link Word}s of a state's update. It looks through all that depends on the state, and through
 * invariants as far as they are linear. Any other value that the update meets is data.
 */
final class Words {
    private final HashState state;
    private final Inputs inputs;
    private final Tables tables;
    private final Map<Node, Word> words = new HashMap<>();

    /** Keeps only the words of the roots, since those of 128 unrolled rounds would fill the heap. */
    Words(List<Node> roots, HashState state, Inputs inputs, Tables tables) {
        this.state = state;
        this.inputs = inputs;
        this.tables = tables;
        List<Node> wanted = new ArrayList<>(roots);
        Map<Node, Integer> usesLeft = new HashMap<>();
        roots.forEach(root -> usesLeft.put(root, 1));
        for (int i = 0; i < wanted.size(); i++) {
            for (Node operand : operands(wanted.get(i))) {
                if (usesLeft.merge(operand, 1, Integer::sum) == 1) {
                    wanted.add(operand);
                }
            }
        }
        for (Node node : wanted.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Node::id))
                .toList()) {
            words.put(node, derive(node));
            for (Node operand : operands(node)) {
                if (usesLeft.merge(operand, -1, Integer::sum) == 0) {
                    words.remove(operand);
                }
            }
        }
    }

    Word of(Node root) {
        return Objects.requireNonNull(words.get(root));
    }

    /** The nodes whose words make this one's. */
    private List<Node> operands(Node node) {
        if (node.is(Op.LOAD)) {
            return Tables.indexOf(node).filter(state::reaches).stream().toList();
        }
        boolean isPlain = !node.is(Op.HOST) && node.args().stream().allMatch(arg -> BitForms.tracks(arg.type()));
        return isPlain && BitForms.tracks(node.type()) && (node.isInvariant() || state.reaches(node))
                ? node.args()
                : List.of();
    }

    private Word derive(Node node) {
        List<Word> operands = operands(node).stream().map(this::of).toList();
        if (node.isConstant()) {
            return Word.constant(Word.widthOf(node.type()), node.immediate());
        }
        if (operands.isEmpty()) {
            boolean isInput = node.type().isInteger() && (node.is(Op.CARRIED) || !state.reaches(node));
            return isInput ? tables.readFirstEntry(node).orElseGet(() -> inputs.word(node)) : Word.unknown(node.type());
        }
        if (node.is(Op.LOAD)) {
            return tables.read(node, operands.getFirst());
        }
        Word word = Word.apply(node, operands);
        return node.isInvariant() && node.type().isInteger()
                ? Word.of(word.width(), i -> word.bit(i).isKnown() ? word.bit(i) : inputs.bit(node, i))
                : word;
    }
}
