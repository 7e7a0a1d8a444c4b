package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Instruction selection for 128-bit NEON. A mask is a vector with all ones in its lanes. */
public final class NeonEmitter implements Emitter {
    private final Code code;
    private final Moves moves;
    private final Integers integers;
    private final Floats floats;
    private final AesRounds aes;
    private final boolean hasDotProduct;

    public NeonEmitter(KernelBuilder kernel, Cpu cpu, Shuffles shuffles) {
        code = new Code(kernel);
        moves = new Moves(code, shuffles);
        integers = new Integers(code);
        floats = new Floats(code);
        aes = new AesRounds(code, cpu.has(Feature.FUSE_AES));
        hasDotProduct = cpu.has(Feature.DOTPROD);
    }

    @Override
    public Value constant(Bytes bytes) {
        return code.constant(bytes);
    }

    @Override
    public Value broadcast(Type lane, Value scalar) {
        if (scalar instanceof Value.Scalar known && known.node().isConstant()) {
            return code.splat(lane, known.node().immediate());
        }
        boolean inVectorRegister = scalar.shape() instanceof Shape.Scalar(Type type) && type.isFloat();
        return code.op(inVectorRegister ? Neon.DUP : Neon.DUP_GENERAL, bitsOf(lane), scalar);
    }

    @Override
    public Value firstLane(Type lane, Value vector) {
        Type type = lane.bytes() < 4 ? Type.I32 : lane;
        NeonOpcode move =
                lane.isFloat() ? Neon.DUP.on(bitsOf(lane)) : Neon.UMOV.on(type).withQ(type == Type.I64);
        return code.add(Form.of(move, new Shape.Scalar(type), vector)).output(0);
    }

    @Override
    public Value gather(List<Source> bytes) {
        return moves.gather(bytes);
    }

    @Override
    public Value signExtend(Type from, Type to, List<Source> bytes) {
        return moves.signExtend(from, to, bytes);
    }

    @Override
    public void store(Window window, int offset, List<Source> bytes) {
        moves.store(window, offset, bytes);
    }

    @Override
    public void storeWhere(Type lane, Value mask, Window window, int offset, List<Source> bytes) {
        moves.storeWhere(lane, mask, window.at(offset), bytes);
    }

    @Override
    public void storePacked(Type lane, Value written, Value kept, int stream, Value lanes) {
        Form store = Form.store(Neon.ST1_NEXT.on(bitsOf(lane)), new Address(stream, 0), lanes, laneBits(written));
        code.add(store.withImmediate((1L << (SIZE / lane.bytes())) - 1));
        code.kernel().append(stream, laneBits(kept), Long.SIZE / SIZE * lane.bytes());
    }

    @Override
    public List<Value> loadStructure(Type lane, int factor, Address address) {
        return moves.loadStructure(bitsOf(lane), factor, address);
    }

    @Override
    public void storeStructure(Type lane, List<Value> members, Address address) {
        moves.storeStructure(bitsOf(lane), members, address);
    }

    @Override
    public Value apply(Op op, Type lane, Value... operands) {
        return switch (op) {
            case AES_SUB, AES_INVERSE_SUB -> aes.substitute(op == Op.AES_INVERSE_SUB, operands[0]);
            case AES_MIX, AES_INVERSE_MIX -> aes.mix(op == Op.AES_INVERSE_MIX, operands[0]);
            case AND, OR, XOR, NOT -> integers.apply(op, bitsOf(lane), operands);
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
        NeonOpcode narrow = (op == Op.SAT_NARROW ? Neon.SQXTN : Neon.SQXTUN).on(to);
        return code.op(narrow.withQ(true), 0, code.op(narrow, 0, low), high);
    }

    @Override
    public Value lookUp(Value index, List<Value> table, int entries) {
        int step = Shuffles.MAX_TABLE_REGISTERS;
        int registers = Math.ceilDiv(entries, SIZE);
        Value result = code.zero();
        Value rest = index;
        for (int done = 0; done < registers; done += step) {
            result = Shuffles.lookUp(code, result, table.subList(done, Math.min(registers, done + step)), rest);
            rest = code.op(Neon.SUB, Type.I8, rest, code.splat(Type.I8, (long) step * SIZE));
        }
        return result;
    }

    @Override
    public Value carrylessMultiply(Value a, Value b, boolean high) {
        return code.op(Neon.PMULL.on(Type.I64).withQ(high), 0, a, b);
    }

    @Override
    public Optional<Value> addAcross(Type to, Value accumulator, Type from, boolean signed, Value lanes) {
        if (from.bytes() >= to.bytes() || !from.isInteger()) {
            return Optional.empty();
        }
        if (hasDotProduct && from == Type.I8 && to == Type.I32) {
            Value ones = code.splat(from, 1);
            return Optional.of(code.op(signed ? Neon.SDOT : Neon.UDOT, from, accumulator, lanes, ones));
        }
        Type wider = Type.integer(2 * from.bytes());
        return wider == to
                ? Optional.of(code.op(signed ? Neon.SADALP : Neon.UADALP, from, accumulator, lanes))
                : addAcross(to, accumulator, wider, signed, code.op(signed ? Neon.SADDLP : Neon.UADDLP, from, lanes));
    }

    @Override
    public Value select(Type lane, Value mask, Value ifTrue, Value ifFalse) {
        return integers.select(mask, ifTrue, ifFalse);
    }

    @Override
    public Value combineMasks(Op op, Type lane, Value... masks) {
        return integers.apply(op, bitsOf(lane), masks);
    }

    @Override
    public Value maskToVector(Type lane, Value mask) {
        return mask;
    }

    @Override
    public Value vectorToMask(Type lane, Value vector) {
        return vector;
    }

    @Override
    public Value anyLane(Type lane, Value mask) {
        return firstLane(Type.I32, code.op(Neon.UMAXV, Type.I32, mask));
    }

    /** A narrowing shift keeps half of each byte. */
    @Override
    public Value laneBits(Value mask) {
        Value shifted = apply(Op.USHR, Type.I16, mask, code.splat(Type.I16, Byte.SIZE / 2));
        return firstLane(
                Type.I64,
                gather(IntStream.range(0, SIZE)
                        .mapToObj(at -> at < Long.BYTES ? new Source.Register(shifted, 2 * at) : Source.ANY)
                        .toList()));
    }

    private static Type bitsOf(Type lane) {
        return Type.integer(lane.bytes());
    }
}
