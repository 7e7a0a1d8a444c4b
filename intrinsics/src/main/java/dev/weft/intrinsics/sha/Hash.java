package dev.weft.intrinsics.sha;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One of the compression functions of FIPS 180-4: what it means, and how the CPU's steps compute it. */
sealed interface Hash permits Sha1, Sha256 {
    int BLOCK_WORDS = 16;

    int rounds();

    /** The state after a round. Its first word includes the addend, which is the schedule's word plus the constant. */
    List<Word> round(int number, List<Word> state, Word addend);

    /** The word of the schedule that follows these, of which there are at least 16. */
    Word expand(List<Word> schedule);

    /** Guesses at the state before the first round, without its last word. */
    List<List<Word>> likelyStarts(Words words);

    /** The same computation as the proved one, in nodes of four words. */
    void restate(Compression compression, Registers registers);

    static Word choose(Word x, Word y, Word z) {
        return x.and(y.xor(z)).xor(z);
    }

    static Word majority(Word x, Word y, Word z) {
        return x.and(y).xor(x.and(z)).xor(y.and(z));
    }

    /** In every order, the operands of the first function of three words that is added to anything. */
    static List<List<Word>> firstOperands(Words words, Function<List<Word>, Word> function) {
        Set<Word> seen = new HashSet<>();
        for (Word total : words.totals()) {
            for (Word term : total.terms()) {
                List<Word> operands = seen.add(term) ? term.operands() : List.of();
                List<List<Word>> orders = new ArrayList<>();
                for (int i = 0; i < 6 && operands.size() == 3; i++) {
                    List<Word> order = new ArrayList<>(i < 3 ? operands : operands.reversed());
                    Collections.rotate(order, i);
                    if (function.apply(order).equals(term)) {
                        orders.add(order);
                    }
                }
                if (!orders.isEmpty()) {
                    return orders;
                }
            }
        }
        return List.of();
    }
}
