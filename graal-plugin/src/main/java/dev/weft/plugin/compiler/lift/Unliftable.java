package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.Outcome;
import java.util.Locale;
import java.util.Objects;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.extended.BoxNode;
import jdk.graal.compiler.nodes.extended.MembarNode;
import jdk.graal.compiler.nodes.java.AbstractNewObjectNode;
import jdk.graal.compiler.nodes.java.AbstractUnsafeCompareAndSwapNode;
import jdk.graal.compiler.nodes.java.AccessMonitorNode;
import jdk.graal.compiler.nodes.java.AllocateWithExceptionNode;
import jdk.graal.compiler.nodes.java.AtomicReadAndAddNode;
import jdk.graal.compiler.nodes.java.AtomicReadAndWriteNode;
import jdk.graal.compiler.nodes.virtual.CommitAllocationNode;
import jdk.graal.compiler.replacements.nodes.BasicArrayCopyNode;
import jdk.graal.compiler.replacements.nodes.BinaryMathIntrinsicNode;
import jdk.graal.compiler.replacements.nodes.MacroInvokable;
import jdk.graal.compiler.replacements.nodes.UnaryMathIntrinsicNode;

/** Ends one symbolic execution. {@link Explorer} turns it into a guard, or into a declined outcome. */
final class Unliftable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String hint;

    Unliftable(String reason, String hint) {
        super(reason, null, false, false);
        this.hint = hint;
    }

    Unliftable(String reason) {
        this(reason, "");
    }

    /** For a node that has no counterpart in the IR. */
    static Unliftable operation(ValueNode node) {
        return switch (node) {
            case Invoke invoke ->
                new Unliftable(
                        "the call to " + invoke.callTarget().targetName() + " was not inlined",
                        "move the call out of the loop, or make the callee small and final");
            case BasicArrayCopyNode _ -> noVectorForm("System.arraycopy");
            case MacroInvokable macro -> noVectorForm(macro.getTargetMethod().format("%h.%n"));
            case UnaryMathIntrinsicNode math -> noVectorForm(mathMethod(math.getOperation()));
            case BinaryMathIntrinsicNode math -> noVectorForm(mathMethod(math.getOperation()));
            case AbstractNewObjectNode _, CommitAllocationNode _, AllocateWithExceptionNode _, BoxNode _ -> allocates();
            case AccessMonitorNode _ -> new Unliftable("each iteration takes a lock", "lock around the loop");
            case MembarNode _, AbstractUnsafeCompareAndSwapNode _, AtomicReadAndAddNode _, AtomicReadAndWriteNode _ ->
                ordered();
            default -> noVectorForm("the operation " + node.getNodeClass().shortName());
        };
    }

    static Unliftable allocates() {
        return new Unliftable("each iteration allocates an object", "allocate before the loop");
    }

    static Unliftable storesReference() {
        return new Unliftable("each iteration stores a reference", "only primitive values are vectorized");
    }

    static Unliftable longInnerLoop() {
        return new Unliftable("it holds an inner loop that is not known to be short");
    }

    static Unliftable neverCompletes() {
        return new Unliftable("every iteration throws, or reaches code that the program has not run yet");
    }

    static Unliftable ordered() {
        return new Unliftable(
                "a volatile or atomic access must happen once in each iteration", "use a local variable in the loop");
    }

    static Unliftable varyingObject() {
        return new Unliftable(
                "each iteration works on a different object or row", "keep the data in one primitive array");
    }

    <T> Outcome<T> at(int line) {
        return new Outcome.Declined<>(line, Objects.requireNonNull(getMessage()), hint);
    }

    private static Unliftable noVectorForm(String what) {
        return new Unliftable(what + " has no vector form");
    }

    private static String mathMethod(Enum<?> operation) {
        return "Math." + operation.name().toLowerCase(Locale.ROOT);
    }
}
