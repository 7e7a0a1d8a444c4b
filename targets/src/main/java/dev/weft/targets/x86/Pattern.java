package dev.weft.targets.x86;

import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A shuffle of registers. For each byte of the result, its pick is ANY, ZERO, or {@code input * INPUT + byte}. */
final class Pattern {
    static final int ANY = -1;
    static final int ZERO = -2;
    static final int INPUT = 64;
    static final int BLOCK = 16;

    private final List<Value> inputs = new ArrayList<>();
    private final int[] picks;

    /** None of the sources may be memory. */
    Pattern(List<Source> sources) {
        picks = new int[sources.size()];
        for (int i = 0; i < picks.length; i++) {
            picks[i] = switch (sources.get(i)) {
                case Source.Any _ -> ANY;
                case Source.Zero _ -> ZERO;
                case Source.Register(Value value, int index) -> number(value) * INPUT + index;
                case Source.Memory memory -> throw new IllegalArgumentException(memory + " is not loaded yet");
            };
        }
    }

    private int number(Value value) {
        if (!inputs.contains(value)) {
            inputs.add(value);
        }
        return inputs.indexOf(value);
    }

    List<Value> inputs() {
        return inputs;
    }

    int size() {
        return picks.length;
    }

    int pick(int at) {
        return picks[at];
    }

    /** Which input a byte comes from, or ANY or ZERO. */
    int input(int at) {
        return picks[at] < 0 ? picks[at] : picks[at] / INPUT;
    }

    int index(int at) {
        return picks[at] % INPUT;
    }

    Source source(int at) {
        return picks[at] == ANY
                ? Source.ANY
                : picks[at] == ZERO ? Source.ZERO : new Source.Register(inputs.get(input(at)), index(at));
    }

    boolean hasZeros() {
        return Arrays.stream(picks).anyMatch(pick -> pick == ZERO);
    }

    /** Whether every byte that comes from an input passes a test on its position. */
    boolean all(IntPredicate test) {
        for (int at = 0; at < picks.length; at++) {
            if (picks[at] >= 0 && !test.test(at)) {
                return false;
            }
        }
        return true;
    }

    boolean isInPlace() {
        return all(at -> index(at) == at);
    }

    boolean staysInBlocks() {
        return all(at -> index(at) / BLOCK == at / BLOCK);
    }

    /** This pattern with some bytes kept, and the rest set to ANY or ZERO. */
    Pattern keep(IntPredicate position, Source others) {
        return new Pattern(IntStream.range(0, size())
                .mapToObj(at -> position.test(at) || picks[at] == ANY ? source(at) : others)
                .toList());
    }

    /** The picks by whole lanes of so many bytes, if lanes stay whole. A pick is that of the lane's first byte. */
    int @Nullable [] byLanes(int bytes) {
        int[] lanes = new int[picks.length / bytes];
        Arrays.fill(lanes, ANY);
        for (int at = 0; at < picks.length; at++) {
            if (picks[at] == ANY) {
                continue;
            }
            int start = picks[at] == ZERO ? ZERO : picks[at] - at % bytes;
            if ((picks[at] != ZERO && picks[at] % bytes != at % bytes)
                    || (lanes[at / bytes] != ANY && lanes[at / bytes] != start)) {
                return null;
            }
            lanes[at / bytes] = start;
        }
        return lanes;
    }

    /**
     * Fits an instruction that has one or two operands and a fixed effect, given as picks.
     *
     * @return the input for each operand, which may be ZERO for a register of zeros, or ANY; or null
     */
    int @Nullable [] fit(IntUnaryOperator effect) {
        int[] operands = {ANY, ANY};
        for (int at = 0; at < picks.length; at++) {
            if (picks[at] == ANY) {
                continue;
            }
            int given = effect.applyAsInt(at);
            if (given < 0) {
                if (given != picks[at]) {
                    return null;
                }
            } else if ((picks[at] != ZERO && index(at) != given % INPUT)
                    || (operands[given / INPUT] != ANY && operands[given / INPUT] != input(at))) {
                return null;
            } else {
                operands[given / INPUT] = input(at);
            }
        }
        return operands;
    }
}
