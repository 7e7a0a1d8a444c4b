package dev.weft.benchmarks;

import dev.weft.benchmarks.Forks.Measurement;
import java.util.Map;
import java.util.Objects;

/** One benchmark at one size, on each side that has it. */
record Row(String benchmark, int size, Map<Side, Measurement> sides) {
    double nanosPerElement(Side side) {
        return of(side).nanoseconds().getPercentile(50) / size;
    }

    double speedUp(Side side) {
        return nanosPerElement(Side.C2) / nanosPerElement(side);
    }

    /** C2's time, or another side's speed over C2's. */
    String cell(Side side) {
        if (!sides.containsKey(side)) {
            return "";
        }
        if (side == Side.C2) {
            return "%.3f".formatted(nanosPerElement(side));
        }
        double speedUp = speedUp(side);
        return (speedUp < 10 ? "%.2f" : "%.0f").formatted(speedUp) + of(side).mark(side);
    }

    String toCsv(Side side) {
        Measurement measured = of(side);
        return "%s,%d,%s,%.5f,%.3f,%.3f,%s"
                .formatted(
                        benchmark,
                        size,
                        side.title(),
                        nanosPerElement(side),
                        measured.nanoseconds().getStandardDeviation()
                                / measured.nanoseconds().getMean(),
                        speedUp(side),
                        String.join(" ", measured.optimized()));
    }

    private Measurement of(Side side) {
        return Objects.requireNonNull(sides.get(side));
    }
}
