package dev.weft.targets.shuffle;

import static dev.weft.targets.shuffle.Pattern.ANY;
import static dev.weft.targets.shuffle.Pattern.INPUT;
import static dev.weft.targets.shuffle.Pattern.ZERO;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * An instruction of one or two operands that only moves bytes.
 *
 * @param instruction whatever its target needs to emit it
 * @param effect for each byte of its result, the {@linkplain Pattern pick} among its operands; ANY if that is garbage
 */
public record Permute<I>(I instruction, int operands, IntUnaryOperator effect) {

    /** Whether it gives a pattern straight from inputs and zeros. The search asks this most, so it allocates nothing. */
    public boolean gives(Pattern wanted) {
        int first = ANY;
        int second = ANY;
        for (int at = 0; at < wanted.size(); at++) {
            int pick = wanted.pick(at);
            int from = pick == ANY ? ANY : effect.applyAsInt(at);
            if (from < 0) {
                if (from != pick) {
                    return false;
                }
                continue;
            }
            int known = from < INPUT ? first : second;
            if ((pick != ZERO && wanted.index(at) != from % INPUT) || (known != ANY && known != wanted.input(at))) {
                return false;
            }
            if (from < INPUT) {
                first = wanted.input(at);
            } else {
                second = wanted.input(at);
            }
        }
        return true;
    }

    /** What each operand must hold for this instruction to give a pattern; or nothing, if it cannot. */
    public List<Pattern> operandsFor(Pattern wanted) {
        int[] needed = new int[operands * INPUT];
        Arrays.fill(needed, ANY);
        for (int at = 0; at < wanted.size(); at++) {
            int pick = wanted.pick(at);
            int from = pick == ANY ? ANY : effect.applyAsInt(at);
            if (from < 0 ? from != pick : needed[from] != ANY && needed[from] != pick) {
                return List.of();
            }
            if (from >= 0) {
                needed[from] = pick;
            }
        }
        return IntStream.range(0, operands)
                .mapToObj(operand -> Pattern.of(wanted.size(), at -> needed[operand * INPUT + at]))
                .toList();
    }
}
