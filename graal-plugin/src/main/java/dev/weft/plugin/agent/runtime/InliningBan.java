package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.JvmciInternals;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** Keeps C1 and C2 from inlining a method, since an inlined copy would never reach Weft's code. */
final class InliningBan {
    private final HotSpotResolvedJavaMethod method;
    private final Callers callers;
    private boolean isInForce;
    private Set<Long> evicted = Set.of();

    InliningBan(HotSpotResolvedJavaMethod method, Callers callers) {
        this.method = method;
        this.callers = callers;
    }

    boolean isInForce() {
        return isInForce;
    }

    /** Does nothing if the method has such a ban of its own. */
    void impose() {
        if (!isInForce && !JvmciInternals.setDontInline(method, true)) {
            isInForce = true;
            evicted = callers.evict(method);
        }
    }

    /** Also has C2 compile the callers again, so that they are as they would be without Weft. */
    void lift() {
        if (isInForce) {
            isInForce = false;
            JvmciInternals.setDontInline(method, false);
            callers.restore(method, evicted);
        }
    }
}
