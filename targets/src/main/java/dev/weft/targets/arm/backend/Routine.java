package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Kernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A C function that returns a status.
 *
 * @param arguments I32, I64, F32, F64, or REF for a pointer. A result is stored through the last one.
 */
public record Routine(List<Type> arguments, Leaves leaves, List<Action> body) {

    /** Gives the HOST and LENGTH nodes their meaning. An array is the address of its first element. */
    public interface Leaves {
        Binding bind(Node leaf);
    }

    public sealed interface Binding {
        record Argument(int index) implements Binding {}

        /** The address of these bytes, which are built in, plus an I32. */
        record Data(List<Byte> bytes, Node offset) implements Binding {}

        record Same(Node other) implements Binding {}
    }

    public sealed interface Action {
        record When(Node condition, List<Action> body) implements Action {}

        /** Runs a kernel that finishes every trip. From here on, RESULT nodes refer to it. */
        record Run(Kernel kernel, Node trips) implements Action {}

        /** Evaluates a value now, before memory changes, and makes it the meaning of a node. */
        record Define(Node name, Node value) implements Action {}

        /** Does stores whose operands are all evaluated before the first. */
        record Write(List<Store> stores) implements Action {}

        record Return(int status, @Nullable Node result) implements Action {}
    }

    /** The routine needs something that there is no code for. The message is for the user. */
    public static final class UnsupportedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public UnsupportedException(String reason) {
            super(reason);
        }
    }
}
