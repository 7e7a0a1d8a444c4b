package dev.weft.lowering.cost;

import dev.weft.lowering.ir.LinearTable;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.stream.Runs;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Sets a loop's kernels against C2's code for it, for one run with the profile's trip count. */
public final class LoopCost implements Cost {
    /** C2 splits a counted loop in three, and works out the limits of each. */
    private static final double STOCK_ENTRY_CYCLES = 6;

    /** C2 tests both ends of each access in front of its loop. This is that work over a kernel's for its safe count. */
    private static final double STOCK_CHECKS = 1.5;

    /** Searches vary widely in length, so with a lower mean most of them end within the first step. */
    private static final int SHORTEST_SEARCH = 64;

    /** The model knows least about scalar code in a kernel, and a failed check of it costs the rest of the run. */
    private static final double LEAST_GAIN_OF_A_NEST = 1.15;

    /** A loop that only gathers is over sooner, and C2's unrolled loads are as good as a kernel's. */
    private static final double LEAST_GAIN_WITH_GATHERS = 1.6;

    /** Detours that come in a row run in Graal's scalar code, and no profile tells how they are spread. */
    private static final double LEAST_GAIN_WITH_DETOURS = 1.5;

    private static final int SHORTEST_EXACT_SEARCH = 16;

    /** The step that finds the end of a run, and now and then a wrong guess at how wide a sweep the run fills. */
    private static final double SWEEP_CYCLES = 8;

    /** The highest break-even count. */
    private static final int MOST_TRIPS_LEFT_TO_SCALAR_CODE = 32;

    private final Loop loop;
    private final Body body;
    private final Target target;
    private final ScalarLoop scalar;
    private final double iterationCycles;
    private final List<Lag> lags;

    /** In the loop's iterations, of which the body may do several at a time. */
    private final double trips;

    /** The loop is as it was lifted, and the body as its streams were formed. */
    public LoopCost(Loop loop, Body body, Target target) {
        this.loop = loop;
        this.body = body;
        this.target = target;
        this.scalar = new ScalarLoop(loop);
        this.iterationCycles = scalar.cycles(target.scalarRates());
        this.lags = Lag.in(body);
        this.trips = body.likelyTrips()
                * loop.origin().likelyTrips()
                / Math.max(body.origin().likelyTrips(), 1e-9);
    }

    @Override
    public Plan.Estimate estimate(Entry entry, KernelWriter.Written written) {
        double stock =
                STOCK_ENTRY_CYCLES + STOCK_CHECKS * KernelCost.boundsCycles(entry) + stockCycles(written.cycles());
        double shortest = KernelCost.shortestRun(entry, written, target);
        double running = body.likelyTrips() < written.minTrips() ? stock : written.cycles() + exitCycles(written);
        double turnedAway = chanceOfOverlap();
        double weft = KernelCost.entryCycles(entry)
                + (1 - turnedAway) * running
                + turnedAway * Timings.GRAAL_SLOWDOWN * stock;
        // What a run of text is spared is the loop behind the kernel, and such runs are often near the break-even
        // count.
        double alternative =
                written.kernel().stopsExactly() ? trips * scalar.checkedCycles(target.scalarRates()) : stock;
        int breakEven = entry.safeTrips().isConstant()
                ? 0
                : breakEven(shortest, LinearTable.cycles(entry.roots()), alternative);
        // A kernel is kept for the runs that are long enough, unless its loop alone is slower than Graal's.
        boolean loses = KernelCost.entryCycles(entry) + running - shortest > Timings.GRAAL_SLOWDOWN * stock;
        Optional<String> objection = loses
                ? Optional.of(whySlower(written))
                : shortSearch(written)
                        .or(() -> tooLittleGain(stock, weft))
                        .or(() -> tooLittleForDetours(written, stock, weft))
                        .or(() -> weft > stock ? likelyOverlap() : Optional.empty());
        return new Plan.Estimate(
                runs() * stock,
                runs() * weft,
                runs() * trips * scalar.checkedCycles(target.scalarRates()),
                Math.max(written.minTrips(), breakEven),
                objection);
    }

    /** Where C2 vectorizes too, its vector loop is as good as the kernel's, but a vector's worth runs around it. */
    private double stockCycles(double kernelCycles) {
        SuperWord superWord = new SuperWord(loop, body, scalar.nodes());
        OptionalInt lane = superWord.lane(scalar.size());
        double scalarTrips =
                lane.isEmpty() ? trips : (double) target.vectorSizes().getFirst() / lane.getAsInt();
        if (trips <= scalarTrips) {
            return trips * iterationCycles;
        }
        double vectorCycles = kernelCycles * (1 - scalarTrips / trips) * superWord.slowdown();
        return Math.min(trips * iterationCycles, scalarTrips * iterationCycles + vectorCycles);
    }

    /** How many runs of the expected length its detours cut the loop into. */
    private double runs() {
        double endedByDetour = loop.origin().expectedTrips().orElse(0) * loop.detourShare();
        return 1 / Math.max(1 - endedByDetour, 1e-6);
    }

    /** The step that meets an odd element is wasted. Half of it is done again, by another step or by the scalar loop. */
    private double exitCycles(KernelWriter.Written written) {
        if (!loop.endsOnData() && loop.detourShare() * trips < 0.5) {
            return 0;
        }
        if (written.kernel().stopsExactly()) {
            return SWEEP_CYCLES;
        }
        if (Runs.endsOnACount(loop)) {
            return 0;
        }
        double stepsShare = Math.min(1, written.step() / Math.max(1, body.likelyTrips()));
        return stepsShare * (written.cycles() + trips / 2 * iterationCycles * Timings.GRAAL_SLOWDOWN);
    }

    private int breakEven(double shortestRun, double tableTests, double stock) {
        double perTrip = Math.max(1, stock / Math.max(1, loop.origin().likelyTrips()));
        return (int) Math.min(MOST_TRIPS_LEFT_TO_SCALAR_CODE + tableTests / perTrip, shortestRun / perTrip);
    }

    private double chanceOfOverlap() {
        return lags.stream()
                .filter(each -> variable(each).isPresent())
                .mapToDouble(Lag::chanceOfBeingShort)
                .max()
                .orElse(0);
    }

    private Optional<Node> variable(Lag each) {
        // A version for one count has the general one in its last trip check.
        Entry entry = body.entry();
        boolean isVersion = entry.trips().isConstant()
                && !entry.tripChecks().isEmpty()
                && entry.tripChecks().getLast().is(Op.EQ);
        return each.variable(
                loop.origin(), isVersion ? entry.tripChecks().getLast().arg(0) : entry.trips());
    }

    private String whySlower(KernelWriter.Written written) {
        double stepCycles = written.cycles() * written.step() / Math.max(written.step(), body.likelyTrips());
        return lags.stream()
                .filter(each -> each.stepCycles(written.step()) > stepCycles / 2)
                .findFirst()
                .map(each -> "vector code for it would keep waiting for its own stores to " + array(each))
                .orElse("vector code for it would be slower than scalar code");
    }

    private Optional<String> tooLittleGain(double stock, double weft) {
        double least = body.nest().loops().isEmpty() ? LEAST_GAIN_WITH_GATHERS : LEAST_GAIN_OF_A_NEST;
        if (!body.hasScalarCode() || stock > least * weft) {
            return Optional.empty();
        }
        return body.streams().stream()
                .filter(stream -> stream.isScattered())
                .findFirst()
                .map(stream ->
                        "the elements of %s that it uses lie apart, and fetching them one by one costs what vectors would gain"
                                .formatted(loop.origin().name(stream.memory())))
                .or(() -> Optional.of("vector code around its inner loop would gain too little"));
    }

    private Optional<String> tooLittleForDetours(KernelWriter.Written written, double stock, double weft) {
        return body.entry().hasDetours() && written.kernel().stopsExactly() && stock < LEAST_GAIN_WITH_DETOURS * weft
                ? Optional.of("vector code that stops for its rare path would be slower than scalar code")
                : Optional.empty();
    }

    private Optional<String> shortSearch(KernelWriter.Written written) {
        double mean = loop.origin().likelyTrips();
        return mean < (written.kernel().stopsExactly() ? SHORTEST_EXACT_SEARCH : SHORTEST_SEARCH)
                        && loop.endsOnData()
                        && !body.entry().hasDetours()
                ? Optional.of("it searches only %d elements on average".formatted(Math.round(mean)))
                : Optional.empty();
    }

    private Optional<String> likelyOverlap() {
        return lags.stream()
                .flatMap(each -> variable(each).stream()
                        .map(lag -> "%1$s[i] needs %1$s[i - %2$s], which is likely to be too near for a vector"
                                .formatted(array(each), loop.origin().name(lag))))
                .findFirst();
    }

    private String array(Lag each) {
        return loop.origin().name(each.stream().memory());
    }
}
