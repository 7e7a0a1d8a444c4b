package dev.weft.intrinsics.sha;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.target.ShaLanes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** SHA-256, whose state is a to h. SHA-224 differs only outside the compression function. */
record Sha256() implements Hash {
    private static final List<Integer> IN_ORDER = List.of(0, 1, 2, 3);

    @Override
    public int rounds() {
        return 64;
    }

    @Override
    public List<Word> round(int number, List<Word> state, Word addend) {
        Word a = state.get(0);
        Word e = state.get(4);
        Word common = state.get(7)
                .plus(rotations(e, 6, 11).xor(e.rotateRight(25)))
                .plus(Hash.choose(e, state.get(5), state.get(6)))
                .plus(addend);
        Word nextA = common.plus(rotations(a, 2, 13).xor(a.rotateRight(22)))
                .plus(Hash.majority(a, state.get(1), state.get(2)));
        return List.of(nextA, a, state.get(1), state.get(2), state.get(3).plus(common), e, state.get(5), state.get(6));
    }

    @Override
    public Word expand(List<Word> schedule) {
        IntFunction<Word> back = distance -> schedule.get(schedule.size() - distance);
        return rotations(back.apply(2), 17, 19)
                .xor(back.apply(2).shift(10))
                .plus(back.apply(7))
                .plus(rotations(back.apply(15), 7, 18).xor(back.apply(15).shift(3)))
                .plus(back.apply(16));
    }

    private static Word rotations(Word word, int first, int second) {
        return word.rotateRight(first).xor(word.rotateRight(second));
    }

    @Override
    public List<List<Word>> likelyStarts(Words words) {
        List<List<Word>> starts = new ArrayList<>();
        List<List<Word>> orders = Hash.firstOperands(words, in -> Hash.majority(in.get(0), in.get(1), in.get(2)));
        for (List<Word> efg : Hash.firstOperands(words, in -> Hash.choose(in.get(0), in.get(1), in.get(2)))) {
            List<Word> terms = words.totalWith(Hash.choose(efg.get(0), efg.get(1), efg.get(2)))
                    .map(Word::terms)
                    .orElse(List.of());
            for (List<Word> abc : orders) {
                terms.forEach(d -> starts.add(
                        Stream.of(abc, List.of(d), efg).flatMap(List::stream).toList()));
            }
        }
        return starts;
    }

    @Override
    public void restate(Compression compression, Registers registers) {
        ShaLanes lanes = registers.lanes();
        List<Node> schedule = registers.schedule(compression, ShaStep.SHA256_SCHEDULE, IN_ORDER);
        Node firstUpper = registers.pack(compression.initial(), lanes.upper());
        Node firstLower = registers.pack(compression.initial(), lanes.lower());
        Node upper = firstUpper;
        Node lower = firstLower;
        for (int round = 0; round < rounds(); round += 4) {
            Node constants = registers.pack(compression.constants().subList(round, round + 4), IN_ORDER);
            Node addends = ShaStep.ADD_WORDS.apply(schedule.get(round / 4), constants);
            Node nextLower = ShaStep.SHA256_LOWER.apply(upper, lower, addends);
            upper = ShaStep.SHA256_UPPER.apply(upper, lower, addends);
            lower = nextLower;
        }
        registers.finish(compression, firstUpper, upper, lanes.upper());
        registers.finish(compression, firstLower, lower, lanes.lower());
    }
}
