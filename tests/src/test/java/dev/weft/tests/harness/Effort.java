package dev.weft.tests.harness;

import dev.weft.tests.harness.Trial.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** How hard a case is tried. */
public enum Effort {
    /** For emulated JVMs, where a second compilation costs more than all the trials. */
    BRIEF(3, 48),
    /** For generated programs, and code that runs under an emulator. */
    QUICK(6, 96),
    THOROUGH(24, 1000);

    /** More than two strips, so that the vector loop passes safepoints. */
    private static final int LONG = 70_001;

    private final int trialsPerKind;
    private final int wildTrials;

    Effort(int trialsPerKind, int wildTrials) {
        this.trialsPerKind = trialsPerKind;
        this.wildTrials = wildTrials;
    }

    /** Whether the code that Weft compiles after a deoptimization is tried as well. */
    boolean recompiles() {
        return this != BRIEF;
    }

    /** Plain trials at many sizes, and then the other kinds in turn. */
    public List<Trial> trials(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Trial> trials = new ArrayList<>();
        plainSizes(random).forEach(size -> trials.add(new Trial(Kind.PLAIN, size, random.nextInt())));
        for (int round = 0; round < trialsPerKind; round++) {
            for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.WILD))) {
                int size = round % 3 == 2 ? random.nextInt(1, 70) : random.nextInt(70, 600);
                trials.add(new Trial(kind, size, random.nextInt()));
            }
        }
        return trials;
    }

    /** There are many, since a fault may need two or three values to meet. So most are short. */
    List<Trial> wildTrials(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return IntStream.range(0, wildTrials)
                .mapToObj(i -> new Trial(Kind.WILD, random.nextInt(1, i % 4 == 0 ? 200 : 20), random.nextInt()))
                .toList();
    }

    private IntStream plainSizes(SplittableRandom random) {
        return switch (this) {
            case BRIEF, QUICK -> IntStream.concat(IntStream.of(1027, 0, 1, 16, 64, 256), random.ints(10, 2, 140));
            case THOROUGH ->
                IntStream.concat(IntStream.of(4099, 255, 256, 257, 511, 512, 513, LONG), IntStream.range(0, 135));
        };
    }
}
