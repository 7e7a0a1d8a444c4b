package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Computes a body's SCANs. Each family of them has a variable with its running totals. */
final class Prefixes implements Carry {
    /** A shuffle across a register, and an operation. */
    private static final double ROTATION_LATENCY = 6;

    /** The reductions are those whose values a scan has anyway. */
    record Of(List<Node> scans, Map<Reduction, Node> reductions) implements Strategy {
        static Of in(Body body, List<Node> nodes) {
            List<Node> scans = nodes.stream().filter(node -> node.is(Op.SCAN)).toList();
            Map<Reduction, Node> reductions = new LinkedHashMap<>();
            for (Node scan : scans) {
                Reduction whole = new Reduction(scan.scanned(), scan.arg(1), scan.arg(0));
                if (scan.lag() == 1 && body.results().contains(whole)) {
                    reductions.put(whole, scan);
                }
            }
            return new Of(scans, reductions);
        }

        @Override
        public Carry start(Start start) {
            return new Prefixes(start, scans, reductions);
        }

        @Override
        public double latency(Recipe recipe) {
            return scans.stream()
                    .map(scan -> new Channels(recipe.families().of(scan), recipe))
                    .mapToDouble(channels -> channels.registers() * (channels.keepTheirLanes() ? 2 : ROTATION_LATENCY))
                    .max()
                    .orElse(0);
        }

        @Override
        public boolean needsOrder() {
            return true;
        }
    }

    private record Key(Step step, List<Node> family) {}

    private final Context context;
    private final Map<Reduction, Node> reductions;
    private final Map<List<Node>, Value.Variable> totals = new LinkedHashMap<>();
    private final Map<Key, StepScan> computed = new HashMap<>();

    private Prefixes(Strategy.Start start, List<Node> scans, Map<Reduction, Node> reductions) {
        this.context = start.context();
        this.reductions = reductions;
        for (Node scan : scans) {
            totals.computeIfAbsent(start.recipe().families().of(scan), family -> context.kernel()
                    .variable(start.step().vector(new Channels(family, start.recipe()).starts(), scan.type())));
        }
    }

    Value register(Step step, List<Node> family, int register) {
        return scan(step, family).register(register);
    }

    @Override
    public Runnable step(Step step) {
        List<Runnable> assignments = new ArrayList<>();
        totals.forEach((family, variable) -> {
            Value next = scan(step, family).nextTotals();
            assignments.add(() -> context.kernel().assign(variable, next));
        });
        return () -> assignments.forEach(Runnable::run);
    }

    @Override
    public Map<Result, Value> finish(Step step) {
        Map<Result, Value> values = new HashMap<>();
        reductions.forEach((reduction, scan) -> {
            List<Node> family = step.recipe().families().of(scan);
            int lane = new Channels(family, step.recipe()).laneInTotals(family.indexOf(scan));
            int size = scan.type().bytes();
            Value variable = Objects.requireNonNull(totals.get(family));
            Value total = step.gather(IntStream.range(0, context.vectorSize())
                    .mapToObj(at -> at < size ? new Source.Register(variable, lane * size + at) : Source.ANY)
                    .toList());
            values.put(reduction, context.emitter().firstLane(scan.type(), total));
        });
        return values;
    }

    /** A term may be another scan, so this can be entered again while it computes. */
    private StepScan scan(Step step, List<Node> family) {
        Key key = new Key(step, family);
        StepScan scan = computed.get(key);
        if (scan == null) {
            scan = new StepScan(
                    context, step, new Channels(family, step.recipe()), Objects.requireNonNull(totals.get(family)));
            computed.put(key, scan);
        }
        return scan;
    }
}
