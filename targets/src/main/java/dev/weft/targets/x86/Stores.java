package dev.weft.targets.x86;

import static dev.weft.targets.x86.Pattern.BLOCK;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.x86.X86Opcode.Masking;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Stores that write exactly the bytes asked for. */
final class Stores {
    private static final int MAX_BZHI_COUNT = 255;

    private final Code code;
    private final Shuffles shuffles;

    Stores(Code code, Shuffles shuffles) {
        this.code = code;
        this.shuffles = shuffles;
    }

    void store(Window window, int offset, Value value, IntPredicate isWritten) {
        int[] written = IntStream.range(0, code.size()).filter(isWritten).toArray();
        int end = written[written.length - 1] + 1;
        boolean unbroken = written.length == end;
        if (unbroken && window.limit() == null && (!code.evex() || Integer.bitCount(end) == 1)) {
            storePieces(window, offset, value, end);
        } else if (code.evex()) {
            boolean toTheEnd = unbroken && (end == code.size() || offset + end == window.to());
            Value mask =
                    toTheEnd ? inWindow(window, offset) : limited(code.maskOf(end, isWritten), window, offset, Type.I8);
            int size = Math.max(BLOCK, 2 * Integer.highestOneBit(end - 1));
            add(Insn.VMOVDQU8_OUT, size, Masking.PLAIN, window, offset, value, mask);
        } else {
            storeWhere(Type.I32, code.constant(Type.I8, at -> isWritten.test(at) ? -1 : 0), window, offset, value);
        }
    }

    void storeWhere(Type lane, Value mask, Window window, int offset, Value value) {
        if (code.evex()) {
            Insn insn =
                    Insn.forLane(lane, Insn.VMOVDQU8_OUT, Insn.VMOVDQU16_OUT, Insn.VMOVDQU32_OUT, Insn.VMOVDQU64_OUT);
            add(insn, code.size(), Masking.PLAIN, window, offset, value, limited(mask, window, offset, lane));
        } else {
            add(Insn.VPMASKMOVD_OUT, code.size(), Masking.NONE, window, offset, mask, value);
        }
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

    private void storePieces(Window window, int offset, Value value, int count) {
        for (int done = 0; done < count; ) {
            int from = done;
            int bytes = Integer.highestOneBit(count - done);
            List<Source> piece = IntStream.range(0, code.size())
                    .mapToObj(at -> at < bytes ? new Source.Register(value, from + at) : Source.ANY)
                    .toList();
            Insn insn = bytes >= BLOCK
                    ? Insn.VMOVDQU_OUT
                    : Insn.forLane(
                            Type.integer(bytes), Insn.VPEXTRB_OUT, Insn.VPEXTRW_OUT, Insn.VMOVD_OUT, Insn.VMOVQ_OUT);
            add(insn, bytes, Masking.NONE, window, offset + from, shuffles.shuffle(piece));
            done += bytes;
        }
    }

    private void add(Insn insn, int size, Masking masking, Window window, int offset, Value... operands) {
        code.kernel().add(Form.store(X86Opcode.of(insn, size, masking), window.at(offset), operands));
    }
}
