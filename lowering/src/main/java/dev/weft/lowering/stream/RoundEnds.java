package dev.weft.lowering.stream;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.nest.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Tests a condition for all the rounds of an inner loop at once. An index that does not wrap, and is in a range in the
 * first and the last round, is in it throughout.
 *
 * <pre>
 * i + k*n &lt;u length    =&gt;    i &lt;u length,  i + (count-1)*n &lt;u length,  |n| * count &lt; 2^31
 * </pre>
 */
record RoundEnds(Nest nest) {

    /** Conditions that imply this one, and depend on as few inner loops as they can. */
    List<Node> of(Node condition) {
        if (condition.loops() == 0) {
            return List.of(condition);
        }
        return atEnds(condition, nest.inner(new InnerLoop(condition.loops())))
                .map(ends -> ends.stream().flatMap(end -> of(end).stream()).toList())
                .orElse(List.of(condition));
    }

    private static Optional<List<Node>> atEnds(Node condition, Nest.Inner inner) {
        Node round = inner.round();
        Node test = condition.is(Op.NOT) ? condition.arg(0) : condition;
        boolean isRange = condition.is(Op.ULT) && !inner.loop().holds(test.arg(1));
        if ((!isRange && !test.is(Op.LT)) || test.arg(0).type() != Type.I32 || !Scalars.canCompute(condition)) {
            return Optional.empty();
        }
        UnaryOperator<Node> first = Nodes.replacer(Map.of(round, round.constant(0)));
        UnaryOperator<Node> last = Nodes.replacer(Map.of(round, inner.count().apply(Op.SUB, 1)));
        List<Node> ends = new ArrayList<>();
        for (Node side : test.args()) {
            Node slope = Slopes.of(side, round).orElse(null);
            if (slope == null || (!isRange && !slope.isConstant())) {
                return Optional.empty();
            }
            ends.add(spansLessThanAnInt(slope, inner.count()));
            if (!isRange && !slope.isConstant(0)) {
                Node low = (slope.immediate() > 0 ? first : last).apply(side);
                Node high = (slope.immediate() > 0 ? last : first).apply(side);
                ends.add(high.apply(Op.LT, low).apply(Op.NOT));
            }
        }
        if (isRange && !new Ranges().of(test.arg(1)).isNonNegative()) {
            ends.add(test.arg(1).apply(Op.LT, 0).apply(Op.NOT));
        }
        ends.add(first.apply(condition));
        ends.add(last.apply(condition));
        return Optional.of(ends.stream().filter(end -> !end.isConstant(1)).toList());
    }

    private static Node spansLessThanAnInt(Node slope, Node count) {
        if (slope.isConstant() && Math.abs(slope.immediate()) * Work.MOST_ROUNDS <= Integer.MAX_VALUE) {
            return slope.graph().bool(true);
        }
        Node span = slope.to(Op.SEXT, Type.I64).apply(Op.MUL, Work.bound(count));
        return span.apply(Op.ADD, Integer.MAX_VALUE).apply(Op.ULT, 2L * Integer.MAX_VALUE);
    }
}
