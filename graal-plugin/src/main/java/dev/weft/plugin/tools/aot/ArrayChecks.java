package dev.weft.plugin.tools.aot;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.plugin.tools.aot.Prototype.Parameter;
import dev.weft.targets.arm.backend.Routine.Action;
import java.util.ArrayList;
import java.util.List;

/** Checks what Java takes for granted and C does not: no length is negative, and two arrays are the same or apart. */
final class ArrayChecks {
    private final Graph graph;

    private ArrayChecks(Graph graph) {
        this.graph = graph;
    }

    /** Arrays that are only read may overlap as they like. */
    static List<Action> of(List<Parameter> parameters, List<Parameter> written, Graph graph) {
        ArrayChecks checks = new ArrayChecks(graph);
        List<Parameter> arrays = parameters.stream().filter(Parameter::isArray).toList();
        Node signs = arrays.stream().map(checks::length).reduce(graph.int32(0), (a, b) -> a.apply(Op.OR, b));
        List<Action> actions =
                new ArrayList<>(List.of(new Action.When(signs.apply(Op.LT, 0), Status.WOULD_THROW.exit())));
        for (Parameter a : arrays) {
            for (Parameter b : arrays.subList(0, arrays.indexOf(a))) {
                if (written.contains(a) || written.contains(b)) {
                    actions.add(checks.apart(a, b));
                }
            }
        }
        return actions;
    }

    /** The usual case, of arrays far apart, takes two comparisons. */
    private Action apart(Parameter a, Parameter b) {
        Node clash = start(a).apply(Op.ULT, end(b)).apply(Op.AND, start(b).apply(Op.ULT, end(a)));
        Node harmless = length(a).apply(Op.EQ, 0).apply(Op.OR, length(b).apply(Op.EQ, 0));
        if (a.kind() == b.kind()) {
            harmless = harmless.apply(Op.OR, start(a).apply(Op.EQ, start(b)));
        }
        return new Action.When(clash.apply(Op.AND, harmless.apply(Op.NOT)), Status.OVERLAP.exit());
    }

    private Node start(Parameter array) {
        return Bindings.argument(graph, array.argument());
    }

    private Node length(Parameter array) {
        return Bindings.argument(graph, array.argument() + 1);
    }

    private Node end(Parameter array) {
        int shift = Integer.numberOfTrailingZeros(array.kind().getByteCount());
        return start(array).apply(Op.ADD, length(array).apply(Op.SHL, shift));
    }
}
