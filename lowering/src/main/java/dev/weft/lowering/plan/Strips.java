package dev.weft.lowering.plan;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.nest.Work;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** How many iterations a kernel may run between two safepoints. The more rounds each has, the fewer. */
public final class Strips {
    private static final int LIGHT_ROUNDS = 1 << 6;
    private static final int MEDIUM_ROUNDS = 1 << 12;
    private static final int MEDIUM_STRIP = 1 << 10;

    /** No step of a nest is longer. */
    public static final int SHORTEST_STRIP = 1 << 6;

    private Strips() {}

    /** An invariant I32 of at most {@link Plan#STRIP}. */
    public static Node length(Kernel kernel, Graph graph) {
        Node rounds = rounds(kernel.body(), graph);
        Node heavy = rounds.apply(Op.LT, MEDIUM_ROUNDS).select(graph.int32(MEDIUM_STRIP), graph.int32(SHORTEST_STRIP));
        return rounds.apply(Op.LT, LIGHT_ROUNDS).select(graph.int32(Plan.STRIP), heavy);
    }

    /** The condition that even the shortest strip is soon over. The entry has checked each count on its own. */
    static Node isBounded(Kernel kernel, Graph graph) {
        return rounds(kernel.body(), graph).apply(Op.LT, Work.MOST_ROUNDS + 1L);
    }

    /** How often the busiest inner loop's body runs in one step, at most. */
    private static Node rounds(List<Statement> statements, Graph graph) {
        Set<Node> each = new LinkedHashSet<>();
        collect(statements, each, graph);
        return each.stream().reduce((a, b) -> a.apply(Op.MAX, b)).orElse(graph.constant(Type.I64, 1));
    }

    private static void collect(List<Statement> statements, Set<Node> found, Graph graph) {
        for (Statement statement : statements) {
            switch (statement) {
                case Statement.Repeat repeat -> collect(repeat.body(), found, graph);
                case Statement.When when -> collect(when.body(), found, graph);
                case Statement.Rounds inner ->
                    found.add(Work.bound(inner.count()).apply(Op.MUL, rounds(inner.body(), graph)));
                default -> {}
            }
        }
    }
}
