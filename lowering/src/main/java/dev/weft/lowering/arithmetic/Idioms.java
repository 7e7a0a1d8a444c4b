package dev.weft.lowering.arithmetic;

import dev.weft.lowering.analysis.Clamp;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.analysis.Widths;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.stream.Body;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the narrow operations that Java has no name for: saturating sums and casts, averages and absolute differences.
 * Sums are compared as linear forms and clamps by their bounds, so the spelling does not matter.
 *
 * <pre>
 * (short) max(min(a + b, 32767), -32768)    =>    sat_add(a, b)
 * (1 + a + b) >> 1                          =>    average(a, b)
 * </pre>
 */
public final class Idioms {
    private final Lanes lanes;
    private final Ranges ranges = new Ranges();
    private final Widths widths = new Widths();

    private Idioms(Lanes lanes) {
        this.lanes = lanes;
    }

    public static Body run(Body body, Lanes lanes) {
        return body.map(Nodes.rewriter(new Idioms(lanes)::rewrite));
    }

    private Node rewrite(Node node) {
        if (node.isInvariant()
                || node.args().isEmpty()
                || !Ranges.isTracked(node.arg(0).type())) {
            return node;
        }
        Node found =
                switch (node.op()) {
                    case MIN, MAX -> narrowest(node, lane -> saturatingSum(node, lane));
                    case SHR, USHR -> node.arg(1).isConstant(1) ? half(node) : null;
                    case ABS -> narrowest(node, lane -> absoluteDifference(node, lane));
                    case TRUNC -> saturatingCast(node.arg(0), node.type());
                    case BYTE -> node.immediate() == 0 ? saturatingCast(node.arg(0), Type.I8) : null;
                    default -> null;
                };
        return found == null ? node : found;
    }

    private @Nullable Node narrowest(Node node, Function<Type, @Nullable Node> idiom) {
        for (Type lane : lanes.narrowerThan(node.type())) {
            Node found = lane.bytes() >= widths.of(node) ? idiom.apply(lane) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private @Nullable Node saturatingSum(Node node, Type lane) {
        Clamp clamp = Clamp.of(node);
        Node sum = clamp.value();
        if (!sum.is(Op.ADD) && !sum.is(Op.SUB)) {
            return null;
        }
        for (boolean signed : List.of(false, true)) {
            if (!clamp.saturates(lane, signed, ranges.of(sum))) {
                continue;
            }
            boolean negates = !signed && sum.is(Op.ADD) && ranges.of(sum.arg(1)).max() < 0;
            boolean adds = sum.is(Op.ADD) && !negates;
            Op op = signed ? (adds ? Op.SAT_ADD : Op.SAT_SUB) : (adds ? Op.USAT_ADD : Op.USAT_SUB);
            Node found =
                    inLane(op, lane, signed, sum.arg(0), negates ? sum.arg(1).apply(Op.NEG) : sum.arg(1));
            if (found != null) {
                return Lanes.resize(found, node.type(), signed);
            }
        }
        return null;
    }

    private @Nullable Node saturatingCast(Node wide, Type lane) {
        Clamp clamp = Clamp.of(wide);
        Node x = clamp.value();
        Range range = ranges.of(x);
        if (x.equals(wide) || lane.bytes() > Type.I16.bytes() || lane.bytes() < lanes.minBytes()) {
            return null;
        }
        boolean signed = clamp.saturates(lane, true, range);
        Op op = signed ? Op.SAT_NARROW : Op.USAT_NARROW;
        if (!(signed || clamp.saturates(lane, false, range)) || !lanes.supports(op, lane)) {
            return null;
        }
        Type twice = Type.integer(2 * lane.bytes());
        if (range.fits(twice, true) && (widths.of(x) <= twice.bytes() || x.type() != Type.I32)) {
            return x.to(Op.TRUNC, twice).to(op, lane);
        }
        boolean inTwoSteps = x.type() == Type.I32 && lanes.supports(Op.SAT_NARROW, twice);
        return inTwoSteps ? x.to(Op.SAT_NARROW, twice).to(op, lane) : null;
    }

    private @Nullable Node half(Node shift) {
        Node mean = narrowest(shift, lane -> average(shift, lane));
        return mean != null ? mean : narrowest(shift, lane -> halfDifference(shift, lane));
    }

    /** The bits that differ count half, less the borrows. The result fits the lane as a signed number. */
    private @Nullable Node halfDifference(Node half, Type lane) {
        Node difference = half.arg(0);
        if (!half.is(Op.SHR) || !difference.is(Op.SUB)) {
            return null;
        }
        Node a = difference.arg(0);
        Node b = difference.arg(1);
        boolean signed = !ranges.of(a).isNonNegative() || !ranges.of(b).isNonNegative();
        Node differing = inLane(Op.XOR, lane, signed, a, b);
        if (differing == null) {
            return null;
        }
        Node borrows = differing.apply(Op.AND, b.to(Op.TRUNC, lane));
        return Lanes.resize(differing.apply(signed ? Op.SHR : Op.USHR, 1).apply(Op.SUB, borrows), half.type(), true);
    }

    private @Nullable Node average(Node half, Type lane) {
        Node sum = half.arg(0);
        Linear form = Linear.of(sum);
        List<Node> terms = List.copyOf(form.terms().keySet());
        if (terms.size() != 2 || !form.terms().values().stream().allMatch(factor -> factor == 1)) {
            return null;
        }
        boolean signed = !ranges.of(sum).isNonNegative();
        if (form.constant() == 1 && !signed) {
            Node rounded = inLane(Op.AVERAGE, lane, false, terms.get(0), terms.get(1));
            return rounded == null ? null : rounded.to(Op.ZEXT, half.type());
        }
        Node differing = inLane(Op.XOR, lane, signed, terms.get(0), terms.get(1));
        if (differing == null || (form.constant() & ~1L) != 0 || (signed && half.is(Op.USHR))) {
            return null;
        }
        // The bits that both have count whole, and the others half.
        Node a = terms.get(0).to(Op.TRUNC, lane);
        Node b = terms.get(1).to(Op.TRUNC, lane);
        Node halved = differing.apply(signed ? Op.SHR : Op.USHR, 1);
        Node mean = form.constant() == 0
                ? a.apply(Op.AND, b).apply(Op.ADD, halved)
                : a.apply(Op.OR, b).apply(Op.SUB, halved);
        return Lanes.resize(mean, half.type(), signed);
    }

    private @Nullable Node absoluteDifference(Node abs, Type lane) {
        Node difference = abs.arg(0);
        boolean fromConstant = difference.is(Op.ADD) && difference.arg(1).isConstant();
        if (!difference.is(Op.SUB) && !fromConstant) {
            return null;
        }
        Node a = difference.arg(0);
        Node b = fromConstant ? difference.arg(1).apply(Op.NEG) : difference.arg(1);
        Node found = inLane(Op.ABS_DIFF, lane, false, a, b);
        Node greater = inLane(Op.MAX, lane, true, a, b);
        Node lesser = inLane(Op.MIN, lane, true, a, b);
        if (found == null && greater != null && lesser != null) {
            found = greater.apply(Op.SUB, lesser);
        }
        return found == null ? null : found.to(Op.ZEXT, abs.type());
    }

    private @Nullable Node inLane(Op op, Type lane, boolean signed, Node a, Node b) {
        return lanes.supports(op, lane) && ranges.fits(a, lane, signed) && ranges.fits(b, lane, signed)
                ? a.to(Op.TRUNC, lane).apply(op, b.to(Op.TRUNC, lane))
                : null;
    }
}
