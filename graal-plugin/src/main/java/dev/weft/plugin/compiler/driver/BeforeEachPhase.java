package dev.weft.plugin.compiler.driver;

import jdk.graal.compiler.debug.CompilationListener;
import jdk.graal.compiler.debug.DebugContext;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Runs an action each time that one of Graal's phases begins. */
record BeforeEachPhase(Runnable action) implements CompilationListener {
    @Override
    public DebugContext.CompilerPhaseScope enterPhase(CharSequence name, int nesting) {
        action.run();
        return () -> {};
    }

    @Override
    public void notifyInlining(
            ResolvedJavaMethod caller, ResolvedJavaMethod callee, boolean succeeded, CharSequence message, int bci) {}
}
