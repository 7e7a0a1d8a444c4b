package dev.weft.lowering.vector;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.cost.KernelCost;
import dev.weft.lowering.cost.StraightCost;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.Comparator;
import java.util.function.Function;

/**
 * The interleaved-access pass, and the general way from a body to a kernel. It sketches one step for each recipe, has
 * the target cost the instructions that it really selected, and writes out the cheapest.
 *
 * <pre>
 * gray[i] = (rgb[3*i] + rgb[3*i+1]) / 2     r = gather(bytes 0, 3, 6, ...)   // shuffles, or one ld3
 *                                           g = gather(bytes 1, 4, 7, ...)
 *                                           store(average(r, g))
 * </pre>
 */
public final class Vectorizer implements KernelWriter {
    /** A recipe, and what its sketch showed. */
    private record Costed(Recipe recipe, int instructions, int slack, boolean spills, double cycles) {}

    @Override
    public Outcome<Written> write(Body body, Target target) {
        return Legality.check(body, target).then(_ -> {
            if (body.runsOnce()) {
                return writeOnce(body, target);
            }
            KernelCost model = new KernelCost(body, target);
            return Recipes.of(body, target, model).stream()
                    .map(recipe -> cost(body, target, recipe, model))
                    .min(Comparator.comparingDouble(Costed::cycles))
                    .map(best -> shorten(best, recipe -> cost(body, target, recipe, model)))
                    .map(best -> Outcome.done(write(body, target, best)))
                    .orElse(Outcome.declined(0, "its state does not fit a vector register"));
        });
    }

    /** Part-filled registers may be better than spilled ones. */
    private static Costed shorten(Costed best, Function<Recipe, Costed> cost) {
        int iterations = best.recipe().iterations();
        if (!best.spills() || iterations == 1) {
            return best;
        }
        Costed half = cost.apply(best.recipe().withIterations(iterations / 2));
        return half.cycles() < best.cycles() ? shorten(half, cost) : best;
    }

    /** Straight-line code is its own sketch. */
    private static Outcome<Written> writeOnce(Body body, Target target) {
        return Recipes.of(body, target, new KernelCost(body, target)).stream()
                .map(recipe -> new Stages(body, target, recipe).write(1, 0))
                .map(kernel -> new Written(kernel, 1, 1, StraightCost.cycles(kernel, body, target)))
                .min(Comparator.comparingDouble(Written::cycles))
                .map(Outcome::done)
                .orElse(Outcome.declined(0, "its values do not fit a vector register"));
    }

    static double trips(Body body) {
        Node trips = body.entry().trips();
        return trips.isConstant()
                ? (double) trips.type().unsigned(trips.immediate())
                : body.origin().likelyTrips();
    }

    private static Written write(Body body, Target target, Costed best) {
        int unroll = body.hasScalarCode() ? 1 : target.unroll(best.instructions());
        while (unroll > 1 && trips(body) < 2.0 * unroll * best.recipe().iterations()) {
            unroll /= 2;
        }
        Stages stages = new Stages(body, target, best.recipe());
        Kernel kernel = stages.write(unroll, best.slack());
        return new Written(kernel, stages.minTrips(best.slack()), stages.longestStep(unroll), best.cycles());
    }

    private static Costed cost(Body body, Target target, Recipe recipe, KernelCost model) {
        Stages stages = new Stages(body, target, recipe);
        Kernel sketch = stages.sketch();
        double cycles = model.cycles(
                new KernelCost.Sketch(
                        sketch,
                        recipe.iterations(),
                        stages.hasPartialStep(),
                        stages.strategies().latency(recipe)),
                trips(body));
        return new Costed(
                recipe,
                Kernel.instructions(sketch.mainLoop()).size(),
                stages.slack(),
                model.spills(Kernel.instructions(sketch.mainLoop())) > 0,
                cycles + stages.strategies().ends().fixedCycles());
    }
}
