package dev.weft.plugin.agent.runtime;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.hotspot.StringProfile;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.compiler.driver.Attempt;
import dev.weft.plugin.compiler.driver.Decisions;
import dev.weft.plugin.compiler.driver.Linking;
import dev.weft.plugin.compiler.driver.Optimizer;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/** The door to Graal, which stays unloaded until the first method comes through. */
final class Installer {
    private final Options options;
    private final Reporter reporter;
    private @Nullable Optimizer optimizer;

    Installer(Options options, Reporter reporter) {
        this.options = options;
        this.reporter = reporter;
    }

    synchronized boolean hasLoadedGraal() {
        return optimizer != null;
    }

    /** Compiles a method and dumps any code. Throws {@link UnsupportedOperationException} if Graal cannot run here. */
    synchronized Attempt install(HotSpotResolvedJavaMethod method, int entryBci, Linking linking) {
        if (optimizer == null) {
            optimizer = load();
        }
        Attempt attempt = optimizer.optimize(method, entryBci, linking);
        if (attempt instanceof Attempt.Installed installed) {
            reporter.dump(method.getDeclaringClass().toClassName(), method.getName(), installed.code()::getCode);
        }
        return attempt;
    }

    private Optimizer load() {
        StringProfile.prepareToFormatNumbers();
        Target target =
                switch (Environment.target(options)) {
                    case Outcome.Done<Target>(Target value) -> value;
                    case Outcome.Declined<Target> declined ->
                        throw new UnsupportedOperationException(declined.reason());
                };
        try {
            return new Optimizer(target, options.settings(), options.timeout());
        } catch (RuntimeException | Error e) {
            throw new UnsupportedOperationException("Graal does not start on this JDK: " + Decisions.describe(e), e);
        }
    }
}
