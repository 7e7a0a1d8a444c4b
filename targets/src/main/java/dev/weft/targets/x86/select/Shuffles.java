package dev.weft.targets.x86.select;

import static dev.weft.targets.shuffle.Pattern.ANY;
import static dev.weft.targets.shuffle.Pattern.BLOCK;
import static dev.weft.targets.shuffle.Pattern.INPUT;
import static dev.weft.targets.shuffle.Pattern.ZERO;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Any shuffle of registers, from the cheapest kind of instruction that can do it. */
final class Shuffles {
    private static final int CLEAR_BYTE = 0x80;

    private final Code code;

    Shuffles(Code code) {
        this.code = code;
    }

    Value shuffle(List<Source> sources) {
        return shuffle(Pattern.of(sources));
    }

    private Value shuffle(Pattern pattern) {
        List<Value> inputs = pattern.inputs();
        if (inputs.size() == 1 && pattern.isInPlace() && !pattern.hasZeros()) {
            return inputs.getFirst();
        }
        if (inputs.stream().allMatch(input -> code.constantOf(input).isPresent())) {
            return fold(pattern);
        }
        if (inputs.size() == 1 && pattern.isInPlace()) {
            return code.op(Insn.VPAND, keepMask(pattern), inputs.getFirst());
        }
        if (inputs.size() == 2 && pattern.isInPlace() && !pattern.hasZeros()) {
            return blend(pattern);
        }
        Optional<Value> fixed = inputs.size() <= 2 ? FixedShuffles.find(code, pattern) : Optional.empty();
        if (fixed.isPresent()) {
            return fixed.get();
        }
        if (inputs.size() == 1 && pattern.staysInBlocks()) {
            Value control = code.constant(Type.I8, at -> pattern.pick(at) < 0 ? CLEAR_BYTE : pattern.index(at) % BLOCK);
            return code.op(Insn.VPSHUFB, inputs.getFirst(), control);
        }
        if (code.evex()) {
            if (inputs.size() <= 2) {
                return permute(pattern);
            }
            return halveInputs(pattern).or(() -> unpacked(pattern)).orElseGet(() -> mergeLastInputs(pattern));
        }
        return blendFirst(pattern)
                .or(() -> pattern.staysInBlocks() ? unpack(pattern) : Optional.of(acrossHalves(pattern)))
                .orElseGet(() -> orOfParts(pattern));
    }

    private Value fold(Pattern pattern) {
        var constants = pattern.inputs().stream()
                .map(input -> code.constantOf(input).orElseThrow())
                .toList();
        return code.constant(
                Type.I8,
                at -> pattern.pick(at) < 0
                        ? 0
                        : constants.get(pattern.input(at)).lane(Type.I8, pattern.index(at)));
    }

    private Value keepMask(Pattern pattern) {
        return code.constant(Type.I8, at -> pattern.pick(at) == ZERO ? 0 : -1);
    }

    private Value blend(Pattern pattern) {
        Value first = pattern.inputs().get(0);
        Value second = pattern.inputs().get(1);
        int[] lanes = pattern.byLanes(Integer.BYTES);
        if (lanes != null && code.size() <= 32) {
            int selector = IntStream.range(0, lanes.length)
                    .map(i -> lanes[i] >= INPUT ? 1 << i : 0)
                    .sum();
            return code.op(Insn.VPBLENDD, selector, first, second);
        }
        return code.evex()
                ? code.masked(
                        Insn.VPBLENDMB,
                        Masking.PLAIN,
                        first,
                        second,
                        code.maskOf(code.size(), at -> pattern.input(at) == 1))
                : code.op(Insn.VPBLENDVB, first, second, code.constant(Type.I8, at -> pattern.input(at) == 1 ? -1 : 0));
    }

    // AVX-512: any bytes of one or two registers take one instruction.

    private Value permute(Pattern pattern) {
        List<Value> inputs = pattern.inputs();
        int[] whole = code.size() > BLOCK ? pattern.byLanes(Integer.BYTES) : null;
        Type lane = whole == null ? Type.I8 : Type.I32;
        int[] picks = whole == null
                ? IntStream.range(0, code.size()).map(pattern::pick).toArray()
                : whole;
        Value control = code.constant(
                lane, i -> picks[i] < 0 ? 0 : (picks[i] / INPUT * code.size() + picks[i] % INPUT) / lane.bytes());
        List<Value> operands = new ArrayList<>(
                inputs.size() == 1 ? List.of(control, inputs.get(0)) : List.of(inputs.get(0), control, inputs.get(1)));
        if (pattern.hasZeros()) {
            operands.add(code.maskOf(picks.length, i -> picks[i] != ZERO));
        }
        Insn insn = inputs.size() == 1
                ? (whole == null ? Insn.VPERMB : Insn.VPERMD)
                : (whole == null ? Insn.VPERMT2B : Insn.VPERMT2D);
        return code.masked(insn, pattern.hasZeros() ? Masking.ZERO : Masking.NONE, operands.toArray(Value[]::new));
    }

    private Optional<Value> unpacked(Pattern pattern) {
        return pattern.inputs().size() > 3 && pattern.staysInBlocks() ? unpack(pattern) : Optional.empty();
    }

    /**
     * A stage of a transposition. If some bit is the same in the index of every byte that is wanted, two inputs fit in one
     * register, where that bit tells them apart. All results that agree on the bit share those registers.
     */
    private Optional<Value> halveInputs(Pattern pattern) {
        List<Value> inputs = pattern.inputs();
        if (inputs.size() % 4 != 0 || pattern.staysInBlocks()) {
            return Optional.empty();
        }
        for (int each = code.size() / 2; each >= Integer.BYTES; each /= 2) {
            int bit = each;
            for (int side : new int[] {0, bit}) {
                if (pattern.all(at -> (pattern.index(at) & bit) == side)) {
                    List<Value> pairs = IntStream.range(0, inputs.size() / 2)
                            .mapToObj(pair -> shuffle(sources(at -> new Source.Register(
                                    inputs.get(2 * pair + Integer.signum(at & bit)), (at & ~bit) | side))))
                            .toList();
                    return Optional.of(shuffle(sources(at -> pattern.pick(at) < 0
                            ? pattern.source(at)
                            : new Source.Register(
                                    pairs.get(pattern.input(at) / 2),
                                    (pattern.index(at) & ~bit) | (pattern.input(at) % 2 * bit)))));
                }
            }
        }
        return Optional.empty();
    }

    /** An odd input is permuted into the result of the others. An even number are taken two at a time, and blended. */
    private Value mergeLastInputs(Pattern pattern) {
        int count = pattern.inputs().size();
        int split = count % 2 == 0 ? count - 2 : count - 1;
        Value before = shuffle(pattern.keep(at -> pattern.input(at) < split, Source.ANY));
        Pattern last = pattern.keep(at -> pattern.input(at) >= split, Source.ANY);
        if (last.inputs().size() == 1 && !last.isInPlace()) {
            Value control = code.constant(Type.I8, at -> Math.max(0, last.pick(at)));
            Value mask = code.maskOf(code.size(), at -> last.pick(at) >= 0);
            return code.masked(
                    Insn.VPERMB, Masking.MERGE, before, control, last.inputs().getFirst(), mask);
        }
        Value after = shuffle(last);
        return shuffle(sources(at ->
                pattern.pick(at) == ANY ? Source.ANY : new Source.Register(last.pick(at) >= 0 ? after : before, at)));
    }

    // AVX2: only whole 32-bit lanes can leave their half of a register.

    /** If no two inputs are wanted at one index, they can be blended into one and shuffled together. */
    private Optional<Value> blendFirst(Pattern pattern) {
        if (pattern.inputs().size() < 2 || (pattern.isInPlace() && !pattern.hasZeros())) {
            return pattern.inputs().size() > 2 ? Optional.of(blendInTurn(pattern)) : Optional.empty();
        }
        List<Source> merged = new ArrayList<>(Collections.nCopies(code.size(), Source.ANY));
        boolean apart = pattern.all(at -> {
            Source earlier = merged.set(pattern.index(at), pattern.source(at));
            return earlier instanceof Source.Any || earlier.equals(pattern.source(at));
        });
        if (!apart) {
            return Optional.empty();
        }
        Value blended = shuffle(merged);
        return Optional.of(shuffle(sources(
                at -> pattern.pick(at) < 0 ? pattern.source(at) : new Source.Register(blended, pattern.index(at)))));
    }

    private Value blendInTurn(Pattern pattern) {
        int last = pattern.inputs().size() - 1;
        Value before = shuffle(pattern.keep(at -> pattern.input(at) < last, Source.ANY));
        return shuffle(sources(at -> pattern.input(at) == last || pattern.pick(at) == ANY
                ? pattern.source(at)
                : new Source.Register(before, at)));
    }

    /** A result whose lanes alternate between two sets of inputs is an unpack of two simpler shuffles. */
    private Optional<Value> unpack(Pattern pattern) {
        for (int laneBytes = Long.BYTES; laneBytes >= 1; laneBytes /= 2) {
            if (alternates(pattern, laneBytes)) {
                boolean high = !isAtHome(unpackOperand(pattern, 0, laneBytes, false));
                return Optional.of(code.op(
                        FixedShuffles.unpack(laneBytes, high),
                        shuffle(unpackOperand(pattern, 0, laneBytes, high)),
                        shuffle(unpackOperand(pattern, 1, laneBytes, high))));
            }
        }
        return Optional.empty();
    }

    private static boolean alternates(Pattern pattern, int laneBytes) {
        long[] inputsOfLanes = new long[2];
        for (int at = 0; at < pattern.size(); at++) {
            inputsOfLanes[at / laneBytes % 2] |= pattern.pick(at) < 0 ? 0 : 1L << pattern.input(at);
        }
        return inputsOfLanes[0] != 0 && inputsOfLanes[1] != 0 && (inputsOfLanes[0] & inputsOfLanes[1]) == 0;
    }

    private Pattern unpackOperand(Pattern pattern, int operand, int laneBytes, boolean high) {
        Source[] sources = new Source[code.size()];
        Arrays.fill(sources, Source.ANY);
        for (int at = 0; at < code.size(); at++) {
            int pick = FixedShuffles.unpacked(at, laneBytes, high);
            if (pick / INPUT == operand) {
                sources[pick % INPUT] = pattern.source(at);
            }
        }
        return Pattern.of(List.of(sources));
    }

    /** Whether half a block of bytes lies where an unpack of its inputs, shared with the other half, would put it. */
    private static boolean isAtHome(Pattern half) {
        int quarter = half.inputs().size() == 1 ? BLOCK / 2 : BLOCK / 4;
        return half.all(at -> half.index(at) / quarter % 2 == 0);
    }

    private Value acrossHalves(Pattern pattern) {
        int[] lanes = pattern.byLanes(Integer.BYTES);
        int low = sourceHalf(pattern, 0);
        int high = sourceHalf(pattern, 1);
        if (lanes != null && pattern.inputs().size() == 1 && !pattern.hasZeros()) {
            Value control = code.constant(Type.I32, i -> Math.max(0, lanes[i]) / Integer.BYTES);
            return code.op(Insn.VPERMD, control, pattern.inputs().getFirst());
        }
        if (low >= 0 && high >= 0) {
            // Doing each half's shuffle in both blocks lets the register that wants the other blocks share it.
            Value first = shuffle(inBothBlocks(pattern, 0));
            return pattern.all(at -> at < BLOCK) && !pattern.hasZeros()
                    ? code.op(Insn.VEXTRACTI128, low, first)
                    : code.op(Insn.VPERM2I128, low | (2 + high) << 4, first, shuffle(inBothBlocks(pattern, 1)));
        }
        Pattern crossing =
                pattern.keep(at -> pattern.pick(at) >= 0 && pattern.index(at) / BLOCK != at / BLOCK, Source.ANY);
        if (crossing.inputs().size() == 1) {
            Value swapped = swapHalves(crossing.inputs().getFirst());
            return shuffle(sources(at -> crossing.pick(at) < 0
                    ? pattern.source(at)
                    : new Source.Register(swapped, pattern.index(at) ^ BLOCK)));
        }
        Value swapped = swapHalves(shuffle(sources(at -> crossing.source(at ^ BLOCK))));
        return shuffle(sources(at -> crossing.pick(at) < 0 ? pattern.source(at) : new Source.Register(swapped, at)));
    }

    private Value swapHalves(Value value) {
        return code.op(Insn.VPERMQ, 0b01_00_11_10, value);
    }

    /** The half of the inputs that a half of the result draws on, or -1 if it needs both. */
    private static int sourceHalf(Pattern pattern, int half) {
        return IntStream.of(0, 1)
                .filter(from -> pattern.all(at -> at / BLOCK != half || pattern.index(at) / BLOCK == from))
                .findFirst()
                .orElse(-1);
    }

    private Pattern inBothBlocks(Pattern pattern, int half) {
        return Pattern.of(sources(
                at -> pattern.source(half * BLOCK + at % BLOCK) instanceof Source.Register(Value value, int index)
                        ? new Source.Register(value, at / BLOCK * BLOCK + index % BLOCK)
                        : pattern.source(half * BLOCK + at % BLOCK)));
    }

    private Value orOfParts(Pattern pattern) {
        int split = pattern.inputs().size() / 2;
        return code.op(
                Insn.VPOR,
                shuffle(pattern.keep(at -> pattern.input(at) < split, Source.ZERO)),
                shuffle(pattern.keep(at -> pattern.input(at) >= split, Source.ZERO)));
    }

    private List<Source> sources(IntFunction<Source> source) {
        return IntStream.range(0, code.size()).mapToObj(source).toList();
    }
}
