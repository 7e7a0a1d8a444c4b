package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.JvmciInternals;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/** Keeps C1 and C2 from inlining a method, since an inlined copy would never reach Weft's code. */
final class InliningBan {
    private final HotSpotResolvedJavaMethod method;
    private final Callers callers;
    private Callers.@Nullable Ban ban;

    InliningBan(HotSpotResolvedJavaMethod method, Callers callers) {
        this.method = method;
        this.callers = callers;
    }

    boolean isInForce() {
        return ban != null;
    }

    /** Does nothing if the method has such a ban of its own. */
    void impose() {
        if (ban == null && !JvmciInternals.setDontInline(method, true)) {
            ban = callers.evict(method);
        }
    }

    /** Also has C2 compile the callers again, so that they are as they would be without Weft. */
    void lift() {
        if (ban != null) {
            JvmciInternals.setDontInline(method, false);
            callers.restore(ban);
            ban = null;
        }
    }
}
