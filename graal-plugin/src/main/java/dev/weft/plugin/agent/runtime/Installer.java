package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.loading.CompilerHost;
import dev.weft.plugin.agent.report.Reporter;
import java.util.Optional;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCICompiler;

/** Has a method compiled, and dumps any code. It throws {@link UnsupportedOperationException} if Graal cannot run. */
record Installer(CompilerHost compiler, Reporter reporter) {
    /** For a caller that waits for it. */
    Attempt installNow(HotSpotResolvedJavaMethod method) {
        return dump(method, compiler.compile(method, JVMCICompiler.INVOCATION_ENTRY_BCI, Linking.INITIALIZE));
    }

    /** Gives nothing if the program came to need the memory. */
    Optional<Attempt> installIfRoom(HotSpotResolvedJavaMethod method, int entryBci) {
        return compiler.compileIfRoom(method, entryBci).map(attempt -> dump(method, attempt));
    }

    private Attempt dump(HotSpotResolvedJavaMethod method, Attempt attempt) {
        if (attempt instanceof Attempt.Installed installed) {
            reporter.dump(method.getDeclaringClass().toClassName(), method.getName(), installed.code()::getCode);
        }
        return attempt;
    }
}
