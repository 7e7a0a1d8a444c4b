package dev.weft.intrinsics.sha;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The normal form of each 32-bit node of some code. */
final class Words {
    private final Graph graph;
    private final List<Word> all = new ArrayList<>();
    private final Map<Word.Form, Word> interned = new HashMap<>();
    private final Map<Node, Word> forms = new LinkedHashMap<>();
    private final Map<Word, Node> nodes = new HashMap<>();
    private final Set<Word> totals = new LinkedHashSet<>();

    Words(Graph graph, List<Node> roots) {
        this.graph = graph;
        Set<Node> finished = new HashSet<>(roots);
        for (Node node : Nodes.reachable(roots)) {
            if (node.type() == Type.I32) {
                Word word = normalize(node);
                forms.put(node, word);
                nodes.putIfAbsent(word, node);
            }
            if (!node.is(Op.ADD) && !node.is(Op.SUB)) {
                finished.addAll(node.args());
            }
        }
        forms.forEach((node, word) -> {
            if (finished.contains(node) && word.asSum().terms().size() > 1) {
                totals.add(word);
            }
        });
    }

    Map<Node, Word> byNode() {
        return forms;
    }

    /** The sums that are used as they are, and are not just a part of a longer one. */
    Set<Word> totals() {
        return totals;
    }

    /** The shortest total that includes a word. */
    Optional<Word> totalWith(Word part) {
        return totals.stream()
                .filter(total -> total.includes(part))
                .min(Comparator.comparingInt(total -> total.asSum().terms().size()));
    }

    boolean isComputed(Word word) {
        return nodes.containsKey(word);
    }

    /** A node with a word's value, if the code computes that word or each of its terms. */
    Optional<Node> node(Word word) {
        Node known = nodes.get(word);
        if (known != null) {
            return Optional.of(known);
        }
        Word.Sum sum = word.asSum();
        Node total = graph.int32(sum.constant());
        for (Word term : word.terms()) {
            Node node = nodes.get(term);
            if (node == null) {
                return Optional.empty();
            }
            total = total.apply(Op.ADD, node.apply(Op.MUL, sum.terms().getOrDefault(term, 0)));
        }
        return Optional.of(total);
    }

    Word numbered(int number) {
        return all.get(number);
    }

    Word intern(Word.Form form) {
        return interned.computeIfAbsent(form, _ -> {
            all.add(new Word(this, all.size(), form));
            return all.getLast();
        });
    }

    private Word normalize(Node node) {
        try {
            return switch (node.op()) {
                case CONST -> intern(new Word.Sum(Map.of(), (int) node.immediate()));
                case ADD ->
                    arg(node, 0).isDisjointFrom(arg(node, 1))
                            ? arg(node, 0).xor(arg(node, 1))
                            : arg(node, 0).plus(arg(node, 1));
                case SUB -> arg(node, 0).minus(arg(node, 1));
                case AND -> arg(node, 0).and(arg(node, 1));
                case OR -> arg(node, 0).or(arg(node, 1));
                case XOR -> arg(node, 0).xor(arg(node, 1));
                case NOT -> arg(node, 0).xor(arg(node, 0).constant(-1));
                case SHL, SHR, USHR -> node.arg(1).isConstant() ? shift(node) : input(node);
                case ZEXT, SEXT -> extension(node);
                default -> input(node);
            };
        } catch (Polynomial.TooComplex _) {
            return input(node);
        }
    }

    private Word shift(Node node) {
        Word value = arg(node, 0);
        int count = (int) node.arg(1).immediate();
        return node.is(Op.SHR)
                ? value.fromBits(i -> value.bit(Math.min(i + count, Integer.SIZE - 1)))
                : value.shift(node.is(Op.SHL) ? -count : count);
    }

    /** Knowing the upper bits keeps a word that is put together from bytes linear. */
    private Word extension(Node node) {
        Word narrow = input(node.arg(0).to(Op.SEXT, Type.I32));
        int bits = node.arg(0).type().bits();
        Polynomial upper = node.is(Op.SEXT) ? narrow.bit(bits - 1) : Polynomial.ZERO;
        return narrow.fromBits(i -> i < bits ? narrow.bit(i) : upper);
    }

    private Word input(Node node) {
        return intern(new Word.Input(node));
    }

    private Word arg(Node node, int index) {
        return Objects.requireNonNull(forms.get(node.arg(index)));
    }
}
