package dev.weft.lowering.pipeline;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Switches;
import dev.weft.lowering.addressing.Classes;
import dev.weft.lowering.addressing.Delimiters;
import dev.weft.lowering.addressing.Forwarding;
import dev.weft.lowering.addressing.Indices;
import dev.weft.lowering.addressing.Inductions;
import dev.weft.lowering.addressing.Interior;
import dev.weft.lowering.addressing.Lookups;
import dev.weft.lowering.addressing.Periods;
import dev.weft.lowering.addressing.Strides;
import dev.weft.lowering.arithmetic.Division;
import dev.weft.lowering.arithmetic.FixedPoint;
import dev.weft.lowering.arithmetic.Floats;
import dev.weft.lowering.arithmetic.Fusion;
import dev.weft.lowering.arithmetic.Idioms;
import dev.weft.lowering.arithmetic.Pairs;
import dev.weft.lowering.arithmetic.Rotations;
import dev.weft.lowering.branches.Extremes;
import dev.weft.lowering.branches.Masks;
import dev.weft.lowering.branches.MinMaxPairs;
import dev.weft.lowering.carried.Compression;
import dev.weft.lowering.carried.Digits;
import dev.weft.lowering.carried.Lags;
import dev.weft.lowering.carried.RememberedKeys;
import dev.weft.lowering.carried.Scans;
import dev.weft.lowering.carried.SerialRounds;
import dev.weft.lowering.carried.Windows;
import dev.weft.lowering.carried.Words;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.lanes.BlockSums;
import dev.weft.lowering.lanes.ByteTracking;
import dev.weft.lowering.lanes.Comparisons;
import dev.weft.lowering.lanes.Fallbacks;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.lanes.Narrowing;
import dev.weft.lowering.nest.Jam;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.straight.BitFields;
import dev.weft.lowering.straight.BitPacking;
import dev.weft.lowering.straight.ReadsFirst;
import dev.weft.lowering.straight.RunningSums;
import dev.weft.lowering.straight.ScalarTails;
import dev.weft.lowering.straight.Trees;
import dev.weft.lowering.straight.VectorReads;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.FixedTrips;
import dev.weft.lowering.stream.Streams;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.vector.BlockFunction;
import dev.weft.lowering.vector.Vectorizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Every pass from a lifted loop to its plans, in order. The rows that say {@code unbound()} do nothing until a module
 * that builds on this one binds a pass to their name. A pipeline is immutable.
 */
public final class Pipeline {
    private static final List<Stage> STAGES = List.of(
            // Planner runs this one itself, since it changes which loop the plans count.
            onLoop(Jam.NAME, loop -> loop),
            onLoop("reads-first", ReadsFirst::run),
            onLoop("digits", Digits::run),
            new Stage.OnLoop("ghash", unbound()),
            new Stage.OnLoop("aes", unbound()),
            new Stage.OnLoop("sha", unbound()),
            new Stage.Screen("serial-rounds", SerialRounds::screen),
            new Stage.OnLoop("interior", Interior::run),
            onLoop("inductions", Inductions::run),
            onLoop("vector-reads", VectorReads::run),
            new Stage.Split("strides", Strides::specialize),
            new Stage.Split("periods", Periods::unroll),
            onLoop("indices", Indices::run),
            new Stage.Split("lags", Lags::specialize),
            onLoop("forwarding", Forwarding::run),
            new Stage.OnLoop("crc", unbound()),
            onLoop("masks", Masks::run),
            onLoop("extremes", loop -> loop.map(Extremes.rewriter())),
            new Stage.OnLoop("min-max-pairs", MinMaxPairs::run),
            new Stage.OnLoop("delimiters", Delimiters::run),
            new Stage.OnLoop("classes", Classes::run),
            new Stage.OnLoop("lookups", Lookups::run),
            new Stage.OnLoop("windows", Windows::run),
            new Stage.OnLoop("keys", RememberedKeys::run),
            new Stage.OnLoop(Compression.NAME, Compression::run),
            new Stage.OnLoop("scans", Scans::run),
            onLoop("words", Words::run),
            new Stage.Form("streams", Streams::form),
            new Stage.ForCount(FixedTrips.NAME, FixedTrips::specialize),
            always("ghash-fold", unbound()),
            always("block-sums", (body, _) -> BlockSums.run(body)),
            always("merged-extremes", (body, _) -> body.map(Extremes.rewriter())),
            ifCheaper("scalar-tails", (body, _) -> ScalarTails.run(body)),
            always("floats", (body, _) -> Floats.run(body)),
            always("fusion", Fusion::run),
            ifCheaper("fold", unbound()),
            inLanes("fixed-point", Stage.Use.IF_CHEAPER, FixedPoint::run),
            always("rotations", (body, _) -> BlockFunction.hasRounds(body) ? Rotations.join(body) : body),
            inLanes("bytes", Stage.Use.ALWAYS, ByteTracking::run),
            inLanes("division", Stage.Use.ALWAYS, Division::run),
            inLanes("comparisons", Stage.Use.ALWAYS, Comparisons::run),
            inLanes("idioms", Stage.Use.IF_CHEAPER, Idioms::run),
            inLanes("pairs", Stage.Use.IF_CHEAPER, Pairs::run),
            always("trees", (body, _) -> Trees.run(body)),
            inLanes("narrowing", Stage.Use.ALWAYS, Narrowing::run),
            always("s-boxes", unbound()),
            onBody("affine-table", Stage.Use.AS_GUESS, unbound()),
            ifCheaper("affine", unbound()),
            always("shifts", Rotations::expand),
            inLanes("fallbacks", Stage.Use.ALWAYS, Fallbacks::run),
            ifCheaper("bit-packing", BitPacking::run),
            ifCheaper("bit-fields", BitFields::run),
            always("running-sums", (body, _) -> RunningSums.run(body)),
            new Stage.Write("vectorize", new Vectorizer()));

    private static final List<Order> ORDER = List.of(
            new Order("reads-first", "aes", "a state that goes through memory has become values"),
            new Order("ghash", "aes", "the tables that are left are the cipher's"),
            new Order("ghash-fold", "bytes", "the copies of a hash are not computed in the kernel"),
            new Order("digits", "aes", "a block's input is matched in whole bytes"),
            new Order("forwarding", "words", "a byte may reach its scratch array through memory"),
            new Order("block-sums", "narrowing", "a block's bytes need no lanes of their own"),
            new Order("aes", "inductions", "rounds are matched on the dataflow as it was lifted"),
            new Order("reads-first", "sha", "a schedule that goes through memory has become values"),
            new Order("sha", "vector-reads", "a block's words are then read four at a time"),
            new Order("sha", "serial-rounds", "the rounds that are left are of an unknown hash"),
            new Order("forwarding", "crc", "the state may go round through memory"),
            new Order("crc", "lookups", "the proof needs the table's reads"),
            new Order("fold", "narrowing", "a message's bytes are narrowed like any other value"),
            new Order("narrowing", "affine", "a matrix works on lanes of one byte"),
            new Order("narrowing", "s-boxes", "a reciprocal works on lanes of one byte"),
            new Order("s-boxes", "affine", "an S-box's matrices combine with those around it"),
            new Order("affine-table", "affine", "a table's matrix combines with those around it"),
            new Order("reads-first", "vector-reads", "an ENTRY sees memory as it was before every store"),
            new Order("vector-reads", "masks", "the passes leave invariant nodes to scalar code"),
            new Order("merged-extremes", "scalar-tails", "a chain of comparisons has become a minimum"),
            new Order("scalar-tails", "bytes", "scalar code has only Java's own operations"),
            new Order("trees", "narrowing", "the sum of a few terms fits a narrow lane"),
            new Order("bit-packing", "bit-fields", "a field that straddles two words is a bit field too"),
            new Order("narrowing", "bit-packing", "it chooses its own lanes"),
            new Order("narrowing", "bit-fields", "narrowing would give each field a form of its own again"),
            new Order("narrowing", "running-sums", "a sum of bytes has lost the casts between its steps"),
            new Order("interior", "inductions", "a cursor that stops at a border is a counter inside it"),
            new Order("inductions", "strides", "a stride is what multiplies ITERATION"),
            new Order("strides", "indices", "only a constant slope can be widened or divided"),
            new Order("periods", "forwarding", "one copy of the body may read what another stored"),
            new Order("indices", "forwarding", "accesses are related by their linear forms"),
            new Order("masks", "extremes", "a clamp is matched as a chain of single comparisons"),
            new Order("extremes", "lookups", "a clamped index has a small range"),
            new Order("classes", "lookups", "a guard needs one bit of an entry, not all its bytes"),
            new Order("lags", "forwarding", "accesses that a constant lag relates may meet in one iteration"),
            new Order("forwarding", "scans", "an update may be spread over several stores"),
            new Order("forwarding", "compression", "only the later passes know that a store may be packed"),
            new Order("masks", "compression", "a store's mask is compared with its cursor's"),
            new Order("compression", "scans", "a cursor is a running sum that the loop looks at"),
            new Order("keys", "scans", "a remembered key may be a running maximum"),
            new Order("scans", "streams", "a load of what an earlier iteration stored would limit the step"),
            new Order("forwarding", "streams", "a step does all its loads before its stores"),
            new Order("lookups", "streams", "an index from the data fits no stream"),
            new Order("streams", "merged-extremes", "stores in both arms of a branch have become a select"),
            new Order("merged-extremes", "idioms", "saturation is matched as minima and maxima"),
            new Order("fixed-point", "bytes", "a shift by 16 would become a move"),
            new Order("rotations", "bytes", "half a rotation may move whole bytes"),
            new Order("narrowing", "shifts", "half a rotation would be narrowed"),
            new Order("division", "idioms", "halving has become a shift"),
            new Order("idioms", "pairs", "an average is also a sum of two bytes"),
            new Order("bytes", "pairs", "a sum of disjoint bytes needs no arithmetic"),
            new Order("pairs", "narrowing", "idioms are matched on Java's wide arithmetic"),
            new Order("narrowing", "fallbacks", "the target may have an operation in the narrower lane"));

    /** Besides those that are only tried, the passes without which a loop is at worst slower, or declined. */
    private static final Set<String> DISPENSABLE = Set.of(
            "ghash",
            "digits",
            "aes",
            "sha",
            "interior",
            "words",
            "block-sums",
            "strides",
            "periods",
            "indices",
            "lags",
            "crc",
            "masks",
            "extremes",
            "min-max-pairs",
            "delimiters",
            "classes",
            "lookups",
            "windows",
            "keys",
            "compression",
            "scans",
            "fixed-trips",
            "merged-extremes",
            "floats",
            "fusion",
            "division",
            "s-boxes",
            "trees",
            "running-sums");

    private record Order(String first, String second, String reason) {}

    private final List<Stage> stages;
    private final Switches switches;

    private Pipeline(List<Stage> stages, Switches switches) {
        this.stages = List.copyOf(stages);
        this.switches = switches;
        for (Order order : ORDER) {
            if (indexOf(order.first()) > indexOf(order.second())) {
                throw new IllegalStateException(
                        "%s must run before %s: %s".formatted(order.first(), order.second(), order.reason()));
            }
        }
    }

    public static Pipeline standard() {
        return new Pipeline(STAGES, Switches.NONE);
    }

    public static List<String> names() {
        return STAGES.stream().map(Stage::name).toList();
    }

    /** Those that may be disabled. */
    public static List<String> optionalNames() {
        return STAGES.stream()
                .filter(stage -> DISPENSABLE.contains(stage.name())
                        || (stage instanceof Stage.OnBody onBody && onBody.use() != Stage.Use.ALWAYS))
                .map(Stage::name)
                .toList();
    }

    /** Binds a pass to a row on loops. It keeps the carried values in their order. */
    public Pipeline withLoopPass(String name, Pass<Loop> pass) {
        return with(new Stage.OnLoop(name, pass));
    }

    /** Binds a pass to a row on bodies. After narrowing, it may add only what the target supports. */
    public Pipeline withBodyPass(String name, Pass<Body> pass) {
        return with(onBody(name, ((Stage.OnBody) stages.get(indexOf(name))).use(), pass));
    }

    public Pipeline withWriter(String name, KernelWriter writer) {
        return with(new Stage.Write(name, writer));
    }

    public Pipeline with(Switches newSwitches) {
        return new Pipeline(stages, newSwitches);
    }

    /** At least one plan. They are tried in order: one whose checks fail, or that runs no iteration, falls through. */
    public Outcome<List<Plan>> plan(Loop loop, Target target) {
        List<Stage> enabled = stages.stream()
                .filter(stage -> !switches.disabled().contains(stage.name()))
                .toList();
        return new Planner(enabled, new Inspector(switches, loop.origin()), target).plan(loop);
    }

    private Pipeline with(Stage stage) {
        List<Stage> all = new ArrayList<>(stages);
        if (all.set(indexOf(stage.name()), stage).getClass() != stage.getClass()) {
            throw new IllegalArgumentException(stage.name() + " is a row of another kind");
        }
        return new Pipeline(all, switches);
    }

    private int indexOf(String name) {
        return IntStream.range(0, stages.size())
                .filter(i -> stages.get(i).name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no pass is named " + name));
    }

    private static <T> Pass<T> unbound() {
        return (input, _) -> input;
    }

    private static Stage onBody(String name, Stage.Use use, Pass<Body> pass) {
        return new Stage.OnBody(name, use, false, (body, lanes) -> pass.run(body, lanes.target()));
    }

    private static Stage onLoop(String name, UnaryOperator<Loop> pass) {
        return new Stage.OnLoop(name, (loop, _) -> pass.apply(loop));
    }

    private static Stage always(String name, Pass<Body> pass) {
        return onBody(name, Stage.Use.ALWAYS, pass);
    }

    private static Stage ifCheaper(String name, Pass<Body> pass) {
        return onBody(name, Stage.Use.IF_CHEAPER, pass);
    }

    private static Stage inLanes(String name, Stage.Use use, BiFunction<Body, Lanes, Body> pass) {
        return new Stage.OnBody(name, use, true, pass);
    }
}
