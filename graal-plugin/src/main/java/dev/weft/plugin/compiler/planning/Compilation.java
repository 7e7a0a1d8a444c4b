package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.Settings;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.bridge.IterationCounter;
import dev.weft.plugin.agent.bridge.Stopwatch;
import dev.weft.plugin.compiler.splice.Backend;
import dev.weft.targets.graal.GraalTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.MetaAccessProvider;
import org.jspecify.annotations.Nullable;

/** One method's way through Weft's phases. Its findings are complete once the high tier has run. */
public final class Compilation {
    private final Target target;
    private final Settings settings;
    private final boolean splices;
    private final List<LoopOutcome> outcomes = new ArrayList<>();
    private final List<PlannedLoop> planned = new ArrayList<>();
    private boolean worthwhile;
    private boolean isTimed;
    private @Nullable Stopwatch stopwatch;
    private @Nullable BasePhase<HighTierContext> replacement;

    private Compilation(Target target, Settings settings, boolean splices) {
        this.target = target;
        this.settings = settings;
        this.splices = splices;
    }

    /** For code that will run in this JVM. */
    public static Compilation toRun(GraalTarget host, Settings settings) {
        return new Compilation(host, settings, true);
    }

    /** For any CPU: loops are planned, and the graph is left as it is. */
    public static Compilation toInspect(Target target, Settings settings) {
        return new Compilation(target, settings, false);
    }

    /** For a compiler of whole methods: it gets the graph at the point where loops would be planned. */
    public static Compilation toHandOver(
            Target target, Settings settings, BiConsumer<StructuredGraph, CoreProviders> compiler) {
        Compilation compilation = toInspect(target, settings);
        compilation.replacement = new HandOverPhase(compiler);
        return compilation;
    }

    /** Lets the code time its kernels against its original loops. */
    public Compilation timed() {
        isTimed = true;
        return this;
    }

    public Optional<Stopwatch> stopwatch() {
        return Optional.ofNullable(stopwatch);
    }

    boolean isTimed() {
        return isTimed;
    }

    void keep(Stopwatch used) {
        stopwatch = used;
    }

    /** The phase that looks at the graph while its loops are still plain. */
    public BasePhase<HighTierContext> phase() {
        return replacement != null ? replacement : new BlockPhase(this, new VectorizePhase(this));
    }

    public List<LoopOutcome> outcomes() {
        return List.copyOf(outcomes);
    }

    public List<PlannedLoop> plannedLoops() {
        return List.copyOf(planned);
    }

    /** Whether the method as a whole should run clearly faster than under C2. */
    public boolean worthwhile() {
        return worthwhile;
    }

    public Target target() {
        return target;
    }

    public Settings settings() {
        return settings;
    }

    /** Nothing if the code is not to run. */
    Optional<Backend> backend(MetaAccessProvider meta) {
        return splices
                ? Optional.of(new Backend((GraalTarget) target, meta, IterationCounter.address()))
                : Optional.empty();
    }

    void add(PlannedLoop loop) {
        planned.add(loop);
        report(loop.outcome());
    }

    public void report(LoopOutcome outcome) {
        outcomes.add(outcome);
    }

    void markWorthwhile() {
        worthwhile = true;
    }
}
