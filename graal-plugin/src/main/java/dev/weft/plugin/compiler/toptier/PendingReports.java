package dev.weft.plugin.compiler.toptier;

import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Reporter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import jdk.graal.compiler.code.CompilationResult;
import jdk.graal.compiler.core.common.CompilationIdentifier;
import jdk.graal.compiler.core.target.Backend;
import jdk.graal.compiler.hotspot.HotSpotGraalCompiler;
import jdk.vm.ci.code.InstalledCode;
import jdk.vm.ci.hotspot.HotSpotJVMCIRuntime;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Holds back a compilation's decisions until Graal has installed its code, since "optimized" promises that. */
final class PendingReports extends Backend.CodeInstallationTask {
    private final Reporter reporter;
    private final Map<CompilationIdentifier, List<Decision>> waiting = Collections.synchronizedMap(new WeakHashMap<>());
    private boolean isListening;

    PendingReports(Reporter reporter) {
        this.reporter = reporter;
    }

    synchronized void add(CompilationIdentifier compilation, List<Decision> decisions) {
        if (!isListening) {
            // The back end does not exist yet when the configuration is made.
            var graal = (HotSpotGraalCompiler) HotSpotJVMCIRuntime.runtime().getCompiler();
            graal.getGraalRuntime().getHostBackend().addCodeInstallationTask(new Backend.CodeInstallationTaskFactory() {
                @Override
                public Backend.CodeInstallationTask create() {
                    return PendingReports.this;
                }
            });
            isListening = true;
        }
        waiting.put(compilation, decisions);
    }

    @Override
    public void postProcess(CompilationResult result, InstalledCode code) {
        List<Decision> decisions = waiting.remove(result.getCompilationId());
        if (decisions == null) {
            return;
        }
        if (decisions.stream().anyMatch(decision -> decision.verdict() instanceof Decision.Optimized)) {
            ResolvedJavaMethod method = result.getMethods()[0];
            reporter.dump(method.getDeclaringClass().toClassName(), method.getName(), code::getCode);
        }
        decisions.forEach(reporter::report);
    }
}
