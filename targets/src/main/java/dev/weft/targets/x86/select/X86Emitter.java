package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.target.Window;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.Prefetch;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Hands each request of the vectorizer to the class that knows that part of x86. */
public final class X86Emitter implements Emitter {
    private static final int BOTH_HIGH_HALVES = 0x11;

    private final Code code;
    private final Shuffles shuffles;
    private final Stores stores;
    private final Loads loads;
    private final Logic logic;
    private final Masks masks;
    private final Integers integers;
    private final Floats floats;
    private final Galois galois;

    public X86Emitter(Target target, boolean evex, KernelBuilder kernel, int vectorSize) {
        this.code = new Code(target, evex, kernel, vectorSize);
        this.shuffles = new Shuffles(code);
        this.stores = new Stores(code);
        this.loads = new Loads(code, stores);
        this.logic = new Logic(code);
        this.masks = code.evex() ? new RegisterMasks(code) : new VectorMasks(code, logic);
        this.integers = new Integers(code, logic, masks, shuffles);
        this.floats = new Floats(code, logic, masks);
        this.galois = new Galois(code, shuffles);
    }

    @Override
    public Value constant(Bytes bytes) {
        return code.constant(bytes);
    }

    @Override
    public Value broadcast(Type lane, Value scalar) {
        Value inVector = lane.isFloat() ? scalar : code.op(lane == Type.I64 ? Insn.VMOVQ : Insn.VMOVD, scalar);
        return code.op(Loads.broadcast(lane), inVector);
    }

    @Override
    public Value firstLane(Type lane, Value vector) {
        if (lane.isFloat()) {
            return code.add(code.form(Insn.VMOVDQU, Pattern.BLOCK, Masking.NONE, new Shape.Scalar(lane), vector));
        }
        return lane == Type.I64
                ? code.to(new Shape.Scalar(lane), Insn.VMOVQ_OUT, 0, vector)
                : code.to(new Shape.Scalar(Type.I32), Insn.VMOVD_OUT, 0, vector);
    }

    @Override
    public Value gather(List<Source> bytes) {
        return shuffles.shuffle(loads.load(bytes));
    }

    @Override
    public Value signExtend(Type from, Type to, List<Source> bytes) {
        Insn widen =
                switch (from) {
                    case I8 -> to == Type.I16 ? Insn.VPMOVSXBW : to == Type.I32 ? Insn.VPMOVSXBD : Insn.VPMOVSXBQ;
                    case I16 -> to == Type.I32 ? Insn.VPMOVSXWD : Insn.VPMOVSXWQ;
                    default -> Insn.VPMOVSXDQ;
                };
        Optional<Value> loaded = loads.fromMemory(widen, bytes, at -> at);
        if (loaded.isPresent()) {
            return loaded.get();
        }
        boolean packed = IntStream.range(0, bytes.size())
                .allMatch(at -> !(bytes.get(at) instanceof Source.Register register) || register.index() == at);
        if ((packed && bytes.getFirst() instanceof Source.Register) || (to == Type.I64 && !code.evex())) {
            List<Source> padded = new ArrayList<>(bytes);
            padded.addAll(Collections.nCopies(code.size() - bytes.size(), Source.ANY));
            return code.op(widen, gather(padded));
        }
        int below = to.bytes() - from.bytes();
        Value atTop = gather(IntStream.range(0, code.size())
                .mapToObj(at -> at % to.bytes() < below
                        ? Source.ANY
                        : bytes.get(at / to.bytes() * from.bytes() + at % to.bytes() - below))
                .toList());
        return integers.shift(Op.SHR, to, atTop, Byte.SIZE * below);
    }

    @Override
    public void store(Window window, int offset, List<Source> bytes) {
        stores.store(window, offset, gather(bytes), isWritten(bytes));
    }

    @Override
    public void storeWhere(Type lane, Value mask, Window window, int offset, List<Source> bytes) {
        stores.storeWhere(lane, mask, window, offset, gather(bytes), isWritten(bytes));
    }

    @Override
    public void storePacked(Type lane, Value written, Value kept, int stream, Value lanes) {
        stores.storePacked(lane, written, kept, stream, lanes);
    }

    private static IntPredicate isWritten(List<Source> bytes) {
        return at -> !(bytes.get(at) instanceof Source.Any);
    }

    @Override
    public Value apply(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        Value b = operands[operands.length - 1];
        return switch (op) {
            case EQ, LT, ULT, LE -> masks.compare(op, lane, a, b);
            case NOT -> logic.not(a);
            case ROTATE_LEFT ->
                code.op(
                        lane == Type.I32 ? Insn.VPROLD : Insn.VPROLQ,
                        code.splatOf(b, lane).orElseThrow(),
                        a);
            case AND, OR -> logic.apply(op, a, b);
            case XOR ->
                galois.addRoundKey(a, b).or(() -> galois.addRoundKey(b, a)).orElseGet(() -> logic.apply(op, a, b));
            case RECIPROCAL -> galois.reciprocal(a);
            case AES_SUB, AES_MIX, AES_INVERSE_SUB, AES_INVERSE_MIX -> galois.aesStep(op, a);
            default -> lane.isFloat() ? floats.apply(op, lane, operands) : integers.apply(op, lane, operands);
        };
    }

    @Override
    public Value sha(ShaStep step, Value... operands) {
        return new ShaSteps(code).apply(step, operands);
    }

    @Override
    public Value convert(Type from, Type to, Value operand) {
        return floats.convert(from, to, operand);
    }

    @Override
    public Value narrow(Op op, Type to, Value low, Value high) {
        Insn pack = op == Op.SAT_NARROW
                ? Insn.forLane(to, Insn.VPACKSSWB, Insn.VPACKSSDW)
                : Insn.forLane(to, Insn.VPACKUSWB, Insn.VPACKUSDW);
        return code.op(pack, low, high);
    }

    @Override
    public Value lookUp(Value index, List<Value> table, int entries) {
        return new LookUps(code, logic, shuffles).lookUp(index, table, entries);
    }

    @Override
    public Value lookUpInBlocks(Value index, Value table) {
        return code.op(Insn.VPSHUFB, table, index);
    }

    @Override
    public Value laneBits(Value mask) {
        return masks.any(Type.I8, mask);
    }

    @Override
    public Value affine(Value x, Value columns, int constant) {
        return galois.affine(x, columns, constant);
    }

    @Override
    public Value carrylessMultiply(Value a, Value b, boolean high) {
        return code.op(Insn.VPCLMULQDQ, high ? BOTH_HIGH_HALVES : 0, a, b);
    }

    @Override
    public Optional<Value> addAcross(Type to, Value accumulator, Type from, boolean signed, Value lanes) {
        return integers.partialSums(to, from, signed, lanes).map(sums -> integers.apply(Op.ADD, to, accumulator, sums));
    }

    @Override
    public Value select(Type lane, Value mask, Value ifTrue, Value ifFalse) {
        return masks.select(lane, mask, ifTrue, ifFalse);
    }

    @Override
    public Value combineMasks(Op op, Type lane, Value... operands) {
        return masks.combine(op, lane, operands);
    }

    @Override
    public Value maskToVector(Type lane, Value mask) {
        return masks.toVector(lane, mask);
    }

    @Override
    public Value vectorToMask(Type lane, Value vector) {
        return masks.fromVector(lane, vector);
    }

    @Override
    public void prefetch(Address address) {
        code.kernel().add(Form.store(new Prefetch(), address));
    }

    @Override
    public Value anyLane(Type lane, Value mask) {
        return masks.any(lane, mask);
    }

    @Override
    public Value firstLanes(Type lane, Node count) {
        return code.firstLanesOfSmallCount(count.apply(Op.MAX, 0).apply(Op.MIN, code.size() / lane.bytes()));
    }
}
