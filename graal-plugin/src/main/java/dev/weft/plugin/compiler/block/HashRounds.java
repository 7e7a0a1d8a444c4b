package dev.weft.plugin.compiler.block;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import jdk.graal.compiler.graph.Node;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.AndNode;
import jdk.graal.compiler.nodes.calc.LeftShiftNode;
import jdk.graal.compiler.nodes.calc.OrNode;
import jdk.graal.compiler.nodes.calc.UnsignedRightShiftNode;
import jdk.graal.compiler.nodes.calc.XorNode;
import jdk.vm.ci.meta.JavaKind;

/** Tells by its looks whether code may be the rounds of a hash. This proves nothing. */
public final class HashRounds {
    private static final int DEEPEST = 6;

    private HashRounds() {}

    /** Whether it adds both a rotated word and an AND of two words to something. */
    public static boolean mayBeIn(StructuredGraph graph) {
        List<Node> addends = new ArrayList<>();
        graph.getNodes().filter(AddNode.class).stream()
                .filter(sum -> sum.getStackKind() == JavaKind.Int)
                .forEach(sum -> sum.inputs().forEach(addends::add));
        return addends.stream().anyMatch(addend -> isLogicOn(addend, HashRounds::isRotation, DEEPEST))
                && addends.stream().anyMatch(addend -> isLogicOn(addend, HashRounds::isAndOfWords, DEEPEST));
    }

    private static boolean isLogicOn(Node node, Predicate<Node> wanted, int depth) {
        boolean joins = node instanceof XorNode || node instanceof OrNode || node instanceof ValuePhiNode;
        return wanted.test(node)
                || (joins
                        && depth > 0
                        && node.inputs().stream().anyMatch(input -> isLogicOn(input, wanted, depth - 1)));
    }

    private static boolean isRotation(Node node) {
        return node instanceof UnsignedRightShiftNode right
                && right.getX().usages().filter(LeftShiftNode.class).isNotEmpty();
    }

    private static boolean isAndOfWords(Node node) {
        return node instanceof AndNode and && !and.getY().isConstant();
    }
}
