package dev.weft.tests.generated;

import dev.weft.tests.generated.Choices.Pruning;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Makes a failing program smaller, one pruning at a time, for as long as it still fails. */
public final class Shrinker {
    private Shrinker() {}

    public static Program shrink(Program failing, Predicate<Program> fails) {
        Set<String> tried = new HashSet<>();
        Program best = failing;
        int sizeBefore;
        do {
            sizeBefore = best.source().length();
            // A success removes later prunings only, so the search goes on from the same place.
            for (int next = 0; next < best.prunings().size(); ) {
                Pruning pruning = best.prunings().get(next);
                Program candidate = best.pruned(pruning);
                if (candidate.source().length() < best.source().length()
                        && tried.add(candidate.source())
                        && fails.test(candidate)) {
                    best = candidate;
                } else {
                    next++;
                }
            }
        } while (best.source().length() < sizeBefore);
        return best;
    }
}
