package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.agent.hotspot.Nmethod;
import java.util.List;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/**
 * Reaches a method that is called once and then loops for long, as {@code main} may. New code for its entry does not
 * help it, so each piece of C2's on-stack-replacement code is replaced too. The running thread falls back to the
 * interpreter, which soon finds Weft's code at the same loop.
 */
final class RunningLoops {
    private static final int MOST_CALLS = 2;
    private static final int MOST_COMPILATIONS = 8;

    private final HotSpotResolvedJavaMethod method;
    private final OwnCode own;
    private final Takeover.Tools tools;
    private int compilations;
    private boolean hasNoNewCalls;

    RunningLoops(HotSpotResolvedJavaMethod method, OwnCode own, Takeover.Tools tools) {
        this.own = own;
        this.method = method;
        this.tools = tools;
    }

    /** Several workers may each have called it once. Says whether this is news. */
    boolean noteNoNewCalls() {
        boolean isNews = !isSeldomCalled();
        hasNoNewCalls = true;
        return isNews;
    }

    private boolean isSeldomCalled() {
        return hasNoNewCalls || tools.vm().methods().interpretedCalls(JvmciInternals.address(method)) <= MOST_CALLS;
    }

    /** Replaces one piece of C2's code, and says whether there may be more. */
    boolean replaceNext() {
        long address = JvmciInternals.address(method);
        if (compilations >= MOST_COMPILATIONS || !isSeldomCalled()) {
            return false;
        }
        List<Nmethod> entries = tools.vm().code().list(id -> !tools.callers().isSpared(id)).stream()
                .filter(code -> code.method() == address && code.entryBci() >= 0 && code.tier() == Nmethod.TOP_TIER)
                .toList();
        if (entries.isEmpty()) {
            return false;
        }
        compilations++;
        Nmethod replaced = entries.getFirst();
        Attempt attempt =
                tools.installer().installIfRoom(method, replaced.entryBci()).orElse(null);
        if (attempt instanceof Attempt.Installed installed) {
            own.add(installed);
            JvmciInternals.deoptimize(replaced);
            return true;
        }
        if (attempt instanceof Attempt.Failed failed) {
            failed.decisions().forEach(tools.reporter()::report);
        }
        compilations = MOST_COMPILATIONS;
        return false;
    }
}
