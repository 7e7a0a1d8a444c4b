package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.SumOfSums;
import dev.weft.lowering.carried.Result.Term;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Keeps a sum and the sum of its running values, as in Adler's and Fletcher's checksums. Over a step of n iterations, the
 * second gains n times the first, and each element times the number of iterations that it has been in the first.
 *
 * <pre>
 * earlier += first;  second += (x0 * n, x1 * (n-1), ...);  first += (x0, x1, ...)    // at the end, second += earlier * n
 * </pre>
 */
record SecondSum(SumOfSums sums) implements Strategy {
    @Override
    public Carry start(Start start) {
        Context context = start.context();
        Emitter emitter = context.emitter();
        KernelBuilder kernel = context.kernel();
        Type lane = sums.type();
        int fullStep = start.recipe().iterations();
        Value.Variable first = kernel.variable(start.step().asSum(sums.sum().initial()));
        Value.Variable second = kernel.variable(start.step().asSum(sums.initial()));
        Value.Variable earlier = kernel.variable(context.splat(lane, 0));
        return new Carry() {
            @Override
            public Runnable step(Step step) {
                int iterations = step.recipe().iterations();
                boolean isFull = iterations == fullStep;
                Value nextEarlier = isFull ? emitter.apply(Op.ADD, lane, earlier, first) : earlier;
                Value nextSecond = terms().addTo(
                                isFull ? second : plusMultiple(second, first, iterations),
                                context,
                                step,
                                (node, iteration) -> weightOf(node, iterations - 1 - iteration));
                Value nextFirst = new Horner(sums.sum()).next(first, context, step);
                return () -> {
                    kernel.assign(earlier, nextEarlier);
                    kernel.assign(second, nextSecond);
                    kernel.assign(first, nextFirst);
                };
            }

            @Override
            public Map<Result, Value> finish(Step step) {
                return Map.of(
                        sums.sum(),
                        context.total(lane, first),
                        sums,
                        context.total(lane, plusMultiple(second, earlier, fullStep)));
            }

            private Value plusMultiple(Value sum, Value lanes, int iterations) {
                return emitter.apply(Op.ADD, lane, sum, context.times(lane, lanes, sums.weight() * iterations));
            }
        };
    }

    private long weightOf(Node node, int following) {
        return WeightedSum.weightOf(node, sums.terms())
                + sums.weight()
                        * following
                        * WeightedSum.weightOf(node, sums.sum().terms());
    }

    @Override
    public List<Need> needs() {
        return terms().needs();
    }

    @Override
    public List<List<Node>> alike() {
        return terms().groups();
    }

    private WeightedSum terms() {
        List<Term> all = new ArrayList<>(sums.sum().terms());
        all.addAll(sums.terms());
        return WeightedSum.of(sums.type(), all);
    }
}
