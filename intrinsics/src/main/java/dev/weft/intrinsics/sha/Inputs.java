package dev.weft.intrinsics.sha;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what goes into a compression. From a guess at the first state it does a round with nothing added, looks for the
 * sum in the code that includes the outcome, and takes the difference for what the code added. No proof rests on this.
 */
record Inputs(Hash hash, Words words) {
    Optional<Compression> find() {
        try {
            return hash.likelyStarts(words).stream()
                    .flatMap(start -> addends(start).stream().flatMap(addends -> split(start, addends)))
                    .filter(this::isPlausible)
                    .findFirst();
        } catch (Polynomial.TooComplex _) {
            return Optional.empty();
        }
    }

    /** The first includes the state's last word, which no other round needs. */
    private Optional<List<Word>> addends(List<Word> start) {
        Word zero = start.getFirst().constant(0);
        List<Word> state = with(start, zero);
        List<Word> addends = new ArrayList<>();
        for (int round = 0; round < hash.rounds(); round++) {
            Word bare = hash.round(round, state, zero).getFirst();
            Optional<Word> total = words.totalWith(bare);
            if (total.isEmpty()) {
                return Optional.empty();
            }
            Word addend = total.get().minus(bare);
            // The last round's outcome may be computed only with the first state added.
            addends.add(addend.includes(start.getFirst()) ? addend.minus(start.getFirst()) : addend);
            state = hash.round(round, state, addends.getLast());
        }
        return Optional.of(addends);
    }

    /** The block is what the last word of the schedule depends on. */
    private Stream<Compression> split(List<Word> start, List<Word> addends) {
        Set<Word> data = inputsOf(addends.getLast());
        List<Word> block = addends.subList(0, Hash.BLOCK_WORDS).stream()
                .map(addend -> addend.terms().stream()
                        .filter(term -> data.containsAll(inputsOf(term)))
                        .reduce(addend.constant(0), Word::plus))
                .toList();
        return addends.getFirst().minus(block.getFirst()).terms().stream()
                .map(lastWord -> {
                    List<Word> proper = new ArrayList<>(addends);
                    proper.set(0, addends.getFirst().minus(lastWord));
                    return Compression.of(hash, with(start, lastWord), block, proper);
                })
                // Only what is added at the end tells that word from a constant that is read from an array.
                .sorted(Comparator.comparing(found -> !words.isComputed(found.chained(start.size()))));
    }

    /** With any other schedule, the constants would be whatever makes up for it, and scalar code would compute them. */
    private boolean isPlausible(Compression found) {
        return found.constants().stream().allMatch(constant -> constant.terms().size() <= 1)
                && found.inputs().stream().allMatch(input -> words.node(input).isPresent());
    }

    private static Set<Word> inputsOf(Word word) {
        Set<Word> seen = new HashSet<>();
        Deque<Word> work = new ArrayDeque<>(List.of(word));
        while (!work.isEmpty()) {
            Word next = work.pop();
            if (seen.add(next)) {
                work.addAll(next.operands());
            }
        }
        seen.removeIf(each -> !(each.form() instanceof Word.Input));
        return seen;
    }

    private static List<Word> with(List<Word> first, Word last) {
        return Stream.concat(first.stream(), Stream.of(last)).toList();
    }
}
