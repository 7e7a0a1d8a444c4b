package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.CodeCache;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.agent.hotspot.Nmethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCICompiler;

/**
 * Gets rid of the copies of a method that C1 and C2 inlined in its callers, which would never reach Weft's code.
 *
 * <p>Retransforming the class would do that too. But HotSpot never again compiles a frame that was running at the
 * time, so a long loop in the same class, such as a thread's main loop, would stay in the interpreter for good.
 */
final class Callers {
    /** Longer than a compilation waits and runs. */
    private static final Duration IN_FLIGHT = Duration.ofMinutes(2);

    /**
     * @param firstCleanId compilations requested before this may have inlined the method
     * @param evicted the addresses of the methods that had done so
     */
    record Ban(long method, int firstCleanId, long expiry, Set<Long> evicted) {}

    private final CodeCache codeCache;
    private final Mentions mentions;
    private final List<Ban> bans = new ArrayList<>();
    private final BitSet spared = new BitSet();

    Callers(CodeCache codeCache) {
        this.codeCache = codeCache;
        this.mentions = new Mentions(codeCache::metadata);
    }

    /** The compiled methods that may hold a copy. A few only call it. */
    List<Nmethod> of(HotSpotResolvedJavaMethod method) {
        long address = JvmciInternals.address(method);
        return codeCache.list(_ -> true).stream()
                .filter(code -> mayHaveInlined(code, address))
                .toList();
    }

    /** Throws away the callers of a method that may no longer be inlined, and later any that are being compiled now. */
    Ban evict(HotSpotResolvedJavaMethod method) {
        int firstCleanId = method.allocateCompileId(JVMCICompiler.INVOCATION_ENTRY_BCI);
        Set<Long> evicted = new HashSet<>();
        for (Nmethod code : of(method)) {
            if (code.id() < firstCleanId) {
                JvmciInternals.deoptimize(code);
                evicted.add(code.method());
            }
        }
        Ban ban =
                new Ban(JvmciInternals.address(method), firstCleanId, System.nanoTime() + IN_FLIGHT.toNanos(), evicted);
        bans.add(ban);
        return ban;
    }

    /** Throws away what C2 has compiled during a ban, if it calls a method that it might have inlined. */
    void restore(Ban ban) {
        bans.remove(ban);
        codeCache.list(id -> id > ban.firstCleanId && !spared.get(id)).stream()
                .filter(code -> code.tier() == Nmethod.TOP_TIER && code.method() != ban.method)
                .filter(code -> ban.evicted.contains(code.method()) || codeCache.calls(code, ban.method))
                .forEach(JvmciInternals::deoptimize);
    }

    void evictStragglers(List<Nmethod> fresh) {
        bans.removeIf(ban -> ban.expiry - System.nanoTime() < 0);
        for (Nmethod code : fresh) {
            if (bans.stream().anyMatch(ban -> code.id() < ban.firstCleanId && mayHaveInlined(code, ban.method))) {
                JvmciInternals.deoptimize(code);
            }
        }
    }

    /** Weft's own code is never evicted: whatever it inlined went through Weft's phases there. */
    void spare(int compileId) {
        spared.set(compileId);
    }

    boolean isSpared(int compileId) {
        return spared.get(compileId);
    }

    private boolean mayHaveInlined(Nmethod code, long method) {
        return code.method() != method && !spared.get(code.id()) && mentions.has(code, method);
    }
}
