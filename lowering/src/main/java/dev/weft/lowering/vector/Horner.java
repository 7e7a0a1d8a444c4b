package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Value;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Keeps a polynomial as the total of a register's lanes. A step of n iterations does Horner's rule n times at once:
 *
 * <pre>
 * lanes = lanes * f^n + (x0 * f^(n-1), x1 * f^(n-2), ..., x(n-1))
 * </pre>
 */
record Horner(Polynomial polynomial) implements Strategy {
    /** A multiplication and an addition, between what AMD's cores and Intel's take. */
    private static final double LATENCY = 8;

    private static final int REGISTERS_TO_HIDE_LATENCY = 4;

    @Override
    public Carry start(Start start) {
        Context context = start.context();
        Value.Variable lanes = context.kernel().variable(start.step().asSum(polynomial.initial()));
        return new Carry() {
            @Override
            public Runnable step(Step step) {
                Value next = next(lanes, context, step);
                return () -> context.kernel().assign(lanes, next);
            }

            @Override
            public Map<Result, Value> finish(Step step) {
                return Map.of(polynomial, context.total(polynomial.type(), lanes));
            }
        };
    }

    /** The lanes after a step. */
    Value next(Value lanes, Context context, Step step) {
        int iterations = step.recipe().iterations();
        long[] powers = LongStream.iterate(1, power -> power * polynomial.factor())
                .limit(iterations + 1L)
                .toArray();
        return terms().addTo(
                        context.times(polynomial.type(), lanes, powers[iterations]),
                        context,
                        step,
                        (node, iteration) ->
                                WeightedSum.weightOf(node, polynomial.terms()) * powers[iterations - 1 - iteration]);
    }

    @Override
    public List<Need> needs() {
        return terms().needs();
    }

    @Override
    public List<List<Node>> alike() {
        return terms().groups();
    }

    @Override
    public double latency(Recipe recipe) {
        return polynomial.factor() == 1 ? 1 : LATENCY;
    }

    @Override
    public int longStep(int vectorSize) {
        return polynomial.factor() == 1
                ? 1
                : REGISTERS_TO_HIDE_LATENCY * vectorSize / polynomial.type().bytes() / terms().size();
    }

    private WeightedSum terms() {
        return WeightedSum.of(polynomial.type(), polynomial.terms());
    }
}
