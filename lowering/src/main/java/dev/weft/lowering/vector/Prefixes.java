package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Computes a body's SCANs. Each family of them has a variable with its running totals. */
final class Prefixes implements Carry {
    /** A shuffle across a register, and an operation. */
    private static final double ROTATION_LATENCY = 6;

    record Of(List<Node> scans) implements Strategy {
        @Override
        public Carry start(Start start) {
            return new Prefixes(start, scans);
        }

        @Override
        public double latency(Recipe recipe) {
            return scans.stream()
                    .map(scan -> new Channels(recipe.families().of(scan), recipe))
                    .mapToDouble(channels -> channels.registers() * (channels.keepTheirLanes() ? 1 : ROTATION_LATENCY))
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
    private final Map<List<Node>, Value.Variable> totals = new LinkedHashMap<>();
    private final Map<Key, StepScan> computed = new HashMap<>();

    private Prefixes(Strategy.Start start, List<Node> scans) {
        this.context = start.context();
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

    /** A term may be another scan, so this can be entered again while it computes. */
    private StepScan scan(Step step, List<Node> family) {
        Key key = new Key(step, family);
        StepScan scan = computed.get(key);
        if (scan == null) {
            scan = new StepScan(context, step, new Channels(family, step.recipe()), Objects.requireNonNull(totals.get(family)));
            computed.put(key, scan);
        }
        return scan;
    }
}
