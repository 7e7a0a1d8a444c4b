package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.hotspot.Nmethod;
import dev.weft.plugin.agent.time.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Divides the program's time among the methods that are being measured. A sample goes to the innermost of them that
 * was inlined at its instruction. If there is none, those that call the sample's method share it. The loops that call a
 * cipher's engine share its samples besides, since a kernel for such a loop would leave the engine nothing to do.
 */
final class Attribution {
    /** The part of a kernel's time that a loop around it can hope to save, by joining its runs. */
    private static final double LEFT_IN_KERNEL = 0.25;

    private final HotSpot vm;
    private final Map<Long, Takeover> byAddress = new HashMap<>();
    private final Map<Long, Takeover> taken = new HashMap<>();
    private final Map<Long, List<Takeover>> byHelper = new HashMap<>();
    private final Map<Takeover, Double> hits = new HashMap<>();

    private final Map<Takeover, Double> borrowed = new HashMap<>();
    private final List<Nmethod> stillProfiling = new ArrayList<>();

    private Attribution(HotSpot vm, List<Takeover> takeovers) {
        this.vm = vm;
        for (Takeover takeover : takeovers) {
            if (takeover.needsMeasuring()) {
                byAddress.put(takeover.address(), takeover);
            }
            if (takeover.isInstalled()) {
                taken.put(takeover.address(), takeover);
            }
            if (takeover.needsMeasuring() || takeover.isInstalled()) {
                for (long helper : takeover.helpers()) {
                    byHelper.computeIfAbsent(helper, _ -> new ArrayList<>()).add(takeover);
                }
            }
        }
    }

    /** Gives the code that was found running though it still profiles, and that belongs to no measured method. */
    static List<Nmethod> share(Samples samples, List<Takeover> takeovers, HotSpot vm) {
        if (samples.instructions().length == 0) {
            return List.of();
        }
        Attribution attribution = new Attribution(vm, takeovers);
        for (long instruction : samples.instructions()) {
            vm.code().containing(instruction).ifPresent(code -> attribution.credit(instruction, code));
        }
        double each = samples.seconds() / samples.instructions().length;
        for (Takeover takeover : attribution.byAddress.values()) {
            takeover.usage()
                    .add(
                            each * attribution.hits.getOrDefault(takeover, 0.0),
                            each * attribution.borrowed.getOrDefault(takeover, 0.0),
                            samples.seconds());
        }
        return attribution.stillProfiling;
    }

    private void credit(long instruction, Nmethod code) {
        long[] metadata = vm.code().metadata(code);
        if (namesMeasuredMethod(metadata)) {
            for (long method : vm.debugInfo().methodsAt(instruction, code, metadata)) {
                Takeover owner = byAddress.get(method);
                if (owner != null) {
                    hits.merge(owner, 1.0, Double::sum);
                    if (owner.isEngine()) {
                        divide(1, callingLoops(method), borrowed);
                    }
                    return;
                }
            }
        }
        if (code.tier() == Nmethod.PROFILING_TIER) {
            stillProfiling.add(code);
        }
        Takeover owner = taken.get(code.method());
        if (owner == null) {
            divide(1, callers(code.method()), hits);
        } else {
            divide(owner.isEngine() ? 1 : LEFT_IN_KERNEL, callingLoops(code.method()), hits);
        }
    }

    /** It leaves out those that call the method through a nearer loop, whose kernel saves that time or has saved it. */
    private List<Takeover> callers(long method) {
        List<Takeover> all = byHelper.getOrDefault(method, List.of());
        List<Takeover> nearest = new ArrayList<>(all);
        nearest.removeIf(Takeover::isInstalled);
        for (Takeover inner : all) {
            nearest.removeIf(outer -> !inner.isEngine() && outer.calls(inner) && !inner.calls(outer));
        }
        return nearest;
    }

    private List<Takeover> callingLoops(long method) {
        List<Takeover> loops = callers(method);
        loops.removeIf(Takeover::isEngine);
        return loops;
    }

    private static void divide(double weight, List<Takeover> callers, Map<Takeover, Double> counts) {
        callers.forEach(caller -> counts.merge(caller, weight / callers.size(), Double::sum));
    }

    private boolean namesMeasuredMethod(long[] metadata) {
        for (long address : metadata) {
            if (byAddress.containsKey(address)) {
                return true;
            }
        }
        return false;
    }
}
