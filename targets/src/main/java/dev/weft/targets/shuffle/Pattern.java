package dev.weft.targets.shuffle;

import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A shuffle of registers. For each byte of the result, its pick is ANY, ZERO, or {@code input * INPUT + byte}. */
public final class Pattern {
    public static final int ANY = -1;
    public static final int ZERO = -2;

    /** The size of the widest register. */
    public static final int INPUT = 64;

    /** The bytes within which every target can shuffle cheaply. */
    public static final int BLOCK = 16;

    private final List<Value> inputs;
    private final int[] picks;

    private Pattern(List<Value> inputs, int size, IntUnaryOperator pick) {
        this.inputs = inputs;
        this.picks = new int[size];
        Arrays.setAll(picks, pick);
    }

    /** With the inputs numbered as they appear. None of the sources may be memory. */
    public static Pattern of(List<Source> sources) {
        return of(sources, registers(sources));
    }

    public static Pattern of(List<Source> sources, List<Value> inputs) {
        return new Pattern(inputs, sources.size(), at -> switch (sources.get(at)) {
            case Source.Any _ -> ANY;
            case Source.Zero _ -> ZERO;
            case Source.Register(Value value, int index) -> inputs.indexOf(value) * INPUT + index;
            case Source.Memory memory -> throw new IllegalArgumentException(memory + " is not loaded yet");
        });
    }

    /** One that knows its inputs only by number. */
    public static Pattern of(int size, IntUnaryOperator pick) {
        return new Pattern(List.of(), size, pick);
    }

    /** The registers among some sources, each once. */
    public static List<Value> registers(List<Source> sources) {
        List<Value> found = new ArrayList<>();
        for (Source source : sources) {
            if (source instanceof Source.Register(Value value, int _) && !found.contains(value)) {
                found.add(value);
            }
        }
        return found;
    }

    public List<Value> inputs() {
        return inputs;
    }

    /** The numbers of the inputs that it draws on, in order. */
    public int[] used() {
        BitSet used = new BitSet();
        for (int pick : picks) {
            if (pick >= 0) {
                used.set(pick / INPUT);
            }
        }
        return used.stream().toArray();
    }

    public int size() {
        return picks.length;
    }

    public int pick(int at) {
        return picks[at];
    }

    /** Which input a byte comes from, or ANY or ZERO. */
    public int input(int at) {
        return picks[at] < 0 ? picks[at] : picks[at] / INPUT;
    }

    public int index(int at) {
        return picks[at] % INPUT;
    }

    public Source source(int at) {
        return picks[at] == ANY
                ? Source.ANY
                : picks[at] == ZERO ? Source.ZERO : new Source.Register(inputs.get(input(at)), index(at));
    }

    public boolean hasZeros() {
        for (int pick : picks) {
            if (pick == ZERO) {
                return true;
            }
        }
        return false;
    }

    /** Whether an input as it is, or a register of zeros, will do. */
    public boolean isFree() {
        int only = ANY;
        for (int at = 0; at < picks.length; at++) {
            if (picks[at] != ANY) {
                if ((only != ANY && only != input(at)) || (picks[at] != ZERO && index(at) != at)) {
                    return false;
                }
                only = input(at);
            }
        }
        return true;
    }

    /** Whether every byte that comes from an input passes a test on its position. */
    public boolean all(IntPredicate test) {
        for (int at = 0; at < picks.length; at++) {
            if (picks[at] >= 0 && !test.test(at)) {
                return false;
            }
        }
        return true;
    }

    public boolean isInPlace() {
        return all(at -> index(at) == at);
    }

    public boolean staysInBlocks() {
        return all(at -> index(at) / BLOCK == at / BLOCK);
    }

    /** This pattern with some bytes kept, and the rest set to ANY or ZERO. */
    public Pattern keep(IntPredicate position, Source others) {
        return of(IntStream.range(0, size())
                .mapToObj(at -> position.test(at) || picks[at] == ANY ? source(at) : others)
                .toList());
    }

    /** The picks by whole lanes of so many bytes, if lanes stay whole. A pick is that of the lane's first byte. */
    public int @Nullable [] byLanes(int bytes) {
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

    @Override
    public boolean equals(Object other) {
        return other instanceof Pattern that && Arrays.equals(picks, that.picks) && inputs.equals(that.inputs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(picks);
    }
}
