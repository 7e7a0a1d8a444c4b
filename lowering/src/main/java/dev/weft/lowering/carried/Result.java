package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.function.UnaryOperator;

/** A value that a kernel hands back. Until an iteration has run it is {@code initial}, an invariant. */
public sealed interface Result {
    Node initial();

    /** This result with a function applied to each node that the vector unit computes for it. */
    Result map(UnaryOperator<Node> f);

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

    /** The value of {@code term} in the last iteration. */
    record Last(Node initial, Node term) implements Result {
        @Override
        public Last map(UnaryOperator<Node> f) {
            return new Last(initial, f.apply(term));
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
