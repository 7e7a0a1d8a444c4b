package dev.weft.intrinsics.sha;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.ShaStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** SHA-1, whose state is a to e. */
record Sha1() implements Hash {
    @Override
    public int rounds() {
        return 80;
    }

    @Override
    public List<Word> round(int number, List<Word> state, Word addend) {
        Word a = state.get(0);
        Word b = state.get(1);
        Word c = state.get(2);
        Word d = state.get(3);
        Word mixed =
                switch (ShaStep.forSha1Round(number)) {
                    case SHA1_ROUNDS_0 -> Hash.choose(b, c, d);
                    case SHA1_ROUNDS_40 -> Hash.majority(b, c, d);
                    default -> b.xor(c).xor(d);
                };
        return List.of(a.rotateRight(27).plus(mixed).plus(state.get(4)).plus(addend), a, b.rotateRight(2), c, d);
    }

    @Override
    public Word expand(List<Word> schedule) {
        IntFunction<Word> back = distance -> schedule.get(schedule.size() - distance);
        return back.apply(3)
                .xor(back.apply(8))
                .xor(back.apply(14))
                .xor(back.apply(16))
                .rotateRight(31);
    }

    @Override
    public List<List<Word>> likelyStarts(Words words) {
        List<List<Word>> starts = new ArrayList<>();
        for (List<Word> bcd : Hash.firstOperands(words, in -> Hash.choose(in.get(0), in.get(1), in.get(2)))) {
            words.totalWith(Hash.choose(bcd.get(0), bcd.get(1), bcd.get(2))).stream()
                    .flatMap(total -> total.terms().stream())
                    .filter(term -> term.operands().size() == 1)
                    .forEach(term -> starts.add(List.of(term.rotateRight(5), bcd.get(0), bcd.get(1), bcd.get(2))));
        }
        return starts;
    }

    @Override
    public void restate(Compression compression, Registers registers) {
        List<Integer> lanes = registers.lanes().sha1();
        List<Integer> eLanes =
                lanes.stream().map(word -> word == 0 ? 4 : Registers.ZERO).toList();
        List<Node> schedule = registers.schedule(compression, ShaStep.SHA1_SCHEDULE, lanes);
        Node firstAbcd = registers.pack(compression.initial(), lanes);
        Node firstE = registers.pack(compression.initial(), eLanes);
        Node abcd = firstAbcd;
        Node e = firstE;
        for (int round = 0; round < rounds(); round += 4) {
            ShaStep step = ShaStep.forSha1Round(round);
            List<Word> constants = compression.constants().subList(round, round + 4);
            Word standard = constants.getFirst().constant(step.constant());
            Node words = schedule.get(round / 4);
            if (!constants.stream().allMatch(standard::equals)) {
                // The step adds the standard constant, so the words make up the difference.
                Node others = ShaStep.ADD_WORDS.apply(words, registers.pack(constants, lanes));
                Word negated = standard.constant(-step.constant());
                words = ShaStep.ADD_WORDS.apply(others, registers.pack(Collections.nCopies(4, negated), lanes));
            }
            Node before = abcd;
            abcd = step.apply(before, e, words);
            e = ShaStep.SHA1_E.apply(before);
        }
        registers.finish(compression, firstAbcd, abcd, lanes);
        registers.finish(compression, firstE, e, eLanes);
    }
}
