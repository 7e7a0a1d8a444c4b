package dev.weft.targets.x86.select;

import static dev.weft.targets.shuffle.Pattern.ANY;
import static dev.weft.targets.shuffle.Pattern.BLOCK;
import static dev.weft.targets.shuffle.Pattern.INPUT;
import static dev.weft.targets.shuffle.Pattern.ZERO;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.shuffle.Permute;
import dev.weft.targets.shuffle.Search;
import dev.weft.targets.x86.isa.Insn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The shuffles that are one instruction, with no register spent on a control vector. */
final class FixedShuffles {
    record Fixed(Insn insn, int immediate) {}

    static final List<Permute<Fixed>> WIDENINGS = List.of(
            widening(Insn.VPMOVZXBW, 1, 2),
            widening(Insn.VPMOVZXBD, 1, 4),
            widening(Insn.VPMOVZXBQ, 1, 8),
            widening(Insn.VPMOVZXWD, 2, 4),
            widening(Insn.VPMOVZXWQ, 2, 8),
            widening(Insn.VPMOVZXDQ, 4, 8));

    private static final Search<Fixed> SEARCH = Search.among(catalogue(), Pattern::isFree);

    private FixedShuffles() {}

    static Optional<Value> find(Code code, Pattern pattern) {
        return SEARCH.single(pattern)
                .map(tree -> tree.emit(
                        leaf -> operand(code, pattern, leaf),
                        (fixed, operands) -> code.op(fixed.insn(), fixed.immediate(), operands)))
                .or(() -> {
                    int[] lanes = pattern.byLanes(Integer.BYTES);
                    return lanes == null || pattern.hasZeros() ? Optional.empty() : byImmediate(code, pattern, lanes);
                });
    }

    static Permute<Fixed> permute(Insn insn, int immediate, int operands, IntUnaryOperator effect) {
        return new Permute<>(new Fixed(insn, immediate), operands, effect);
    }

    static Insn unpack(int laneBytes, boolean high) {
        Type lane = Type.integer(laneBytes);
        return high
                ? Insn.forLane(lane, Insn.VPUNPCKHBW, Insn.VPUNPCKHWD, Insn.VPUNPCKHDQ, Insn.VPUNPCKHQDQ)
                : Insn.forLane(lane, Insn.VPUNPCKLBW, Insn.VPUNPCKLWD, Insn.VPUNPCKLDQ, Insn.VPUNPCKLQDQ);
    }

    /** The pick of a byte of an unpack's result. */
    static int unpacked(int at, int laneBytes, boolean high) {
        int lane = at % BLOCK / laneBytes;
        return lane % 2 * INPUT + at / BLOCK * BLOCK + (high ? BLOCK / 2 : 0) + lane / 2 * laneBytes + at % laneBytes;
    }

    private static Optional<Value> byImmediate(Code code, Pattern pattern, int[] lanes) {
        int selector = blockSelector(lanes);
        Permute<Fixed> shuffle = permute(Insn.VSHUFPS, selector, 2, at -> {
            int lane = selector >> (at % BLOCK / Integer.BYTES * 2) & 3;
            return blockOfOperand(at) + lane * Integer.BYTES + at % Integer.BYTES;
        });
        if (selector >= 0 && shuffle.gives(pattern)) {
            return Optional.of(
                    pattern.inputs().size() == 1
                            ? code.op(Insn.VPSHUFD, selector, pattern.inputs().getFirst())
                            : emit(code, pattern, shuffle));
        }
        int[] quads = pattern.byLanes(Long.BYTES);
        if (code.size() != 32 || quads == null) {
            return Optional.empty();
        }
        return quadsInBlocks(code, pattern, quads).or(() -> quadsOfOneInput(code, pattern, quads));
    }

    /** Unlike the others, this immediate has bits of its own for each block. */
    private static Optional<Value> quadsInBlocks(Code code, Pattern pattern, int[] quads) {
        int selector = IntStream.range(0, quads.length)
                .map(i -> quads[i] == ANY ? 0 : quads[i] / Long.BYTES % 2 << i)
                .sum();
        Permute<Fixed> shuffle = permute(Insn.VSHUFPD, selector, 2, at -> {
            int lane = selector >> (at / Long.BYTES) & 1;
            return blockOfOperand(at) + lane * Long.BYTES + at % Long.BYTES;
        });
        return shuffle.gives(pattern) ? Optional.of(emit(code, pattern, shuffle)) : Optional.empty();
    }

    /** These two fill the low half of each block from the first operand, and the high half from the second. */
    private static int blockOfOperand(int at) {
        return at % BLOCK / (BLOCK / 2) * INPUT + at / BLOCK * BLOCK;
    }

    private static Optional<Value> quadsOfOneInput(Code code, Pattern pattern, int[] quads) {
        if (pattern.inputs().size() > 1) {
            return Optional.empty();
        }
        Value input = pattern.inputs().getFirst();
        int order = 0;
        for (int i = 0; i < quads.length; i++) {
            order |= (quads[i] == ANY ? i : quads[i] / Long.BYTES) << (2 * i);
        }
        boolean onlyHighHalf = quads[2] == ANY && quads[3] == ANY && (order & 15) == 0b1110;
        return Optional.of(onlyHighHalf ? code.op(Insn.VEXTRACTI128, 1, input) : code.op(Insn.VPERMQ, order, input));
    }

    /** Two bits for each of a block's four lanes, if all blocks agree on them; or -1. */
    private static int blockSelector(int[] lanes) {
        int[] chosen = {ANY, ANY, ANY, ANY};
        for (int i = 0; i < lanes.length; i++) {
            if (lanes[i] != ANY) {
                int lane = lanes[i] % BLOCK / Integer.BYTES;
                if (chosen[i % 4] != ANY && chosen[i % 4] != lane) {
                    return -1;
                }
                chosen[i % 4] = lane;
            }
        }
        int selector = 0;
        for (int i = 0; i < chosen.length; i++) {
            selector |= Math.max(0, chosen[i]) << (2 * i);
        }
        return selector;
    }

    private static Value emit(Code code, Pattern pattern, Permute<Fixed> permute) {
        return code.op(
                permute.instruction().insn(),
                permute.instruction().immediate(),
                permute.operandsFor(pattern).stream()
                        .map(needed -> operand(code, pattern, needed))
                        .toArray(Value[]::new));
    }

    /** An operand that does not matter is the first input, which costs no register. */
    private static Value operand(Code code, Pattern pattern, Pattern needed) {
        return needed.hasZeros()
                ? code.zero()
                : pattern.inputs().get(Arrays.stream(needed.used()).findFirst().orElse(0));
    }

    private static List<Permute<Fixed>> catalogue() {
        List<Permute<Fixed>> all = new ArrayList<>();
        addShifts(all, 2, Insn.VPSLLW, Insn.VPSRLW);
        addShifts(all, 4, Insn.VPSLLD, Insn.VPSRLD);
        addShifts(all, 8, Insn.VPSLLQ, Insn.VPSRLQ);
        for (int laneBytes : new int[] {1, 2, 4, 8}) {
            all.add(permute(unpack(laneBytes, false), 0, 2, at -> unpacked(at, laneBytes, false)));
            all.add(permute(unpack(laneBytes, true), 0, 2, at -> unpacked(at, laneBytes, true)));
        }
        all.addAll(WIDENINGS);
        for (int bytes = 1; bytes < BLOCK; bytes++) {
            int by = bytes;
            all.add(permute(Insn.VPALIGNR, by, 2, at -> at % BLOCK + by < BLOCK ? INPUT + at + by : at + by - BLOCK));
        }
        return List.copyOf(all);
    }

    private static void addShifts(List<Permute<Fixed>> all, int laneBytes, Insn left, Insn right) {
        for (int bytes = 1; bytes < laneBytes; bytes++) {
            int by = bytes;
            all.add(permute(left, 8 * by, 1, at -> at % laneBytes < by ? ZERO : at - by));
            all.add(permute(right, 8 * by, 1, at -> at % laneBytes + by < laneBytes ? at + by : ZERO));
        }
    }

    private static Permute<Fixed> widening(Insn insn, int from, int to) {
        return permute(insn, 0, 1, at -> at % to < from ? at / to * from + at % to : ZERO);
    }
}
