package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;

/** An operand of an instruction. */
public sealed interface Value {
    Shape shape();

    /** One of an instruction's results. */
    record Output(Instruction instruction, int index) implements Value {
        @Override
        public Shape shape() {
            return instruction.outputs().get(index);
        }
    }

    /**
     * A scalar expression of invariants, REMAINING and POINTER, as of the statement that uses it. Its type is I32,
     * I64, F32 or F64.
     */
    record Scalar(Node node) implements Value {
        public Scalar {
            if (node.type().bytes() < Type.I32.bytes()) {
                throw new IllegalArgumentException("no register holds an " + node.type());
            }
        }

        @Override
        public Shape shape() {
            return new Shape.Scalar(node.type());
        }
    }

    /** Whatever was last assigned to it. It is assigned before any control flow that reads it. */
    record Variable(int number, Shape shape) implements Value {}
}
