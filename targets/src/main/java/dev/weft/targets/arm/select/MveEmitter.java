package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Encoding;
import dev.weft.targets.arm.isa.Format.Role;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.isa.Vfp;
import dev.weft.targets.arm.select.Selector.Made;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Armv8.1-M's vector unit. It has only eight registers, so an invariant operand stays in a core register if it can. */
public final class MveEmitter extends ArmEmitter {
    private final MveMasks masks;
    private final MveShuffles shuffles;
    private final MveMemory memory;

    public MveEmitter(KernelBuilder kernel, boolean flushes) {
        super(new Selector(kernel, Mve.VLDRW), flushes);
        this.masks = new MveMasks(selector);
        this.shuffles = new MveShuffles(selector, masks);
        this.memory = new MveMemory(selector, masks, shuffles);
    }

    @Override
    public Value gather(List<Source> bytes) {
        return memory.gather(padded(bytes));
    }

    @Override
    public Value signExtend(Type from, Type to, List<Source> bytes) {
        if (to == Type.I64) {
            List<Source> words = spread(from, Type.I64, bytes, 0);
            List<Source> packed = IntStream.range(0, SIZE / Integer.BYTES * from.bytes())
                    .mapToObj(i -> words.get(i / from.bytes() / 2 * Long.BYTES + i % from.bytes()))
                    .toList();
            Value twice = from == Type.I32 ? gather(packed) : signExtend(from, Type.I32, packed);
            Value signs = shift(Op.SHR, Type.I32, twice, selector.splat(Type.I32, Integer.SIZE - 1));
            return selector.op(Mve.VPSEL, twice, signs, masks.fixed(i -> i % Long.BYTES < Integer.BYTES));
        }
        List<Source> low = spread(from, to, bytes, 0);
        return memory.loadSigned(from, to, low).orElseGet(() -> {
            Value gathered = gather(low);
            Optional<Made> odd = Selector.madeBy(gathered, Simd.VSHR_U, 2 * from.bytes())
                    .filter(shift -> shift.insn().immediate() == from.bits())
                    .or(() -> Selector.madeBy(gathered, from == Type.I8 ? Simd.VREV16 : Simd.VREV32, from.bytes()));
            Value value = gathered;
            for (int size = from.bytes(); size < to.bytes(); size *= 2) {
                value = odd.isPresent() && size == from.bytes()
                        ? selector.op(Mve.VMOVLT_S.on(size), odd.get().input(0))
                        : selector.op(Mve.VMOVLB_S.on(size), value);
            }
            return value;
        });
    }

    @Override
    public void store(Window window, int offset, List<Source> bytes) {
        memory.store(window, offset, padded(bytes), null);
    }

    @Override
    public void storeWhere(Type lane, Value mask, Window window, int offset, List<Source> bytes) {
        memory.store(window, offset, padded(bytes), mask);
    }

    @Override
    public void scatter(
            Type stored, Type lane, Value value, @Nullable Value mask, Window window, int offset, int stride) {
        memory.scatter(
                window,
                i -> i % lane.bytes() < stored.bytes()
                        ? offset + i / lane.bytes() * stride + i % lane.bytes()
                        : LaneMap.UNUSED,
                value,
                mask);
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
        if (lane == Type.I64) {
            return Optional.empty();
        }
        int size = lane.bytes();
        return switch (op) {
            case ADD ->
                multiplyAdd(size, a, b)
                        .or(() -> multiplyAdd(size, b, a))
                        .or(() -> eitherScalar(Mve.VADD_R.on(size), a, b));
            case SUB -> withScalar(Mve.VSUB_R.on(size), a, b);
            case MUL -> evenProduct(size, a, b).or(() -> eitherScalar(Mve.VMUL_R.on(size), a, b));
            case MUL_HIGH -> Optional.of(selector.op(Mve.VMULH_S.on(size), a, b));
            case UMUL_HIGH -> Optional.of(selector.op(Mve.VMULH_U.on(size), a, b));
            case REVERSE_BITS -> Optional.of(selector.op(Mve.VBRSR.on(size), a, selector.scalar(lane.bits())));
            case BIT_COUNT -> Optional.of(bitCount(lane, a));
            case EQ -> Optional.of(compare(Mve.VCMP.on(size), Condition.EQ, a, b, Condition.EQ));
            case LT -> Optional.of(compare(Mve.VCMP.on(size), Condition.GT, b, a, Condition.LT));
            case ULT -> Optional.of(compare(Mve.VCMP.on(size), Condition.HI, b, a, null));
            default -> Optional.empty();
        };
    }

    @Override
    Optional<Value> ownFloat(Op op, List<Value> operands) {
        Value a = operands.getFirst();
        Value b = operands.get(Math.min(1, operands.size() - 1));
        return switch (op) {
            case ADD -> eitherScalar(Mve.VADD_F_R.of(), a, b);
            case SUB -> withScalar(Mve.VSUB_F_R.of(), a, b);
            case MUL -> eitherScalar(Mve.VMUL_F_R.of(), a, b);
            case FMA ->
                scalarOf(b, Float.BYTES)
                        .map(scalar -> selector.op(Mve.VFMA_R, operands.get(2), a, scalar))
                        .or(() -> scalarOf(a, Float.BYTES)
                                .map(scalar -> selector.op(Mve.VFMA_R, operands.get(2), b, scalar)));
            // The mirrored conditions, lt and le, would hold for NaN.
            case EQ -> Optional.of(compare(Mve.VCMP_F.of(), Condition.EQ, a, b, Condition.EQ));
            case LT -> Optional.of(compare(Mve.VCMP_F.of(), Condition.GT, b, a, null));
            case LE -> Optional.of(compare(Mve.VCMP_F.of(), Condition.GE, b, a, null));
            default -> Optional.empty();
        };
    }

    /** @param mirrored the same test with the operands swapped, if there is one */
    private Value compare(Insn onVectors, Condition condition, Value a, Value b, @Nullable Condition mirrored) {
        Insn onScalar = onVectors.as(onVectors.encoding() == Mve.VCMP ? Mve.VCMP_R : Mve.VCMP_F_R);
        return withScalar(onScalar.when(condition), a, b)
                .or(() -> mirrored == null ? Optional.empty() : withScalar(onScalar.when(mirrored), b, a))
                .orElseGet(() -> selector.op(onVectors.when(condition), a, b));
    }

    private Optional<Value> eitherScalar(Insn insn, Value a, Value b) {
        return withScalar(insn, a, b).or(() -> withScalar(insn, b, a));
    }

    private Optional<Value> withScalar(Insn insn, Value vector, Value uniform) {
        return scalarOf(uniform, insn.size()).map(scalar -> selector.op(insn, vector, scalar));
    }

    private Optional<Value> scalarOf(Value vector, int size) {
        OptionalLong constant = Selector.splatOf(vector, Type.integer(size));
        return constant.isPresent()
                ? Optional.of(selector.scalar(constant.getAsLong()))
                : Selector.madeBy(vector, Selector.duplication(size), size).map(made -> made.input(0));
    }

    private Optional<Value> multiplyAdd(int size, Value sum, Value term) {
        return Selector.madeBy(term, Mve.VMUL_R, size)
                .filter(_ -> !selector.kernel().isInvariant(sum)
                        && !selector.kernel().isInvariant(term))
                .map(product -> selector.op(Mve.VMLA_R.on(size), sum, product.input(0), product.input(1)));
    }

    private Optional<Value> evenProduct(int size, Value a, Value b) {
        return evenProduct(Mve.VMOVLB_S, Mve.VMULLB_S, size / 2, a, b)
                .or(() -> evenProduct(Mve.VMOVLB_U, Mve.VMULLB_U, size / 2, a, b));
    }

    private Optional<Value> evenProduct(Encoding extension, Mve product, int size, Value a, Value b) {
        return Selector.madeBy(a, extension, size).flatMap(left -> Selector.madeBy(b, extension, size)
                .map(right -> selector.op(product.on(size), left.input(0), right.input(0))));
    }

    /** Adds neighbouring fields of one bit, then of two, and so on. */
    private Value bitCount(Type lane, Value value) {
        Value counts = value;
        for (int width = 1; width < lane.bits(); width *= 2) {
            Value fields = selector.splat(lane, Long.divideUnsigned(-1, (1L << width) + 1));
            Value upper = shift(Op.USHR, lane, counts, selector.splat(lane, width));
            counts = apply(Op.ADD, lane, apply(Op.AND, lane, counts, fields), apply(Op.AND, lane, upper, fields));
        }
        return counts;
    }

    @Override
    public Optional<Value> addAcross(Type to, Value accumulator, Type from, boolean signed, Value lanes) {
        if (to == Type.I64) {
            return Optional.empty();
        }
        Value total = selector.op((signed ? Mve.VADDV_S : Mve.VADDV_U).on(from.bytes()), lanes);
        Value firstLane = constant(Bytes.of(SIZE, to, i -> i == 0 ? 1 : 0));
        return Optional.of(selector.op(Mve.VMLA_R.on(to.bytes()), accumulator, firstLane, total));
    }

    @Override
    public Value narrow(Op op, Type to, Value low, Value high) {
        throw new UnsupportedOperationException("MVE narrows into every other lane, and does not pack");
    }

    @Override
    public Value lookUp(Value index, List<Value> table, int entries) {
        return shuffles.lookUp(index, table);
    }

    /** One side's last instruction, predicated, can write over the other side. */
    @Override
    public Value select(Type lane, Value mask, Value ifTrue, Value ifFalse) {
        Optional<Made> inverted = Selector.madeBy(mask, Mve.VPNOT, 4);
        if (inverted.isPresent()) {
            return select(lane, inverted.get().input(0), ifFalse, ifTrue);
        }
        boolean foldsIntoVpt = Selector.made(mask)
                .filter(made -> made.insn().encoding() instanceof Mve mve && mve.isComparison())
                .isPresent();
        Value opposite = masks.withoutInversion(masks.not(mask));
        Optional<Value> merged = foldsIntoVpt ? merge(mask, ifTrue, ifFalse) : Optional.empty();
        return merged.or(() ->
                        foldsIntoVpt && Selector.madeBy(opposite, Mve.VPNOT, 4).isEmpty()
                                ? merge(opposite, ifFalse, ifTrue)
                                : Optional.empty())
                .orElseGet(() -> selector.op(Mve.VPSEL, ifTrue, ifFalse, mask));
    }

    private Optional<Value> merge(Value mask, Value computed, Value otherwise) {
        KernelBuilder kernel = selector.kernel();
        return Selector.made(computed)
                .filter(made -> !kernel.isInvariant(computed) && !kernel.isInvariant(otherwise))
                .filter(made -> canMerge(made, otherwise))
                .map(made -> {
                    List<Value> inputs = new ArrayList<>(made.inputs());
                    if (made.insn().slots().getFirst().role() != Role.UPDATE) {
                        inputs.addFirst(otherwise);
                    }
                    inputs.add(mask);
                    return selector.op(made.insn().predicated(Predication.THEN), inputs.toArray(Value[]::new));
                });
    }

    private static boolean canMerge(Made made, Value otherwise) {
        Insn insn = made.insn();
        Role role = insn.slots().getFirst().role();
        return !insn.isPredicated()
                && !insn.accessesMemory()
                && !(insn.encoding() instanceof Vfp)
                && insn.encoding() != Mve.VPSEL
                && insn.slots().getFirst().field().bank() == Bank.VECTOR
                && (role == Role.WRITE || (role == Role.UPDATE && made.input(0).equals(otherwise)));
    }

    @Override
    public Value combineMasks(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        Value b = operands[operands.length - 1];
        return switch (op) {
            case NOT -> masks.not(a);
            case AND -> masks.and(a, b);
            case OR -> masks.not(masks.and(masks.not(a), masks.not(b)));
            default -> selector.op(Mve.VCMP.on(1).when(Condition.NE), masks.toVector(a), masks.toVector(b));
        };
    }

    @Override
    public Value maskToVector(Type lane, Value mask) {
        return masks.toVector(mask);
    }

    @Override
    public Value vectorToMask(Type lane, Value vector) {
        return selector.op(Mve.VCMP_R.on(1).when(Condition.NE), vector, selector.scalar(0));
    }

    @Override
    public Value firstLanes(Type lane, Node count) {
        return masks.firstLanes(lane.bytes(), count);
    }
}
