package dev.weft.plugin.compiler.lift;

import java.util.Objects;
import java.util.stream.Stream;
import jdk.graal.compiler.graph.NodeSourcePosition;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.vm.ci.meta.LineNumberTable;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Where in the source a Graal node comes from. */
public final class Sources {
    private Sources() {}

    /** The method in which a loop is written. */
    public static ResolvedJavaMethod method(LoopBeginNode loop) {
        return loop.stateAfter().getMethod();
    }

    public static int line(LoopBeginNode loop) {
        return line(method(loop), loop.stateAfter().bci);
    }

    /** The line of {@code method} that holds a node, or the call from which it was inlined; or 0. */
    public static int line(ValueNode node, ResolvedJavaMethod method) {
        return frames(node)
                .filter(frame -> frame.getMethod().equals(method))
                .mapToInt(frame -> line(method, frame.getBCI()))
                .findFirst()
                .orElse(0);
    }

    static boolean isCalledFrom(ValueNode node, String className) {
        return frames(node)
                .anyMatch(frame ->
                        frame.getMethod().getDeclaringClass().toJavaName().equals(className));
    }

    /** A node's position and those of its callers, innermost first. */
    private static Stream<NodeSourcePosition> frames(ValueNode node) {
        return Stream.iterate(node.getNodeSourcePosition(), Objects::nonNull, NodeSourcePosition::getCaller);
    }

    private static int line(ResolvedJavaMethod method, int bci) {
        LineNumberTable lines = method.getLineNumberTable();
        return lines == null || bci < 0 ? 0 : lines.getLineNumber(bci);
    }
}
