package dev.weft.lowering.lanes;

import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** For each kind of operation, when another lane gives the bits that matter, and what it then needs of its operands. */
final class LaneChooser {
    /**
     * A way to compute a node in some lane.
     *
     * @param operandBits the bits of each operand that must be right
     * @param build makes the replacement, of the node's own type, from those of its operands
     */
    record Choice(Type lane, List<Long> operandBits, Function<List<Node>, Node> build) {}

    private final Lanes lanes;
    private final Ranges ranges;

    LaneChooser(Lanes lanes, Ranges ranges) {
        this.lanes = lanes;
        this.ranges = ranges;
    }

    /** The narrowest way in a lane of at least {@code floor} bytes; or null to leave the node as it is. */
    @Nullable
    Choice choose(Node node, long bits, int floor) {
        if (node.args().isEmpty()
                || !Ranges.isTracked(node.op().isComparison() ? node.arg(0).type() : node.type())) {
            return null;
        }
        for (Type lane : lanes.types()) {
            Choice choice = lane.bytes() < floor ? null : inLane(node, bits, lane);
            if (choice != null) {
                return choice;
            }
        }
        return null;
    }

    private @Nullable Choice inLane(Node node, long bits, Type lane) {
        return switch (node.op()) {
            case ADD, SUB, MUL, NEG, NOT, AND, OR, XOR, SELECT, SHL -> lowBits(node, bits, lane);
            case SHR, USHR -> node.arg(1).isConstant() ? shiftRight(node, bits, lane) : shiftRightByLane(node, lane);
            case EQ, ULT, UMIN, UMAX -> either(whole(node, node.op(), lane, false), whole(node, node.op(), lane, true));
            case LT -> either(whole(node, Op.LT, lane, true), whole(node, Op.ULT, lane, false));
            case MIN -> either(whole(node, Op.MIN, lane, true), whole(node, Op.UMIN, lane, false));
            case MAX -> either(whole(node, Op.MAX, lane, true), whole(node, Op.UMAX, lane, false));
            case SCAN -> scan(node, bits, lane);
            case ABS -> whole(node, Op.ABS, lane, true);
            case BIT_COUNT -> whole(node, Op.BIT_COUNT, lane, false);
            default -> null;
        };
    }

    /** Operations whose low bits depend only on their operands' low bits. */
    private @Nullable Choice lowBits(Node node, long bits, Type lane) {
        Range range = ranges.of(node);
        boolean signed = lane.unsigned(bits & range.bits()) != (bits & range.bits());
        if (signed && !range.fits(lane, true)) {
            return null;
        }
        long needed = lane.unsigned(signed ? bits | lane.minValue() : bits);
        Node last = node.args().getLast();
        long constant = last.immediate();
        boolean byLane = node.is(Op.SHL) && !last.isConstant();
        if (byLane && !(lanes.target().shiftsByLane(lane) && isCount(last, lane))) {
            return last.isInvariant() && lanes.supports(Op.MUL, lane)
                    ? new Choice(
                            lane,
                            List.of(Range.upTo(needed), -1L),
                            args -> compute(
                                    node,
                                    Op.MUL,
                                    lane,
                                    signed,
                                    List.of(args.getFirst(), last.constant(1).apply(Op.SHL, last))))
                    : null;
        }
        boolean supported = lanes.supports(node.op(), lane) || (node.is(Op.MUL) && Fallbacks.isShiftAndAdd(last, lane));
        if (!supported || (node.is(Op.SHL) && !byLane && constant >= lane.bits())) {
            return null;
        }
        List<Long> operandBits =
                switch (node.op()) {
                    case AND -> List.of(last.isConstant() ? needed & constant : needed, needed);
                    case OR, XOR, NOT, SELECT -> List.of(needed, needed, needed);
                    case SHL -> List.of(byLane ? Range.upTo(needed) : needed >>> constant, -1L);
                    default -> List.of(Range.upTo(needed), Range.upTo(needed));
                };
        if (node.is(Op.AND) && last.isConstant() && (needed & ~constant) == 0) {
            return new Choice(
                    lane, operandBits, args -> back(node, Lanes.resize(args.getFirst(), lane, false), signed));
        }
        return new Choice(lane, operandBits, args -> compute(node, node.op(), lane, signed, args));
    }

    /** It never gets wider, since the values that it reaches back to must fit a register. */
    private @Nullable Choice scan(Node node, long bits, Type lane) {
        Op op = node.scanned();
        if (!op.keepsLowBits()
                || lane.unsigned(bits) != bits
                || lane.bytes() >= node.type().bytes()
                || !lanes.supports(op, lane)) {
            return null;
        }
        return new Choice(lane, Collections.nCopies(node.args().size(), lane.unsigned(-1)), args -> {
            List<Node> narrow = args.stream().map(arg -> arg.to(Op.TRUNC, lane)).toList();
            return back(node, node.graph().make(Op.SCAN, lane, narrow, node.immediate()), false);
        });
    }

    /** Operations that need their operands' whole values. */
    private @Nullable Choice whole(Node node, Op op, Type lane, boolean signed) {
        boolean fits =
                node.args().stream().allMatch(arg -> signed ? ranges.fits(arg, lane, true) : fitsUnsigned(arg, lane));
        boolean keepsOrder = signed
                || op == node.op()
                || node.args().stream().allMatch(arg -> ranges.of(arg).isNonNegative());
        if (!fits || !keepsOrder || !lanes.supports(op, lane)) {
            return null;
        }
        long all = lane.unsigned(-1);
        return new Choice(lane, List.of(all, all), args -> {
            List<Node> operands =
                    args.stream().map(arg -> Lanes.resize(arg, lane, signed)).toList();
            Node result = node.graph().make(op, op.isComparison() ? Type.BOOL : lane, operands, 0);
            return op.isComparison() ? result : back(node, result, signed && op != Op.ABS);
        });
    }

    private @Nullable Choice shiftRight(Node node, long bits, Type lane) {
        int wholeBytes = (int) node.arg(1).immediate() / 8;
        Choice inPlace = shiftRight(node, bits, lane, 0);
        boolean mayDrop = wholeBytes > 0
                && lanes.movesBytes()
                && lane.bytes() < node.type().bytes();
        return inPlace == null && mayDrop ? shiftRight(node, bits, lane, wholeBytes) : inPlace;
    }

    /** Shifts a lane's worth of the operand, of which some low bytes are dropped by moving the others. */
    private @Nullable Choice shiftRight(Node node, long bits, Type lane, int dropped) {
        Range operand = ranges.of(node.arg(0));
        int count = (int) node.arg(1).immediate();
        int rest = count - 8 * dropped;
        int top = Long.SIZE - Long.numberOfLeadingZeros(bits);
        long window = lane.unsigned(-1) << (8 * dropped);
        long high = operand.unsignedMax() >>> (8 * dropped);
        boolean fillsZeros = node.is(Op.USHR) || operand.isNonNegative();
        boolean fillUnseen =
                top + rest <= lane.bits() && top + count <= node.type().bits();
        boolean unsigned = rest < lane.bits() && (fillUnseen || (fillsZeros && lane.unsigned(high) == high));
        boolean signed = !unsigned
                && node.is(Op.SHR)
                && (dropped == 0 || dropped + lane.bytes() <= node.type().bytes())
                && Range.between(Type.I64, operand.min() >> (8 * dropped), operand.max() >> (8 * dropped))
                        .fits(lane, true);
        Op op = signed ? Op.SHR : Op.USHR;
        if (!(unsigned || signed) || (rest != 0 && !lanes.supports(op, lane))) {
            return null;
        }
        long sign =
                signed ? 1L << (Math.min(8 * dropped + lane.bits(), node.type().bits()) - 1) : 0;
        return new Choice(lane, List.of((bits << count & window) | sign, -1L), args -> {
            Node piece =
                    dropped == 0 ? Lanes.resize(args.getFirst(), lane, signed) : piece(args.getFirst(), dropped, lane);
            return back(node, piece.apply(op, Math.min(rest, lane.bits() - 1)), signed);
        });
    }

    private @Nullable Choice shiftRightByLane(Node node, Type lane) {
        Node x = node.arg(0);
        boolean nonNegative = ranges.of(x).isNonNegative();
        boolean exact =
                isCount(node.arg(1), lane) || lane.bytes() >= node.type().bytes();
        boolean unsigned = exact && (node.is(Op.USHR) || nonNegative) && fitsUnsigned(x, lane);
        // Shifting a signed lane by its width less one leaves what any greater count would.
        boolean signed = !unsigned
                && (exact || node.arg(1).isInvariant())
                && (node.is(Op.SHR) || nonNegative)
                && ranges.fits(x, lane, true);
        if (!(unsigned || signed) || !lanes.target().shiftsByLane(lane)) {
            return null;
        }
        return new Choice(lane, List.of(lane.unsigned(-1), -1L), args -> {
            Node count = exact ? args.get(1) : args.get(1).apply(Op.UMIN, lane.bits() - 1L);
            Node shifted = Lanes.resize(args.getFirst(), lane, signed)
                    .apply(signed ? Op.SHR : Op.USHR, Lanes.resize(count, lane, false));
            return back(node, shifted, signed);
        });
    }

    private boolean isCount(Node count, Type lane) {
        Range range = ranges.of(count);
        return lane.bytes() >= count.type().bytes() || (range.isNonNegative() && range.max() < lane.bits());
    }

    /** Whether zero-extending the lane gives the same bits back. */
    private boolean fitsUnsigned(Node node, Type lane) {
        return lane.bytes() >= node.type().bytes() || ranges.fits(node, lane, false);
    }

    private static Node piece(Node node, int from, Type lane) {
        return node.graph()
                .concat(IntStream.range(from, from + lane.bytes())
                        .mapToObj(i -> i < node.type().bytes()
                                ? node.byteAt(i)
                                : node.graph().constant(Type.I8, 0))
                        .toList());
    }

    private static Node compute(Node node, Op op, Type lane, boolean signed, List<Node> args) {
        List<Node> operands = args.stream()
                .map(arg -> arg.type() == Type.BOOL ? arg : Lanes.resize(arg, lane, false))
                .toList();
        return back(node, node.graph().make(op, lane, operands, 0), signed);
    }

    private static Node back(Node original, Node result, boolean signed) {
        return Lanes.resize(result, original.type(), signed);
    }

    private static @Nullable Choice either(@Nullable Choice first, @Nullable Choice second) {
        return first != null ? first : second;
    }
}
