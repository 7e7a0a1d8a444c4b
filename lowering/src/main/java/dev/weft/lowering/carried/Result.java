package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A value that a kernel hands back. Until an iteration has run it is {@code initial}, an invariant. */
public sealed interface Result {
    Node initial();

    /** This result with a function applied to each node that the vector unit computes for it. */
    Result map(UnaryOperator<Node> f);

    /** The nodes that {@link #map} visits. */
    default List<Node> roots() {
        List<Node> roots = new ArrayList<>();
        Result unused = map(node -> {
            roots.add(node);
            return node;
        });
        return roots;
    }

    default Type type() {
        return initial().type();
    }

    /**
     * {@code initial op term op term ...}, in any order. A conditional term is a SELECT with the identity.
     *
     * @param op ADD, AND, OR, XOR, MUL, MIN, MAX, UMIN or UMAX
     */
    record Reduction(Op op, Node initial, Node term) implements Result {
        @Override
        public Reduction map(UnaryOperator<Node> f) {
            return new Reduction(op, initial, f.apply(term));
        }
    }

    /** A reduction of straight-line code, whose terms are its lanes. Apart, they are safe from the passes on sums. */
    record Total(Op op, Node initial, List<Node> terms) implements Result {
        @Override
        public Total map(UnaryOperator<Node> f) {
            return new Total(op, initial, terms.stream().map(f).toList());
        }
    }

    /** The value of {@code term} in the last iteration. */
    record Last(Node initial, Node term) implements Result {
        @Override
        public Last map(UnaryOperator<Node> f) {
            return new Last(initial, f.apply(term));
        }
    }

    /** A node times a constant. */
    record Term(Node node, long weight) {
        private static List<Term> map(List<Term> terms, UnaryOperator<Node> f) {
            return terms.stream()
                    .map(term -> new Term(f.apply(term.node), term.weight))
                    .toList();
        }
    }

    /** Each iteration multiplies it by {@code factor}, and adds the terms. */
    record Polynomial(Node initial, long factor, List<Term> terms) implements Result {
        @Override
        public Polynomial map(UnaryOperator<Node> f) {
            return new Polynomial(initial, factor, Term.map(terms, f));
        }
    }

    /**
     * Each iteration adds the terms, and {@code weight} times what {@code sum} was before that iteration.
     *
     * @param sum another of the kernel's results, with a factor of 1
     */
    record SumOfSums(Node initial, Polynomial sum, long weight, List<Term> terms) implements Result {
        @Override
        public SumOfSums map(UnaryOperator<Node> f) {
            return new SumOfSums(initial, sum.map(f), weight, Term.map(terms, f));
        }
    }

    /** A key that competes in the iterations where {@code enters} holds. */
    record Candidate(Node enters, Node key) {}

    /**
     * The best key so far. Each iteration's candidates take the lead in turn if they compare better, so a NaN never
     * takes it and never loses it.
     *
     * @param op MIN, MAX, UMIN or UMAX
     * @param yieldsToTies whether an equal key takes the lead too
     */
    record Leader(Op op, boolean yieldsToTies, Node initial, List<Candidate> candidates) implements Result {
        @Override
        public Leader map(UnaryOperator<Node> f) {
            return new Leader(
                    op,
                    yieldsToTies,
                    initial,
                    candidates.stream()
                            .map(each -> new Candidate(f.apply(each.enters), f.apply(each.key)))
                            .toList());
        }

        public boolean prefersGreater() {
            return op == Op.MAX || op == Op.UMAX;
        }

        /** LT or ULT. */
        public Op less() {
            return op == Op.UMIN || op == Op.UMAX ? Op.ULT : Op.LT;
        }

        /** How many low bits of a {@link Position} number the candidate. */
        public int candidateBits() {
            return Integer.SIZE - Integer.numberOfLeadingZeros(candidates.size() - 1);
        }
    }

    /**
     * Who last took the lead, as {@code iteration << candidateBits | candidate}; or -1.
     *
     * @param leader another of the kernel's results
     */
    record Position(Leader leader) implements Result {
        @Override
        public Node initial() {
            return leader.initial().graph().int32(-1);
        }

        @Override
        public Position map(UnaryOperator<Node> f) {
            return new Position(leader.map(f));
        }
    }

    /**
     * A recurrence that nothing else reads, and that is proved to be a function of a message.
     *
     * @param definition what it means, which the vector unit does not compute
     * @param bytes the I8s that an iteration adds to the message
     */
    record Fold(Recurrence definition, List<Node> bytes, Folder folder) implements Result {
        @Override
        public Node initial() {
            return definition.initial();
        }

        @Override
        public Fold map(UnaryOperator<Node> f) {
            return new Fold(definition, bytes.stream().map(f).toList(), folder);
        }
    }

    /**
     * The upper I64 of a fold that has 128 bits.
     *
     * @param fold another of the kernel's results
     */
    record UpperHalf(Recurrence definition, Fold fold) implements Result {
        @Override
        public Node initial() {
            return definition.initial();
        }

        @Override
        public UpperHalf map(UnaryOperator<Node> f) {
            return new UpperHalf(definition, fold.map(f));
        }
    }

    /** State that must be updated in order: {@code next} depends on {@code value}, a CARRIED node. */
    record Recurrence(Node value, Node initial, Node next) implements Result {
        @Override
        public Recurrence map(UnaryOperator<Node> f) {
            return new Recurrence(value, initial, f.apply(next));
        }
    }
}
