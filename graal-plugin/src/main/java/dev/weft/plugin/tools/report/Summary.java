package dev.weft.plugin.tools.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Escape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** One screen about some runs: their hottest methods, and what the whole program gains. Each run counts alike. */
public final class Summary {
    private static final String ROW = "%6s  %9s  %s";

    /** A method over all runs. */
    private record Row(Fate fate, OptionalDouble share) {
        static final Comparator<Row> HOTTEST_FIRST = Comparator.comparingDouble((Row row) -> row.share.orElse(-1))
                .thenComparingDouble(row ->
                        row.fate.decision().verdict() instanceof Decision.Optimized optimized ? optimized.speedUp() : 0)
                .reversed();
    }

    private final List<Collection<Fate>> runs;
    private final List<Collection<Fate>> runsWithShares;

    public Summary(List<ReportFile> files) {
        runs = files.stream().map(file -> Fate.of(file.entries())).toList();
        runsWithShares = runs.stream()
                .filter(run -> run.stream().anyMatch(fate -> fate.share().isPresent()))
                .toList();
    }

    public List<String> lines(int mostMethods) {
        List<Row> rows = runs.stream()
                .flatMap(Collection::stream)
                .collect(groupingBy(Fate::method, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(this::row)
                .sorted(Row.HOTTEST_FIRST)
                .toList();
        if (rows.isEmpty()) {
            return List.of("The report is empty. Weft writes nothing until a loop over arrays is hot.");
        }
        List<String> lines = new ArrayList<>(List.of(ROW.formatted("share", "speed-up", "method")));
        for (Row row : rows.subList(0, Math.min(mostMethods, rows.size()))) {
            lines.add(ROW.formatted(percent(row.share), speedUp(row.fate), row.fate.method()));
            lines.add(ROW.formatted("", "", "  " + outcome(row.fate)));
        }
        if (rows.size() > mostMethods) {
            lines.add(ROW.formatted("", "", "and " + (rows.size() - mostMethods) + " more, which --all lists"));
        }
        lines.add("");
        lines.addAll(conclusion(rows));
        return lines.stream().map(Escape::printable).toList();
    }

    /** The outcome is that of the run in which the method mattered most. */
    private Row row(List<Fate> fates) {
        Fate foremost = fates.stream()
                .max(Comparator.comparingDouble((Fate fate) -> fate.share().orElse(-1))
                        .thenComparing(Fate::isTaken))
                .orElseThrow();
        double total =
                fates.stream().mapToDouble(fate -> fate.share().orElse(0)).sum();
        return new Row(
                foremost,
                foremost.share().isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(total / runsWithShares.size()));
    }

    private List<String> conclusion(List<Row> rows) {
        List<Fate> taken = rows.stream().map(Row::fate).filter(Fate::isTaken).toList();
        long unmeasured =
                taken.stream().filter(fate -> fate.speedUp().isEmpty()).count();
        List<String> lines = new ArrayList<>(List.of("Weft took " + taken.size() + " of " + rows.size() + " methods."));
        if (unmeasured > 0) {
            lines.add("A speed-up with ~ is the cost model's estimate, which the clock has not confirmed.");
        }
        if (taken.isEmpty()) {
            lines.add("The whole program gains nothing.");
        } else if (runsWithShares.isEmpty()) {
            lines.add("No shares of time were recorded, so the gain of the whole program is unknown.");
        } else if (unmeasured == taken.size()) {
            lines.add("No speed-up was measured, so the gain of the whole program is unknown.");
        } else {
            double timeLeft = runsWithShares.stream()
                    .mapToDouble(Summary::timeLeft)
                    .average()
                    .orElseThrow();
            lines.add("By the shares and the measured speed-ups, the whole program runs about " + times(1 / timeLeft)
                    + " as fast, once compiled.");
        }
        return lines;
    }

    /**
     * Amdahl's law. A share may have been sampled after other methods got faster, so that the savings compound, or in
     * a phase of its own, so that the shares add up to more than the whole. This takes the reading that gains less.
     */
    private static double timeLeft(Collection<Fate> run) {
        double compounded = run.stream().mapToDouble(fate -> 1 - fate.saving()).reduce(1, (a, b) -> a * b);
        double shares = run.stream().mapToDouble(fate -> fate.share().orElse(0)).sum();
        double savings = run.stream().mapToDouble(Fate::saving).sum();
        return Math.max(compounded, 1 - savings / Math.max(1, shares));
    }

    private static String outcome(Fate fate) {
        Decision decision = fate.decision();
        return fate.isTaken() ? "optimized" : decision.outcome() + ": " + decision.detail();
    }

    private static String speedUp(Fate fate) {
        if (fate.speedUp().isPresent()) {
            return times(fate.speedUp().getAsDouble());
        }
        return fate.decision().verdict() instanceof Decision.Optimized optimized
                ? "~" + times(optimized.speedUp())
                : "";
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, ratio < 2 ? "%.2fx" : "%.1fx", ratio);
    }

    private static String percent(OptionalDouble share) {
        return share.isEmpty() ? "?" : String.format(Locale.ROOT, "%.1f%%", 100 * share.getAsDouble());
    }
}
