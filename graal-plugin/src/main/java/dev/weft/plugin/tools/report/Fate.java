package dev.weft.plugin.tools.report;

import dev.weft.plugin.agent.report.Decision;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * What became of one method by the end of a run.
 *
 * @param decision the one that stands for the method
 * @param share of the program's time, before Weft took the method
 * @param speedUp as the clock measured it, also where that made Weft hand the method back
 */
record Fate(Decision decision, OptionalDouble share, OptionalDouble speedUp) {
    /** The lines of one compilation are written together. */
    private static final double SECONDS_OF_ONE_COMPILATION = 0.1;

    /** The fate of each method in a report, in the order of their first lines. */
    static Collection<Fate> of(List<Entry> entries) {
        Map<String, Fate> fates = new LinkedHashMap<>();
        Map<String, Integer> lastSeen = new LinkedHashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            Decision next = entries.get(i).decision();
            Integer last = lastSeen.put(next.method(), i);
            boolean isSibling = last != null && areOfOneCompilation(entries, last, i);
            fates.merge(
                    next.method(),
                    new Fate(next, next.share(), next.measuredSpeedUp()),
                    (earlier, later) -> earlier.then(later, isSibling));
        }
        return fates.values();
    }

    private static boolean areOfOneCompilation(List<Entry> entries, int earlier, int later) {
        OptionalDouble from = entries.get(earlier).time();
        OptionalDouble to = entries.get(later).time();
        return (from.isPresent() && to.isPresent())
                ? Math.abs(to.getAsDouble() - from.getAsDouble()) < SECONDS_OF_ONE_COMPILATION
                : later == earlier + 1;
    }

    /** A later line wins, except that a method is taken if any loop of its last compilation is. */
    private Fate then(Fate later, boolean isSibling) {
        OptionalDouble known = later.share.isPresent() && (share.isEmpty() || !isTaken()) ? later.share : share;
        if (later.speedUp.isPresent()) {
            return new Fate(later.decision, known, later.speedUp);
        }
        boolean staysTaken = isTaken() && (later.isTaken() || isSibling || later.isWaiting());
        return staysTaken ? new Fate(decision, known, speedUp) : new Fate(later.decision, known, later.speedUp);
    }

    String method() {
        return decision.method();
    }

    boolean isTaken() {
        return decision.verdict() instanceof Decision.Optimized || decision.verdict() instanceof Decision.Measured;
    }

    private boolean isWaiting() {
        return decision.verdict() instanceof Decision.Waiting;
    }

    /** The part of the program's time that Weft saves here. Only what the clock has measured counts. */
    double saving() {
        return isTaken() ? share.orElse(0) * (1 - 1 / Math.max(1, speedUp.orElse(1))) : 0;
    }
}
