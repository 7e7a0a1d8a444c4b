package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.targets.arm.backend.Snippet.Placeholder;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.isa.Vfp;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The instruction selection that NEON and MVE have in common. */
abstract sealed class ArmEmitter implements Emitter permits NeonEmitter, MveEmitter {
    static final int SIZE = Selector.SIZE;

    private static final Map<Op, Simd> PLAIN = Map.ofEntries(
            Map.entry(Op.ADD, Simd.VADD),
            Map.entry(Op.SUB, Simd.VSUB),
            Map.entry(Op.MUL, Simd.VMUL),
            Map.entry(Op.NEG, Simd.VNEG),
            Map.entry(Op.ABS, Simd.VABS),
            Map.entry(Op.MIN, Simd.VMIN_S),
            Map.entry(Op.MAX, Simd.VMAX_S),
            Map.entry(Op.UMIN, Simd.VMIN_U),
            Map.entry(Op.UMAX, Simd.VMAX_U),
            Map.entry(Op.LEADING_ZEROS, Simd.VCLZ),
            Map.entry(Op.SAT_ADD, Simd.VQADD_S),
            Map.entry(Op.SAT_SUB, Simd.VQSUB_S),
            Map.entry(Op.USAT_ADD, Simd.VQADD_U),
            Map.entry(Op.USAT_SUB, Simd.VQSUB_U),
            Map.entry(Op.AVERAGE, Simd.VRHADD_U),
            Map.entry(Op.ABS_DIFF, Simd.VABD_U));

    final Selector selector;
    private final boolean flushes;

    /** @param flushes whether the user accepts that subnormal floats count as zero */
    ArmEmitter(Selector selector, boolean flushes) {
        this.selector = selector;
        this.flushes = flushes;
    }

    /** An integer operation that the unit has its own way to do, or a better one for these operands. */
    abstract Optional<Value> ownInteger(Op op, Type lane, Value a, Value b);

    /** The same for floats that may be flushed. */
    abstract Optional<Value> ownFloat(Op op, List<Value> operands);

    @Override
    public Value constant(Bytes bytes) {
        return selector.constant(bytes);
    }

    @Override
    public Value broadcast(Type lane, Value scalar) {
        if (lane.bytes() < Long.BYTES) {
            return selector.op(Selector.duplication(lane.bytes()), scalar);
        }
        Draft draft = new Draft();
        Register low = draft.operand(scalar);
        Register result = draft.vectorOutput();
        for (int half = 0; half < 2; half++) {
            draft.add(Vfp.SET_DOUBLE.of(result.part(half), low, Placeholder.OPERAND_HIGH.get(Bank.CORE, 0)));
        }
        return selector.value(draft);
    }

    @Override
    public Value firstLane(Type lane, Value vector) {
        Draft draft = new Draft();
        Register low = draft.scalarOutput(lane.bytes() < Integer.BYTES ? Type.I32 : lane);
        Register high =
                lane.bytes() == Long.BYTES ? Placeholder.OUTPUT_HIGH.get(Bank.CORE, 0) : draft.temporary(Bank.CORE);
        draft.add(Vfp.GET_DOUBLE.of(low, high, draft.operand(vector)));
        return selector.value(draft);
    }

    @Override
    public Value apply(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        Value b = operands[operands.length - 1];
        return switch (op) {
            case AND ->
                Selector.madeBy(b, Simd.VMVN, 1)
                        .map(not -> selector.op(Simd.VBIC, a, not.input(0)))
                        .orElseGet(() -> selector.op(Simd.VAND, a, b));
            case OR, XOR ->
                insertion(a, b)
                        .or(() -> insertion(b, a))
                        .orElseGet(() -> selector.op(op == Op.OR ? Simd.VORR : Simd.VEOR, a, b));
            case NOT -> selector.op(Simd.VMVN, a);
            default ->
                lane.isFloat()
                        ? floating(op, lane, List.of(operands))
                        : halving(op, lane, a, b)
                                .or(() -> ownInteger(op, lane, a, b))
                                .orElseGet(() -> integer(op, lane, operands));
        };
    }

    private Optional<Value> halving(Op op, Type lane, Value a, Value b) {
        Halving halving = new Halving(selector, lane.bytes());
        return switch (op) {
            case ADD -> lane == Type.I64 ? Optional.empty() : halving.sum(a, b);
            case SUB -> lane == Type.I64 ? Optional.empty() : halving.difference(a, b);
            default -> Optional.empty();
        };
    }

    /** {@code x << n | y >>> m}, where the two have no bit in common and leave none out, as in a rotation. */
    private Optional<Value> insertion(Value left, Value right) {
        return Selector.made(left).flatMap(made -> {
            int size = made.insn().size();
            return Selector.madeBy(left, Simd.VSHL, size)
                    .flatMap(_ -> Selector.madeBy(right, Simd.VSHR_U, size))
                    .filter(down -> down.insn().immediate() + made.insn().immediate() >= 8L * size)
                    .map(_ -> selector.op(Simd.VSLI.on(size).with(made.insn().immediate()), right, made.input(0)));
        });
    }

    private Value integer(Op op, Type lane, Value... operands) {
        if (lane == Type.I64) {
            return new LongLanes(selector, this).apply(op, operands[0], operands[operands.length - 1]);
        }
        Simd plain = PLAIN.get(op);
        return plain != null
                ? selector.op(plain.on(lane.bytes()), operands)
                : shift(op, lane, operands[0], operands[1]);
    }

    final Value shift(Op op, Type lane, Value value, Value count) {
        int size = lane.bytes();
        OptionalLong constant = Selector.splatOf(count, lane);
        if (constant.isEmpty()) {
            // Only the low byte of each count matters.
            Value signed = op == Op.SHL ? count : selector.op(Simd.VNEG.on(1), count);
            return selector.op((op == Op.SHR ? Simd.VSHL_S : Simd.VSHL_U).on(size), value, signed);
        }
        Simd shift =
                switch (op) {
                    case SHL -> Simd.VSHL;
                    case SHR -> Simd.VSHR_S;
                    case USHR -> Simd.VSHR_U;
                    default -> throw new IllegalArgumentException(op + " on " + lane);
                };
        return constant.getAsLong() == 0 ? value : selector.op(shift.on(size).with(constant.getAsLong()), value);
    }

    private Value floating(Op op, Type lane, List<Value> operands) {
        Optional<Value> flushed = flushes && lane == Type.F32
                ? ownFloat(op, operands).or(() -> commonFloat(op, operands))
                : Optional.empty();
        return flushed.orElseGet(() -> new FloatLanes(selector, this).apply(op, lane, operands));
    }

    private Optional<Value> commonFloat(Op op, List<Value> operands) {
        Value a = operands.getFirst();
        return switch (op) {
            case ADD -> Optional.of(selector.op(Simd.VADD_F, a, operands.get(1)));
            case SUB -> Optional.of(selector.op(Simd.VSUB_F, a, operands.get(1)));
            case MUL -> Optional.of(selector.op(Simd.VMUL_F, a, operands.get(1)));
            case FMA -> {
                Value b = operands.get(1);
                Value sum = operands.get(2);
                yield subtractProduct(sum, a, b)
                        .or(() -> subtractProduct(sum, b, a))
                        .or(() -> Optional.of(selector.op(Simd.VFMA, sum, a, b)));
            }
            default -> Optional.empty();
        };
    }

    private Optional<Value> subtractProduct(Value sum, Value negated, Value factor) {
        return Selector.madeBy(negated, Simd.VNEG_F, Float.BYTES)
                .map(negation -> selector.op(Simd.VFMS, sum, negation.input(0), factor));
    }

    @Override
    public Value convert(Type from, Type to, Value operand) {
        return new FloatLanes(selector, this).convert(from, to, operand);
    }

    @Override
    public Value anyLane(Type lane, Value mask) {
        throw new UnsupportedOperationException("a kernel that finishes every trip has no early exit");
    }

    /** Packed narrow lanes, spread out so that each starts so many bytes into a wide one. */
    static List<Source> spread(Type from, Type to, List<Source> packed, int start) {
        return IntStream.range(0, SIZE)
                .mapToObj(i -> {
                    int inLane = i % to.bytes() - start;
                    int index = i / to.bytes() * from.bytes() + inLane;
                    return inLane >= 0 && inLane < from.bytes() && index < packed.size()
                            ? packed.get(index)
                            : Source.ANY;
                })
                .toList();
    }

    /** Puts each narrow lane at the top of its wide one, and shifts it down. */
    final Value signExtendByShift(Type from, Type to, List<Source> packed) {
        int gap = to.bytes() - from.bytes();
        return apply(Op.SHR, to, gather(spread(from, to, packed, gap)), selector.splat(to, 8L * gap));
    }

    static List<Source> padded(List<Source> bytes) {
        return Shuffles.only(bytes, _ -> true);
    }
}
