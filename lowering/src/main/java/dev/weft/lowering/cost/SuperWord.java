package dev.weft.lowering.cost;

import dev.weft.lowering.addressing.Inductions;
import dev.weft.lowering.addressing.Strides;
import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Which loops C2 vectorizes by itself, as measured on JDK 25. In doubt the answer is no: a kernel in place of C2's vector
 * code is about as fast, but a loop that is wrongly left to C2 stays scalar.
 */
final class SuperWord {
    /** C2 does not unroll a longer body far enough to fill a vector with bytes or shorts. */
    private static final int MOST_NARROW_OPERATIONS = 12;

    /** It vectorizes some longer bodies, and not others. */
    private static final int MOST_OPERATIONS = 16;

    /** C2 shifts bytes by widening and packing them each time. */
    private static final double BYTE_SHIFT_SLOWDOWN = 3;

    /** Its floating-point minima take the long way round NaN and negative zero, even against a constant. */
    private static final double EXTREME_SLOWDOWN = 1.5;

    private final Loop loop;
    private final Body body;
    private final List<Node> nodes;

    /** @param nodes those that C2 computes in each iteration */
    SuperWord(Loop loop, Body body, List<Node> nodes) {
        this.loop = loop;
        this.body = body;
        this.nodes = nodes;
    }

    /** The size of the narrowest element, if C2 vectorizes a loop of so many operations. */
    OptionalInt lane(double operations) {
        int narrowest = narrowestElement();
        boolean convertsNarrow = convertsEveryNarrowElement();
        boolean vectorizes = hasPlainShape()
                && operations
                        <= (narrowest >= Type.I32.bytes() || convertsNarrow ? MOST_OPERATIONS : MOST_NARROW_OPERATIONS)
                && (convertsNarrow || keepsOneSize(narrowest))
                && loop.stores().stream().allMatch(this::isPlacedInOrder)
                && nodes.stream().noneMatch(SuperWord::isScalarOnly)
                && Nodes.reachable(body.roots()).stream().noneMatch(node -> node.is(Op.SCAN))
                && !sharesAFactor()
                && hasOnlyStockReductions(narrowest);
        return vectorizes ? OptionalInt.of(narrowest) : OptionalInt.empty();
    }

    /** The time of C2's vector loop over that of a kernel. */
    double slowdown() {
        if (narrowestElement() == 1 && keepsOneSize(1) && nodes.stream().anyMatch(SuperWord::isShift)) {
            return BYTE_SHIFT_SLOWDOWN;
        }
        return nodes.stream().anyMatch(SuperWord::isFloatExtreme) ? EXTREME_SLOWDOWN : 1;
    }

    private int narrowestElement() {
        return body.streams().stream()
                .mapToInt(stream -> stream.space().element().bytes())
                .min()
                .orElse(0);
    }

    /** 1 for a loop that walks up its first array, and -1 for one that walks down. */
    private int direction() {
        return Integer.signum(body.streams().getFirst().stride());
    }

    /** An int counter, unit strides in one direction, and no branch. */
    private boolean hasPlainShape() {
        return !body.streams().isEmpty()
                && !body.hasScalarCode()
                && body.streams().stream()
                        .allMatch(stream -> !stream.isPacked()
                                && stream.stride()
                                        == direction()
                                                * stream.space().element().bytes())
                && body.laneGuards().isEmpty()
                && loop.guards().stream().noneMatch(SuperWord::assumesACount)
                && loop.stores().stream().allMatch(store -> store.mask().isConstant(1))
                && Counters.among(Counters.positions(loop)).stream().noneMatch(node -> node.is(Op.TRUNC))
                && !Strides.vary(Inductions.run(loop));
    }

    /** The front end unrolled an inner loop for one count. To C2 that is still a loop, and it vectorizes no nest. */
    private static boolean assumesACount(Loop.Guard guard) {
        Node test = guard.condition();
        return guard.kind() == Loop.Guard.Kind.ASSUMPTION
                && test.is(Op.EQ)
                && test.arg(1).isConstant()
                && test.arg(1).immediate() > 1;
    }

    private boolean keepsOneSize(int size) {
        return body.streams().stream().allMatch(stream -> Math.abs(stream.stride()) == size)
                && nodes.stream().noneMatch(node -> node.is(Op.CONVERT));
    }

    /** Bytes and shorts change their size only on the way straight to or from floating point, and with their sign. */
    private boolean convertsEveryNarrowElement() {
        boolean loadsConvert = nodes.stream().allMatch(user -> user.args().stream()
                .allMatch(arg -> isNarrowLoad(arg)
                        ? user.is(Op.SEXT) && user.type() == Type.I32
                        : !isPromotion(arg) || user.is(Op.CONVERT)));
        return loadsConvert
                && loop.stores().stream()
                        .map(Loop.Store::value)
                        .allMatch(value -> !isNarrow(value)
                                || (value.is(Op.TRUNC) && value.arg(0).is(Op.CONVERT)));
    }

    /** C2 makes no check for overlap, so it takes any two arrays of one type for the same. */
    private boolean isPlacedInOrder(Loop.Store store) {
        return loop.stores().stream().allMatch(other -> isAtOrAhead(other.space(), other.position(), store))
                && nodes.stream()
                        .filter(node -> node.is(Op.LOAD))
                        .allMatch(load -> isAtOrAhead(load.space(), load.arg(1), store));
    }

    private boolean isAtOrAhead(Space space, Node position, Loop.Store store) {
        if (space != store.space()) {
            return !space.mayAlias(store.space());
        }
        Linear distance = Linear.of(position).minus(Linear.of(store.position()));
        return distance.terms().isEmpty() && direction() * distance.constant() >= 0;
    }

    /** As when two channels are scaled by one alpha. */
    private boolean sharesAFactor() {
        List<Node> factors = nodes.stream()
                .filter(node -> node.is(Op.MUL) && node.type().isInteger())
                .filter(product -> product.args().stream().noneMatch(Node::isInvariant))
                .flatMap(product -> product.args().stream().distinct())
                .toList();
        return Set.copyOf(factors).size() < factors.size();
    }

    /** C2 sees no profit in a reduction of elements as they are. */
    private boolean hasOnlyStockReductions(int narrowest) {
        boolean isBare = loop.stores().isEmpty() && body.results().size() == 1;
        return body.results().stream()
                .allMatch(result -> result instanceof Reduction reduction
                        && narrowest >= Type.I32.bytes()
                        && !(reduction.type().isFloat() && reduction.op() == Op.ADD)
                        && !(isBare && reduction.term().is(Op.MEMBER)));
    }

    private static boolean isScalarOnly(Node node) {
        if (isShift(node) && !node.arg(1).isInvariant()) {
            return true;
        }
        return switch (node.op()) {
            case SELECT -> true;
            // Without AVX-512, its vector code for these is no faster than its scalar code.
            case BIT_COUNT -> true;
            case MUL -> node.type() == Type.I64;
            case DIV, REM, UDIV -> node.type().isInteger();
            // C2 keeps bytes in narrow lanes only if no high bit of the promoted value matters.
            case SHR, USHR, ABS -> needsWideLanes(node) && !isPromotion(node.arg(0));
            case MIN, MAX, UMIN, UMAX, REVERSE_BITS -> needsWideLanes(node);
            default -> false;
        };
    }

    private static boolean needsWideLanes(Node node) {
        return node.type().isInteger() && Nodes.dependsOn(node, SuperWord::isPromotion);
    }

    private static boolean isShift(Node node) {
        return node.is(Op.SHL) || node.is(Op.SHR) || node.is(Op.USHR);
    }

    private static boolean isFloatExtreme(Node node) {
        return (node.is(Op.MIN) || node.is(Op.MAX)) && node.type().isFloat();
    }

    private static boolean isPromotion(Node node) {
        return (node.is(Op.SEXT) || node.is(Op.ZEXT)) && isNarrowLoad(node.arg(0));
    }

    private static boolean isNarrowLoad(Node node) {
        return node.is(Op.LOAD) && isNarrow(node) && !node.isInvariant();
    }

    private static boolean isNarrow(Node node) {
        return node.type().bytes() < Type.I32.bytes();
    }
}
