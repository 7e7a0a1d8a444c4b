package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.arm.isa.Neon;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.select.Selector.Made;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Armv7-A's vector unit. A mask is a vector. */
public final class NeonEmitter extends ArmEmitter {
    private static final int HALF = SIZE / 2;

    /** The narrow lanes in one half of a register. */
    private record Half(Value value, int part) {}

    private final NeonShuffles shuffles;
    private final NeonMemory memory;

    public NeonEmitter(KernelBuilder kernel, boolean flushes) {
        super(new Selector(kernel, Neon.VLD1), flushes);
        this.shuffles = new NeonShuffles(selector);
        this.memory = new NeonMemory(selector);
    }

    @Override
    public Value gather(List<Source> bytes) {
        return shuffles.shuffle(memory.loaded(padded(bytes)));
    }

    @Override
    public Value signExtend(Type from, Type to, List<Source> bytes) {
        List<Source> packed = memory.loaded(padded(bytes));
        int count = SIZE / to.bytes() * from.bytes();
        if (packed.getFirst() instanceof Source.Register(Value value, int start)
                && start % count == 0
                && IntStream.range(0, count)
                        .allMatch(i -> packed.get(i).equals(Source.ANY)
                                || packed.get(i).equals(new Source.Register(value, start + i)))) {
            Value wide = value;
            for (int size = from.bytes(), at = start; size < to.bytes(); size *= 2, at = at % HALF * 2) {
                wide = selector.onParts(Neon.VMOVL_S.on(size), List.of(0, at / HALF), wide);
            }
            return wide;
        }
        return signExtendByShift(from, to, packed);
    }

    @Override
    public void store(Window window, int offset, List<Source> bytes) {
        memory.store(window.at(offset), padded(bytes), gather(bytes), null, SIZE);
    }

    @Override
    public void storeWhere(Type lane, Value mask, Window window, int offset, List<Source> bytes) {
        memory.store(window.at(offset), padded(bytes), gather(bytes), mask, lane.bytes());
    }

    @Override
    public List<Value> loadStructure(Type lane, int factor, Address address) {
        return memory.loadStructure(lane, factor, address);
    }

    @Override
    public void storeStructure(Type lane, List<Value> members, Address address) {
        memory.storeStructure(lane, members, address);
    }

    @Override
    Optional<Value> ownInteger(Op op, Type lane, Value a, Value b) {
        int size = lane.bytes();
        if (lane == Type.I64 && (op.isComparison() || op == Op.MUL)) {
            return op == Op.MUL ? longProduct(size, a, b) : Optional.empty();
        }
        return switch (op) {
            case ADD ->
                accumulate(size, a, b)
                        .or(() -> accumulate(size, b, a))
                        .or(() -> Optional.of(selector.op(Simd.VADD.on(size), a, b)));
            case SUB ->
                Selector.madeBy(b, Simd.VMUL, size)
                        .map(product -> selector.op(Neon.VMLS.on(size), a, product.input(0), product.input(1)))
                        .or(() -> Optional.of(selector.op(Simd.VSUB.on(size), a, b)));
            case MUL -> longProduct(size, a, b);
            case SHL, SHR, USHR -> Optional.of(shift(op, lane, a, b));
            case EQ -> Optional.of(selector.op(Neon.VCEQ.on(size), a, b));
            case LT -> Optional.of(selector.op(Neon.VCGT_S.on(size), b, a));
            case ULT -> Optional.of(selector.op(Neon.VCGT_U.on(size), b, a));
            case MUL_HIGH -> Optional.of(highProduct(Neon.VMULL_S, size, a, b));
            case UMUL_HIGH -> Optional.of(highProduct(Neon.VMULL_U, size, a, b));
            case BIT_COUNT -> Optional.of(addPairs(selector.op(Neon.VCNT, a), 1, size, false));
            default -> Optional.empty();
        };
    }

    /** A sum that takes in the instruction behind its second term. That overwrites the first, so it must vary. */
    private Optional<Value> accumulate(int size, Value sum, Value term) {
        Optional<Made> found = Selector.made(term);
        if (found.isEmpty()
                || selector.kernel().isInvariant(term)
                || selector.kernel().isInvariant(sum)) {
            return Optional.empty();
        }
        Made made = found.get();
        Neon fused =
                switch (made.insn().encoding()) {
                    case Simd.VMUL -> Neon.VMLA;
                    case Simd.VSHR_S -> Neon.VSRA_S;
                    case Simd.VSHR_U -> Neon.VSRA_U;
                    case Neon.VMULL_S -> Neon.VMLAL_S;
                    case Neon.VMULL_U -> Neon.VMLAL_U;
                    case Neon.VMOVL_S -> Neon.VADDW_S;
                    case Neon.VMOVL_U -> Neon.VADDW_U;
                    default -> null;
                };
        if (fused == null || made.insn().size() * (made.insn().encoding() instanceof Neon ? 2 : 1) != size) {
            return Optional.empty();
        }
        List<Integer> parts =
                made.insn().slots().size() == 3 ? List.of(0, made.part(1), made.part(2)) : List.of(0, 0, made.part(1));
        return Optional.of(selector.onParts(
                made.insn().as(fused), parts, sum, made.input(0), made.inputs().getLast()));
    }

    private Optional<Value> longProduct(int size, Value a, Value b) {
        for (boolean signed : size == 1 ? List.<Boolean>of() : List.of(false, true)) {
            Optional<Half> left = narrow(a, size, signed);
            Optional<Half> right = narrow(b, size, signed);
            if (left.isPresent() && right.isPresent()) {
                return Optional.of(selector.onParts(
                        (signed ? Neon.VMULL_S : Neon.VMULL_U).on(size / 2),
                        List.of(0, left.get().part(), right.get().part()),
                        left.get().value(),
                        right.get().value()));
            }
        }
        return Optional.empty();
    }

    /** The lanes of half the size that a value is the extension of. */
    private Optional<Half> narrow(Value wide, int size, boolean signed) {
        Type lane = Type.integer(size / 2);
        OptionalLong constant = Selector.splatOf(wide, Type.integer(size));
        if (constant.isPresent()) {
            long value = constant.getAsLong();
            return value == (signed ? lane.wrap(value) : lane.unsigned(value))
                    ? Optional.of(new Half(selector.splat(lane, value), 0))
                    : Optional.empty();
        }
        return Selector.madeBy(wide, signed ? Neon.VMOVL_S : Neon.VMOVL_U, lane.bytes())
                .map(extension -> new Half(extension.input(0), extension.part(1)));
    }

    private Value highProduct(Neon multiply, int size, Value a, Value b) {
        Value low = selector.op(multiply.on(size), a, b);
        Value high = selector.onParts(multiply.on(size), List.of(0, 1, 1), a, b);
        return selector.add(Neon.VUZP.on(size), low, high).output(1);
    }

    private Value addPairs(Value lanes, int from, int to, boolean signed) {
        Value sums = lanes;
        for (int size = from; size < to; size *= 2) {
            sums = selector.op((signed ? Neon.VPADDL_S : Neon.VPADDL_U).on(size), sums);
        }
        return sums;
    }

    @Override
    public Optional<Value> addAcross(Type to, Value accumulator, Type from, boolean signed, Value lanes) {
        int half = to.bytes() / 2;
        Value pairs = addPairs(lanes, from.bytes(), half, signed);
        return Optional.of(selector.op((signed ? Neon.VPADAL_S : Neon.VPADAL_U).on(half), accumulator, pairs));
    }

    @Override
    Optional<Value> ownFloat(Op op, List<Value> operands) {
        Neon comparison = op == Op.EQ ? Neon.VCEQ_F : op == Op.LT ? Neon.VCGT_F : Neon.VCGE_F;
        return op.isComparison()
                ? Optional.of(selector.op(comparison, operands.get(1), operands.get(0)))
                : Optional.empty();
    }

    @Override
    public Value narrow(Op op, Type to, Value low, Value high) {
        Neon narrow = op == Op.SAT_NARROW ? Neon.VQMOVN : Neon.VQMOVUN;
        return selector.onParts(narrow.on(to.bytes()), List.of(1), selector.op(narrow.on(to.bytes()), low), high);
    }

    @Override
    public Value lookUp(Value index, List<Value> table, int entries) {
        return shuffles.lookUp(index, table);
    }

    @Override
    public Value select(Type lane, Value mask, Value ifTrue, Value ifFalse) {
        Optional<Made> inverted = Selector.madeBy(mask, Simd.VMVN, 1);
        if (inverted.isPresent()) {
            return select(lane, inverted.get().input(0), ifFalse, ifTrue);
        }
        if (Selector.splatOf(ifFalse, Type.I8).orElse(1) == 0) {
            return selector.op(Simd.VAND, ifTrue, mask);
        }
        if (Selector.splatOf(ifTrue, Type.I8).orElse(1) == 0) {
            return selector.op(Simd.VBIC, ifFalse, mask);
        }
        return selector.op(Neon.VBSL, mask, ifTrue, ifFalse);
    }

    @Override
    public Value combineMasks(Op op, Type lane, Value... masks) {
        Optional<Made> comparison = op == Op.NOT ? Selector.made(masks[0]) : Optional.empty();
        return comparison
                .filter(made ->
                        made.insn().encoding() == Neon.VCGT_S || made.insn().encoding() == Neon.VCGT_U)
                .map(made -> selector.op(
                        made.insn().as(made.insn().encoding() == Neon.VCGT_S ? Neon.VCGE_S : Neon.VCGE_U),
                        made.input(1),
                        made.input(0)))
                .orElseGet(() -> apply(op, Type.I8, masks));
    }

    @Override
    public Value maskToVector(Type lane, Value mask) {
        return mask;
    }

    @Override
    public Value vectorToMask(Type lane, Value vector) {
        return vector;
    }
}
