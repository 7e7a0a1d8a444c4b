package dev.weft.targets.x86;

import static dev.weft.targets.x86.Pattern.ANY;
import static dev.weft.targets.x86.Pattern.BLOCK;
import static dev.weft.targets.x86.Pattern.INPUT;
import static dev.weft.targets.x86.Pattern.ZERO;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The shuffles that are one instruction, with no register spent on a control vector. */
final class FixedShuffles {
    /** An instruction, and for each byte of its result the pick among its operands. */
    record Effect(Insn insn, int immediate, int operands, IntUnaryOperator picks) {}

    static final List<Effect> WIDENINGS = List.of(
            widening(Insn.VPMOVZXBW, 1, 2),
            widening(Insn.VPMOVZXBD, 1, 4),
            widening(Insn.VPMOVZXBQ, 1, 8),
            widening(Insn.VPMOVZXWD, 2, 4),
            widening(Insn.VPMOVZXWQ, 2, 8),
            widening(Insn.VPMOVZXDQ, 4, 8));

    private static final List<Effect> EFFECTS = effects();

    private FixedShuffles() {}

    static Optional<Value> find(Code code, Pattern pattern) {
        for (Effect effect : EFFECTS) {
            int[] operands = effect.operands() < pattern.inputs().size() ? null : pattern.fit(effect.picks());
            if (operands != null) {
                return Optional.of(
                        code.op(effect.insn(), effect.immediate(), values(code, pattern, operands, effect.operands())));
            }
        }
        int[] lanes = pattern.byLanes(Integer.BYTES);
        return lanes == null || pattern.hasZeros() ? Optional.empty() : byImmediate(code, pattern, lanes);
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
        int[] operands = selector < 0
                ? null
                : pattern.fit(at -> at % BLOCK / 8 * INPUT
                        + at / BLOCK * BLOCK
                        + (selector >> (at % BLOCK / 4 * 2) & 3) * 4
                        + at % 4);
        if (operands != null) {
            return Optional.of(
                    pattern.inputs().size() == 1
                            ? code.op(Insn.VPSHUFD, selector, pattern.inputs().getFirst())
                            : code.op(Insn.VSHUFPS, selector, values(code, pattern, operands, 2)));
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
        int[] operands = pattern.fit(
                at -> at % BLOCK / 8 * INPUT + at / BLOCK * BLOCK + (selector >> (at / 8) & 1) * 8 + at % 8);
        return Optional.ofNullable(operands)
                .map(inputs -> code.op(Insn.VSHUFPD, selector, values(code, pattern, inputs, 2)));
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

    private static Value[] values(Code code, Pattern pattern, int[] operands, int count) {
        return Arrays.stream(operands, 0, count)
                .mapToObj(
                        input -> input == ZERO ? code.zero() : pattern.inputs().get(Math.max(0, input)))
                .toArray(Value[]::new);
    }

    private static List<Effect> effects() {
        List<Effect> effects = new ArrayList<>();
        addShifts(effects, 2, Insn.VPSLLW, Insn.VPSRLW);
        addShifts(effects, 4, Insn.VPSLLD, Insn.VPSRLD);
        addShifts(effects, 8, Insn.VPSLLQ, Insn.VPSRLQ);
        for (int laneBytes : new int[] {1, 2, 4, 8}) {
            effects.add(new Effect(unpack(laneBytes, false), 0, 2, at -> unpacked(at, laneBytes, false)));
            effects.add(new Effect(unpack(laneBytes, true), 0, 2, at -> unpacked(at, laneBytes, true)));
        }
        effects.addAll(WIDENINGS);
        for (int bytes = 1; bytes < BLOCK; bytes++) {
            int by = bytes;
            effects.add(new Effect(
                    Insn.VPALIGNR, by, 2, at -> at % BLOCK + by < BLOCK ? INPUT + at + by : at + by - BLOCK));
        }
        return List.copyOf(effects);
    }

    private static void addShifts(List<Effect> effects, int laneBytes, Insn left, Insn right) {
        for (int bytes = 1; bytes < laneBytes; bytes++) {
            int by = bytes;
            effects.add(new Effect(left, 8 * by, 1, at -> at % laneBytes < by ? ZERO : at - by));
            effects.add(new Effect(right, 8 * by, 1, at -> at % laneBytes + by < laneBytes ? at + by : ZERO));
        }
    }

    private static Effect widening(Insn insn, int from, int to) {
        return new Effect(insn, 0, 1, at -> at % to < from ? at / to * from + at % to : ZERO);
    }
}
