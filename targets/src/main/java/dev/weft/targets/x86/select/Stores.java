package dev.weft.targets.x86.select;

import static dev.weft.targets.shuffle.Pattern.BLOCK;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Window;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.LaneStore;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Stores that write exactly the bytes asked for. */
final class Stores {
    private static final int MAX_BZHI_COUNT = 255;
    private static final Shape WORD = new Shape.Scalar(Type.I64);

    private final Code code;

    Stores(Code code) {
        this.code = code;
    }

    void store(Window window, int offset, Value value, IntPredicate isWritten) {
        int end = end(isWritten);
        boolean unbroken = IntStream.range(0, end).allMatch(isWritten);
        if (!code.evex() || (unbroken && window.limit() == null && Integer.bitCount(end) == 1)) {
            storePieces(window, offset, value, isWritten);
            return;
        }
        boolean toTheEnd = unbroken && (end == code.size() || offset + end == window.to());
        Value mask =
                toTheEnd ? inWindow(window, offset) : limited(code.maskOf(end, isWritten), window, offset, Type.I8);
        int size = Math.max(BLOCK, 2 * Integer.highestOneBit(end - 1));
        add(Insn.VMOVDQU8_OUT, size, Masking.PLAIN, window, offset, value, mask);
    }

    /** The mask has no lane set where nothing is written. */
    void storeWhere(Type lane, Value mask, Window window, int offset, Value value, IntPredicate isWritten) {
        if (code.evex()) {
            add(
                    maskedStore(lane),
                    code.size(),
                    Masking.PLAIN,
                    window,
                    offset,
                    value,
                    limited(mask, window, offset, lane));
        } else if (!code.target().masksLaneByLane(lane)) {
            add(Insn.VPMASKMOVD_OUT, code.size(), Masking.NONE, window, offset, mask, value);
        } else {
            int size = Integer.highestOneBit(2 * end(isWritten) - 1);
            storeByLane(new LaneStore(lane.bytes(), size, false), byteBits(mask), window.at(offset), value);
        }
    }

    /** The form of {@code vpcompress} that writes memory is microcoded on Zen 4. */
    void storePacked(Type lane, Value written, Value kept, int stream, Value value) {
        Address pointer = new Address(stream, 0);
        if (!code.evex()) {
            storeByLane(new LaneStore(lane.bytes(), code.size(), true), byteBits(written), pointer, value);
            code.kernel().append(stream, byteBits(kept), lane.bytes());
            return;
        }
        Insn compress = Insn.forLane(lane, Insn.VPCOMPRESSB, Insn.VPCOMPRESSW, Insn.VPCOMPRESSD, Insn.VPCOMPRESSQ);
        Value ones = new Value.Scalar(code.kernel().graph().constant(Type.I64, -1));
        Value first = code.to(Code.MASK, Insn.KMOVQ, 0, code.to(WORD, Insn.PEXT, 0, ones, laneBits(lane, written)));
        code.kernel()
                .add(Form.store(
                        X86Opcode.of(maskedStore(lane), code.size(), Masking.PLAIN),
                        pointer,
                        code.masked(compress, Masking.ZERO, value, written),
                        first));
        code.kernel().append(stream, laneBits(lane, kept), 1);
    }

    /** An inverted mask has bits set beyond its lanes. */
    private Value laneBits(Type lane, Value mask) {
        int lanes = code.size() / lane.bytes();
        Value exact =
                lanes == Long.SIZE ? mask : code.to(Code.MASK, Insn.KANDQ, 0, mask, code.maskOf(lanes, _ -> true));
        return code.to(WORD, Insn.KMOVQ_OUT, 0, exact);
    }

    private Value byteBits(Value mask) {
        return code.to(new Shape.Scalar(Type.I32), Insn.VPMOVMSKB, 0, mask);
    }

    private void storeByLane(LaneStore store, Value bits, Address address, Value value) {
        Value[] operands = store.size() <= BLOCK
                ? new Value[] {bits, value}
                : new Value[] {bits, value, code.op(Insn.VEXTRACTI128, 1, value)};
        code.kernel().add(Form.store(store, address, operands));
    }

    private static Insn maskedStore(Type lane) {
        return Insn.forLane(lane, Insn.VMOVDQU8_OUT, Insn.VMOVDQU16_OUT, Insn.VMOVDQU32_OUT, Insn.VMOVDQU64_OUT);
    }

    /** One past the last byte that is written. */
    private int end(IntPredicate isWritten) {
        return IntStream.range(0, code.size()).filter(isWritten).max().orElseThrow() + 1;
    }

    /** The mask of the bytes from an offset on that are inside a window. */
    Value inWindow(Window window, int offset) {
        Node limit = window.limit();
        if (limit == null) {
            return code.maskOf(code.size(), at -> offset + at < window.to());
        }
        Node bytes = limit.apply(Op.SUB, offset);
        if (window.to() - offset > MAX_BZHI_COUNT) {
            return code.firstLanes(bytes);
        }
        return code.firstLanesOfSmallCount(offset == window.from() ? bytes : bytes.apply(Op.MAX, 0));
    }

    private Value limited(Value mask, Window window, int offset, Type lane) {
        Node limit = window.limit();
        if (limit == null) {
            return mask;
        }
        Value inside = lane == Type.I8
                ? inWindow(window, offset)
                : code.firstLanes(
                        limit.apply(Op.SUB, offset).apply(Op.SHR, Integer.numberOfTrailingZeros(lane.bytes())));
        return code.to(Code.MASK, Insn.KANDQ, 0, mask, inside);
    }

    /** A lane at a time around the gaps. That beats {@code vpmaskmov}, which is microcoded on Zen and has no byte form. */
    private void storePieces(Window window, int offset, Value value, IntPredicate isWritten) {
        int at = 0;
        while (at < code.size()) {
            int bytes = Integer.lowestOneBit(at | code.size());
            while (bytes > 0 && !IntStream.range(at, at + bytes).allMatch(isWritten)) {
                bytes /= 2;
            }
            if (bytes > 0) {
                storePiece(window, offset + at, value, at, bytes);
            }
            at += Math.max(1, bytes);
        }
    }

    private void storePiece(Window window, int offset, Value value, int from, int bytes) {
        Value block = from < BLOCK ? value : code.op(Insn.VEXTRACTI128, 1, value);
        int lane = from % BLOCK / bytes;
        code.kernel()
                .add(Form.store(
                                X86Opcode.of(Insn.storeOfLane(bytes, lane), bytes, Masking.NONE),
                                window.at(offset),
                                block)
                        .withImmediate(lane));
    }

    private void add(Insn insn, int size, Masking masking, Window window, int offset, Value... operands) {
        code.kernel().add(Form.store(X86Opcode.of(insn, size, masking), window.at(offset), operands));
    }
}
