package dev.weft.intrinsics.sha;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One run of a compression function. The schedule and the last state follow from the rest by the hash's definition, so
 * a node with the same normal form as one of their words is proved to be that word, however the rest was guessed.
 *
 * @param constants what each round adds besides its word of the schedule; they need not be the standard's
 * @param last the state after the rounds, before the initial one is added to it
 */
record Compression(Hash hash, List<Word> initial, List<Word> schedule, List<Word> constants, List<Word> last) {
    static Compression of(Hash hash, List<Word> initial, List<Word> block, List<Word> addends) {
        List<Word> schedule = new ArrayList<>(block);
        List<Word> constants = new ArrayList<>();
        List<Word> state = initial;
        for (int round = 0; round < hash.rounds(); round++) {
            if (round >= Hash.BLOCK_WORDS) {
                schedule.add(hash.expand(schedule));
            }
            constants.add(addends.get(round).minus(schedule.get(round)));
            state = hash.round(round, state, addends.get(round));
        }
        return new Compression(hash, initial, schedule, constants, state);
    }

    /** The words that go in. */
    List<Word> inputs() {
        return Stream.of(initial, schedule.subList(0, Hash.BLOCK_WORDS), constants)
                .flatMap(List::stream)
                .toList();
    }

    /** A word of the next block's initial state. */
    Word chained(int index) {
        return initial.get(index).plus(last.get(index));
    }
}
