package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.Strips;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Nest;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Writes a step's inner loops. All the variables of one loop go round together, each in as many registers as the step
 * needs for it, so that their latencies overlap.
 *
 * <pre>
 * x0 = 0; x1 = 0
 * for round &lt; count
 *     w = broadcast [p1];  x0 += w * [p0];  x1 += w * [p0+32]
 * </pre>
 */
final class Rounds {
    /** Two pipes that add with a latency of four are kept busy by this many sums. */
    private static final int REGISTERS_IN_FLIGHT = 8;

    private static final int WIDEST_VECTOR = 32;

    /** What scalar code in a kernel asks of its steps. It hands nothing from one to the next. */
    record Of(List<Node> finals) implements Strategy {
        static Of in(Body body) {
            return new Of(finalsOf(body));
        }

        @Override
        public Carry start(Start start) {
            return new Carry() {
                @Override
                public Runnable step(Step step) {
                    return () -> {};
                }

                @Override
                public Map<Result, Value> finish(Step step) {
                    return Map.of();
                }
            };
        }

        @Override
        public List<List<Node>> alike() {
            return List.copyOf(finals.stream()
                    .collect(Collectors.groupingBy(
                            last -> List.of(InnerLoop.of(last), last.type()), LinkedHashMap::new, Collectors.toList()))
                    .values());
        }

        @Override
        public int longStep(int vectorSize) {
            int bytes = finals.stream()
                    .collect(Collectors.groupingBy(InnerLoop::of, Collectors.summingInt(last -> last.type()
                            .bytes())))
                    .values()
                    .stream()
                    .reduce(0, Math::max);
            // Three channels are better off in twelve registers than in six.
            return bytes == 0 ? 1 : Math.min(Strips.SHORTEST_STRIP, 3 * REGISTERS_IN_FLIGHT * vectorSize / (2 * bytes));
        }

        @Override
        public int widestVector(Target target) {
            return WIDEST_VECTOR;
        }

        @Override
        public Ends ends() {
            return new Ends(1, 0, !finals.isEmpty(), 0);
        }
    }

    /** One register of a family of FINALs. */
    private record Sum(List<Node> family, int register) {}

    private final Step step;
    private final KernelBuilder kernel;
    private final Body body;
    private final int first;
    private final List<Node> finals;
    private final Map<Sum, Value.Variable> variables = new HashMap<>();

    Rounds(Step step, Context context, int first) {
        this.step = step;
        this.kernel = context.kernel();
        this.body = context.body();
        this.first = first;
        this.finals = body.nest().loops().isEmpty() ? List.of() : finalsOf(body);
    }

    static List<Node> finalsOf(Body body) {
        return Nodes.reachable(body.roots()).stream()
                .filter(node -> node.is(Op.FINAL))
                .toList();
    }

    /** Writes the checks at the top of an inner loop, or for a path of 0 at the top of the step. */
    void check(int path) {
        for (Nest.Check check : body.nest().checks()) {
            if (check.condition().loops() == path) {
                check.iterations(step.recipe().iterations()).forEach(i -> kernel.require(check.condition(), first + i));
            }
        }
    }

    /** The FINAL whose lanes a PARTIAL shares. */
    Node ownerOf(Node partial) {
        return finals.stream()
                .filter(last -> last.immediate() == partial.immediate())
                .findFirst()
                .orElseThrow();
    }

    /** A register of a family of FINALs. Inside their loop it holds their PARTIALs. */
    Value register(List<Node> family, int register) {
        Sum sum = new Sum(family, register);
        if (!variables.containsKey(sum)) {
            write(body.nest().inner(InnerLoop.of(family.getFirst())));
        }
        return Objects.requireNonNull(variables.get(sum));
    }

    private void write(Nest.Inner inner) {
        InnerLoop loop = inner.loop();
        List<Node> own =
                finals.stream().filter(last -> InnerLoop.of(last).equals(loop)).toList();
        List<Node> nexts = own.stream().map(last -> last.arg(1)).toList();
        List<Node> inputs = new ArrayList<>(nexts);
        Nodes.reachable(nexts, loop::holds).forEach(node -> inputs.addAll(node.args()));
        inputs.stream().filter(node -> !loop.holds(node)).distinct().forEach(step::prepare);

        Map<Sum, Value.Variable> started = new LinkedHashMap<>();
        for (List<Node> family :
                own.stream().map(step.recipe().families()::of).distinct().toList()) {
            for (int register = 0; register < step.registers(family); register++) {
                started.put(new Sum(family, register), kernel.variable(step.argument(family, 0, register)));
            }
        }
        variables.putAll(started);
        kernel.rounds(
                inner.round(),
                inner.count(),
                () -> step.inScope(() -> {
                    check(loop.path());
                    Map<Value.Variable, Value> next = new LinkedHashMap<>();
                    started.forEach(
                            (sum, variable) -> next.put(variable, step.argument(sum.family(), 1, sum.register())));
                    next.forEach(kernel::assign);
                }));
    }
}
