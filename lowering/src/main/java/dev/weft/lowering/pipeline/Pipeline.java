package dev.weft.lowering.pipeline;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.addressing.Forwarding;
import dev.weft.lowering.addressing.Indices;
import dev.weft.lowering.addressing.Inductions;
import dev.weft.lowering.addressing.Lookups;
import dev.weft.lowering.addressing.Periods;
import dev.weft.lowering.addressing.Strides;
import dev.weft.lowering.arithmetic.Division;
import dev.weft.lowering.arithmetic.FixedPoint;
import dev.weft.lowering.arithmetic.Floats;
import dev.weft.lowering.arithmetic.Fusion;
import dev.weft.lowering.arithmetic.Idioms;
import dev.weft.lowering.arithmetic.Pairs;
import dev.weft.lowering.branches.Extremes;
import dev.weft.lowering.branches.Masks;
import dev.weft.lowering.branches.MinMaxPairs;
import dev.weft.lowering.carried.Lags;
import dev.weft.lowering.carried.RememberedKeys;
import dev.weft.lowering.carried.Scans;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.lanes.ByteTracking;
import dev.weft.lowering.lanes.Comparisons;
import dev.weft.lowering.lanes.Fallbacks;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.lanes.Narrowing;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Streams;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.vector.Vectorizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Every pass from a lifted loop to its plans, in order. A pipeline is immutable. */
public final class Pipeline {
    private static final List<Stage> STAGES = List.of(
            onLoop("inductions", Inductions::run),
            new Stage.Split("strides", (loop, _) -> Strides.specialize(loop)),
            new Stage.Split("periods", Periods::unroll),
            onLoop("indices", Indices::run),
            new Stage.Split("lags", Lags::specialize),
            onLoop("forwarding", Forwarding::run),
            onLoop("masks", Masks::run),
            onLoop("extremes", loop -> loop.map(Extremes.rewriter())),
            new Stage.OnLoop("min-max-pairs", MinMaxPairs::run),
            new Stage.OnLoop("lookups", Lookups::run),
            new Stage.OnLoop("keys", RememberedKeys::run),
            new Stage.OnLoop("scans", Scans::run),
            new Stage.Form("streams", Streams::form),
            always("merged-extremes", (body, _) -> body.map(Extremes.rewriter())),
            always("floats", (body, _) -> Floats.run(body)),
            always("fusion", (body, lanes) -> Fusion.run(body, lanes.target())),
            ifCheaper("fixed-point", FixedPoint::run),
            always("bytes", ByteTracking::run),
            always("division", Division::run),
            always("comparisons", Comparisons::run),
            ifCheaper("idioms", Idioms::run),
            ifCheaper("pairs", Pairs::run),
            always("narrowing", Narrowing::run),
            always("fallbacks", Fallbacks::run));

    private static final List<Order> ORDER = List.of(
            new Order("inductions", "strides", "a stride is what multiplies ITERATION"),
            new Order("strides", "indices", "only a constant slope can be widened or divided"),
            new Order("periods", "forwarding", "one copy of the body may read what another stored"),
            new Order("indices", "forwarding", "accesses are related by their linear forms"),
            new Order("masks", "extremes", "a clamp is matched as a chain of single comparisons"),
            new Order("extremes", "lookups", "a clamped index has a small range"),
            new Order("lags", "forwarding", "accesses that a constant lag relates may meet in one iteration"),
            new Order("forwarding", "scans", "an update may be spread over several stores"),
            new Order("keys", "scans", "a remembered key may be a running maximum"),
            new Order("scans", "streams", "a load of what an earlier iteration stored would limit the step"),
            new Order("forwarding", "streams", "a step does all its loads before its stores"),
            new Order("lookups", "streams", "an index from the data fits no stream"),
            new Order("streams", "merged-extremes", "stores in both arms of a branch have become a select"),
            new Order("merged-extremes", "idioms", "saturation is matched as minima and maxima"),
            new Order("fixed-point", "bytes", "a shift by 16 would become a move"),
            new Order("division", "idioms", "halving has become a shift"),
            new Order("idioms", "pairs", "an average is also a sum of two bytes"),
            new Order("bytes", "pairs", "a sum of disjoint bytes needs no arithmetic"),
            new Order("pairs", "narrowing", "idioms are matched on Java's wide arithmetic"),
            new Order("narrowing", "fallbacks", "the target may have an operation in the narrower lane"));

    /** Where an added pass on bodies runs. */
    public enum Slot {
        /** Arithmetic is still as wide as Java's. */
        BEFORE_NARROWING("fixed-point"),
        /** Each node has its final type, so the pass may add only what the target supports. */
        AFTER_NARROWING("fallbacks");

        private final String before;

        Slot(String before) {
            this.before = before;
        }
    }

    private record Order(String first, String second, String reason) {}

    private final List<Stage> stages;
    private final Map<String, KernelWriter> writers;

    private Pipeline(List<Stage> stages, Map<String, KernelWriter> writers) {
        this.stages = List.copyOf(stages);
        this.writers = writers;
        for (Order order : ORDER) {
            if (indexOf(order.first()) > indexOf(order.second())) {
                throw new IllegalStateException(
                        "%s must run before %s: %s".formatted(order.first(), order.second(), order.reason()));
            }
        }
    }

    public static Pipeline standard() {
        return new Pipeline(STAGES, Map.of("vectorize", new Vectorizer()));
    }

    /** Adds a pass that sees the loop as it was lifted. */
    public Pipeline withFirstPass(String name, Pass<Loop> pass) {
        return with(indexOf("inductions"), new Stage.OnLoop(name, pass));
    }

    /**
     * Adds a pass that runs once inductions are sums with ITERATION and stores are forwarded, and before table reads
     * become look-ups. It keeps the carried values in their order.
     */
    public Pipeline withLoopPass(String name, Pass<Loop> pass) {
        return with(indexOf("masks"), new Stage.OnLoop(name, pass));
    }

    /** Adds a pass that is a matter of cost: the body is written with and without it, and the cheaper is kept. */
    public Pipeline withBodyPass(Slot slot, String name, Pass<Body> pass) {
        return with(indexOf(slot.before), ifCheaper(name, (body, lanes) -> pass.run(body, lanes.target())));
    }

    /**
     * Adds a pass, straight after narrowing, that relies on a table check of its own. If it changes a body, that gets a
     * plan in front of the unchanged body's.
     */
    public Pipeline withGuess(String name, Pass<Body> guess) {
        Stage stage = new Stage.OnBody(name, Stage.Use.AS_GUESS, (body, lanes) -> guess.run(body, lanes.target()));
        return with(indexOf("narrowing") + 1, stage);
    }

    /** Adds a writer that gets each body before those that are already there. */
    public Pipeline withWriter(String name, KernelWriter writer) {
        Map<String, KernelWriter> all = new LinkedHashMap<>(Map.of(name, writer));
        all.putAll(writers);
        return new Pipeline(stages, all);
    }

    /** At least one plan. They are tried in order: one whose checks fail, or that runs no iteration, falls through. */
    public Outcome<List<Plan>> plan(Loop loop, Target target) {
        return new Planner(stages, writers, target).plan(loop);
    }

    private Pipeline with(int index, Stage stage) {
        List<Stage> all = new ArrayList<>(stages);
        all.add(index, stage);
        return new Pipeline(all, writers);
    }

    private int indexOf(String name) {
        return IntStream.range(0, stages.size())
                .filter(i -> stages.get(i).name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Stage onLoop(String name, UnaryOperator<Loop> pass) {
        return new Stage.OnLoop(name, (loop, _) -> pass.apply(loop));
    }

    private static Stage always(String name, BiFunction<Body, Lanes, Body> pass) {
        return new Stage.OnBody(name, Stage.Use.ALWAYS, pass);
    }

    private static Stage ifCheaper(String name, BiFunction<Body, Lanes, Body> pass) {
        return new Stage.OnBody(name, Stage.Use.IF_CHEAPER, pass);
    }
}
