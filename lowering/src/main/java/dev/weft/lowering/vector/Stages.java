package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.LateStores;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.math.BigInteger;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a kernel around a recipe's step.
 *
 * <pre>
 * check the tables
 * if (the loop is long) run a few iterations, to align a stream
 * while (enough remain) step; step; step; step
 * while (enough remain) step
 * one partial step, or steps of a half, a quarter, ... of the iterations
 * </pre>
 *
 * A short run that ends on the data gets sweeps instead, each half as wide as the last. The widest that fits does it all.
 */
final class Stages {
    /** Below this many bytes, a step does no better than the scalar loop. */
    private static final int SMALLEST_STEP = 4;

    /** How many full steps it takes to earn back aligning. */
    private static final int STEPS_TO_ALIGN = 16;

    private static final int MOST_STRAIGHT_STEPS = 4;

    private static final int WIDEST_SWEEP = 32;
    private static final int NARROWEST_SWEEP = 4;

    private final Context context;
    private final KernelBuilder kernel;
    private final Body body;
    private final Recipe recipe;
    private final Strategies strategies;
    private final Strategy.Ends ends;
    private final Results results;
    private final List<StoreGroup> stores;
    /** The nodes of a block function, and otherwise none. */
    private final List<Node> rounds;

    private boolean readsAhead;

    Stages(Body body, Target target, Recipe recipe) {
        this.context = Context.of(body, target, recipe.vectorSize());
        this.kernel = context.kernel();
        this.body = body;
        this.recipe = recipe;
        this.strategies = Strategies.of(body);
        this.rounds = BlockFunction.isIn(body) ? BlockFunction.computed(body) : List.of();
        this.ends = strategies.ends();
        this.results = new Results(context, body, recipe);
        this.stores = StoreGroup.of(body.withStores(body.stores().stream()
                .map(store -> store.withValue(recipe.families().storedFrom(store.value())))
                .toList()));
    }

    /** A loop of one step and nothing else, to be costed and not run. */
    Kernel sketch() {
        results.start(strategies, 1);
        kernel.repeat(recipe.iterations(), () -> {
            if (sweeps()) {
                IntStream.range(0, recipe.iterations() / widestSweep()).forEach(_ -> sweepStep(widestSweep()));
            } else {
                steps(recipe, 1);
            }
        });
        return finish();
    }

    Strategies strategies() {
        return strategies;
    }

    /** After {@link #sketch}: 1 if a step may run only with another iteration behind it. */
    int slack() {
        return readsAhead ? 1 : 0;
    }

    Kernel write(int unroll, int slack) {
        int full = recipe.iterations();
        results.start(strategies, unroll);
        TableChecks.write(body, context.target(), kernel);
        if (isStraight(slack)) {
            straight((int) body.entry().trips().immediate());
            return finish();
        }
        if (sweeps()) {
            sweep();
            return finish();
        }
        if (unroll > 1) {
            kernel.when(has(mainSteps(unroll) * full + slack), () -> mainLoop(unroll, slack));
        }
        kernel.when(has(full + slack), () -> {
            if (unroll == 1) {
                mainLoop(1, slack);
            } else {
                kernel.repeat(full + slack + ends.spared(), () -> steps(recipe, 1));
            }
        });
        tail(slack);
        return finish();
    }

    /** The fewest iterations for which the kernel does anything. */
    int minTrips(int slack) {
        if (isStraight(slack)) {
            return (int) body.entry().trips().immediate();
        }
        if (sweeps()) {
            return Math.min(NARROWEST_SWEEP, recipe.iterations());
        }
        int fewest = finishesEveryTrip() || hasPartialStep()
                ? 1
                : Math.min(smallestStep(), recipe.iterations()) + (smallestStep() >= recipe.iterations() ? slack : 0);
        return Math.max(fewest, ends.fewestTrips()) + ends.spared();
    }

    boolean hasPartialStep() {
        return context.target().hasPartialSteps()
                && rounds.isEmpty()
                && recipe.iterations() > 1
                && body.streams().stream().allMatch(stream -> stream.stride() >= 0 && !stream.isPacked())
                && stores.stream().noneMatch(StoreGroup::overtakes)
                && strategies.takePartialSteps();
    }

    /** The condition that the kernel may run so many more iterations. */
    private Node has(int iterations) {
        return kernel.atLeast(iterations + ends.spared());
    }

    private Kernel finish() {
        kernel.startEpilogue();
        return context.target().finish(kernel.finish(results.finish()));
    }

    private void mainLoop(int unroll, int slack) {
        int iterations = unroll * recipe.iterations();
        int needed = mainSteps(unroll) * recipe.iterations() + slack;
        if (!body.hasScalarCode()) {
            align(needed);
        }
        if (isStaggered(unroll)) {
            staggeredLoop(unroll, needed);
            return;
        }
        kernel.repeat(needed + ends.spared(), () -> {
            if (!body.hasScalarCode()) {
                Prefetches.write(body, iterations, context);
            }
            steps(recipe, unroll);
        });
    }

    /** Each trip loads one step beyond its stores, so that the next trip's first load is clear of this one's last store. */
    private void staggeredLoop(int unroll, int needed) {
        int full = recipe.iterations();
        LateStores late = new LateStores(kernel, () -> step(recipe, 0, null));
        kernel.repeat(needed, () -> {
            Prefetches.write(body, unroll * full, context);
            late.rotate(
                    () -> IntStream.range(1, unroll).forEach(i -> step(recipe, i * full, null)),
                    () -> step(recipe, unroll * full, null));
            kernel.advance(body.graph().int32(unroll * full));
        });
        late.write();
        kernel.advance(body.graph().int32(full));
    }

    /** How many steps a trip of the main loop loads. */
    private int mainSteps(int unroll) {
        return isStaggered(unroll) ? unroll + 1 : unroll;
    }

    /** Only a long loop of small steps, from one array to another, is bound by its loads. */
    private boolean isStaggered(int unroll) {
        return unroll > 1
                && loadsFirst(unroll + 1)
                && body.origin().likelyTrips() >= STEPS_TO_ALIGN * recipe.iterations()
                && body.streams().size() > 1
                && strategies.all().isEmpty()
                && rounds.isEmpty()
                && !stores.isEmpty()
                && stores.stream().noneMatch(group -> group.isConditional() || group.packing() != Packing.NONE);
    }

    /** Whether the count is known, and so small that the kernel needs no branch. */
    private boolean isStraight(int slack) {
        Node trips = body.entry().trips();
        return trips.isConstant()
                && !body.hasScalarCode()
                && slack == 0
                && ends.spared() == 0
                && trips.immediate() >= recipe.iterations()
                && trips.immediate() < (MOST_STRAIGHT_STEPS + 1L) * recipe.iterations();
    }

    private boolean sweeps() {
        return body.entry().mayRepeat()
                && strategies.all().isEmpty()
                && !body.laneGuards().isEmpty();
    }

    private int widestSweep() {
        return Math.min(recipe.iterations(), Math.min(WIDEST_SWEEP, recipe.vectorSize()));
    }

    private void sweep() {
        for (int width = widestSweep(); width >= Math.min(NARROWEST_SWEEP, widestSweep()); width /= 2) {
            int iterations = width;
            kernel.sweep(iterations, () -> sweepStep(iterations));
        }
    }

    private void sweepStep(int iterations) {
        Step step = new Step(context, recipe.withIterations(iterations).withoutStructures(), results, 0, null);
        new LaneGuards(body, context).stopAtFailure(step);
        kernel.storesLast(() -> stores.forEach(group -> group.write(step, context.emitter())));
        kernel.advance(body.graph().int32(iterations));
    }

    /** It has no masked step, whose stores could not be forwarded to the code that comes next. */
    private void straight(int trips) {
        steps(recipe, trips / recipe.iterations());
        for (int iterations = recipe.iterations() / 2; iterations > 0; iterations /= 2) {
            if ((trips & iterations) != 0) {
                steps(recipe.withIterations(iterations), 1);
            }
        }
    }

    private void tail(int slack) {
        if (hasPartialStep()) {
            kernel.when(has(1), () -> partialStep(kernel.remaining()));
            return;
        }
        for (int iterations = recipe.iterations() / 2; iterations >= smallestStep(); iterations /= 2) {
            Recipe smaller = (slack > 0 ? recipe.withoutStructures() : recipe).withIterations(iterations);
            kernel.when(has(iterations), () -> steps(smaller, 1));
        }
        if (slack > 0 && finishesEveryTrip()) {
            kernel.when(has(1), () -> steps(recipe.withIterations(1).withoutStructures(), 1));
        }
    }

    private boolean finishesEveryTrip() {
        return context.target().finishesEveryTrip(body.origin());
    }

    private int smallestStep() {
        if (!rounds.isEmpty() && !finishesEveryTrip()) {
            // Each size of step is another copy of the rounds.
            return Math.max(1, recipe.iterations() / 2);
        }
        int widest = body.streams().stream()
                .mapToInt(stream -> Math.abs(stream.stride()))
                .max()
                .orElse(1);
        return finishesEveryTrip() || ends.wantsSingleIterations() || widest >= Layout.BLOCK ? 1 : SMALLEST_STEP;
    }

    /** Leaves at least {@code needed} iterations. */
    private void align(int needed) {
        OptionalInt stream = Alignment.busiestStream(body, recipe);
        int worthwhile = Math.max(STEPS_TO_ALIGN * recipe.iterations(), needed + recipe.iterations());
        if (!context.target().prefersAlignment()
                || !rounds.isEmpty()
                || stream.isEmpty()
                || body.origin().likelyTrips() < worthwhile) {
            return;
        }
        int stride = body.streams().get(stream.getAsInt()).stride();
        int period = recipe.vectorSize() / Integer.lowestOneBit(stride);
        int inverse = BigInteger.valueOf(stride / Integer.lowestOneBit(stride))
                .modInverse(BigInteger.valueOf(period))
                .intValue();
        // Solves pointer + stride * head = 0, modulo the vector size.
        Node head = body.graph()
                .leaf(Op.POINTER, Type.I64, stream.getAsInt())
                .to(Op.TRUNC, Type.I32)
                .apply(Op.USHR, Integer.numberOfTrailingZeros(stride))
                .apply(Op.MUL, -inverse)
                .apply(Op.AND, period - 1L);
        kernel.when(has(worthwhile), () -> {
            if (hasPartialStep()) {
                kernel.when(head.constant(0).apply(Op.LT, head), () -> partialStep(head));
                return;
            }
            // An array's elements start at a multiple of 8 bytes, so the low bits are seldom set.
            for (int bit = Math.max(1, period * Long.BYTES / recipe.vectorSize()); bit < period; bit *= 2) {
                Recipe smaller = recipe.withIterations(bit).withoutStructures();
                kernel.when(head.apply(Op.AND, bit).apply(Op.EQ, 0).apply(Op.NOT), () -> steps(smaller, 1));
            }
        });
    }

    private void steps(Recipe each, int count) {
        // A step that leaves must find the pointers and REMAINING up to date.
        int perAdvance = body.laneGuards().isEmpty() && !body.hasScalarCode() ? count : 1;
        for (int done = 0; done < count; done += perAdvance) {
            Runnable group = () -> IntStream.range(0, perAdvance).forEach(i -> step(each, i * each.iterations(), null));
            if (loadsFirst(perAdvance)) {
                kernel.storesLast(group);
            } else {
                group.run();
            }
            kernel.advance(body.graph().int32(perAdvance * each.iterations()));
        }
    }

    /** The most iterations whose loads all come before their stores. */
    int longestStep(int unroll) {
        return recipe.iterations() * (loadsFirst(unroll) ? mainSteps(unroll) : 1);
    }

    /** Streams of one array may be close, and their overlap check would fail more often with a longer step. */
    private boolean loadsFirst(int steps) {
        return context.target().confusesPages()
                && body.laneGuards().isEmpty()
                && !body.hasScalarCode()
                && !body.entry().trips().isConstant()
                && body.maxStep() >= steps * recipe.iterations()
                && body.streams().stream().map(Stream::memory).distinct().count()
                        == body.streams().size();
    }

    private void partialStep(Node active) {
        step(recipe.forPartialStep(), 0, active);
        kernel.advance(active);
    }

    private void step(Recipe each, int first, @Nullable Node active) {
        Step step = new Step(context, each, results, first, active);
        step.check();
        new LaneGuards(body, context).leaveOnFailure(step);
        // On demand, one register would go through all the rounds before the next began.
        rounds.forEach(step::computeNow);
        Runnable assignments = results.step(step);
        kernel.storesLast(() -> stores.forEach(group -> group.write(step, context.emitter())));
        assignments.run();
        readsAhead |= step.memory().readsAhead();
    }
}
