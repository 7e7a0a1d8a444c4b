package dev.weft.lowering.vector;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.Comparator;
import java.util.List;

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
    private static final double CYCLES_PER_SETUP_INSTRUCTION = 0.5;

    /** A recipe, and what its sketch showed. */
    private record Costed(Recipe recipe, int instructions, int slack, double cycles) {}

    @Override
    public Outcome<Written> write(Body body, Target target) {
        return Legality.check(body, target).then(_ -> Recipes.of(body, target).stream()
                .map(recipe -> cost(body, target, recipe))
                .min(Comparator.comparingDouble(Costed::cycles))
                .map(best -> Outcome.done(write(body, target, best)))
                .orElse(Outcome.declined(0, "its state does not fit a vector register")));
    }

    static double trips(Body body) {
        Node trips = body.entry().trips();
        return trips.isConstant()
                ? (double) trips.type().unsigned(trips.immediate())
                : body.origin().likelyTrips();
    }

    private static Written write(Body body, Target target, Costed best) {
        int unroll = target.unroll(best.instructions());
        while (unroll > 1 && trips(body) < 2.0 * unroll * best.recipe().iterations()) {
            unroll /= 2;
        }
        Stages stages = new Stages(body, target, best.recipe());
        Kernel kernel = stages.write(unroll, best.slack());
        int checks = body.tableChecks().stream()
                .mapToInt(check ->
                        check.actual().size() * check.actual().getFirst().type().bytes())
                .sum();
        double checkCycles = 2.0 * checks / target.vectorSizes().getFirst();
        return new Written(
                kernel, stages.minTrips(best.slack()), best.recipe().iterations(), best.cycles() + checkCycles);
    }

    private static Costed cost(Body body, Target target, Recipe recipe) {
        Stages stages = new Stages(body, target, recipe);
        Kernel sketch = stages.sketch();
        List<Instruction> loop = Kernel.instructions(sketch.mainLoop());
        int spills = Math.max(0, Pressure.of(loop) - target.vectorRegisters());
        double step = Math.max(
                        target.cycles(loop) + target.spillCycles() * spills,
                        stages.strategies().latency(recipe))
                + target.branchCycles() / target.unroll(loop.size());
        int outside = Kernel.instructions(sketch.body()).size()
                - loop.size()
                + Kernel.instructions(sketch.epilogue()).size();
        double trips = trips(body);
        double left = trips % recipe.iterations();
        double tailSteps = left == 0 ? 0 : stages.hasPartialStep() ? 1.5 : Integer.bitCount((int) Math.ceil(left));
        double cycles =
                (Math.floor(trips / recipe.iterations()) + tailSteps) * step + CYCLES_PER_SETUP_INSTRUCTION * outside;
        return new Costed(recipe, loop.size(), stages.slack(), cycles);
    }
}
