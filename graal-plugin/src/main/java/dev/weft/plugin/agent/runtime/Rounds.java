package dev.weft.plugin.agent.runtime;

import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.hotspot.Nmethod;
import dev.weft.plugin.agent.loading.CompilerHost;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.time.Cores;
import dev.weft.plugin.agent.time.Sampler;
import dev.weft.plugin.boot.PluginLoader;
import java.lang.instrument.Instrumentation;
import java.util.BitSet;
import java.util.List;

/** What Weft's thread does again and again: it finds new hot methods, measures, tends, and compiles if that pays. */
final class Rounds {
    /** With no new code of its own for this long, C2 is taken to have nothing to do. */
    private static final long C2_IDLE_AFTER = 1_000_000_000;

    private final HotSpot vm;
    private final Instrumentation instrumentation;
    private final CompilerHost compiler;
    private final HotMethods hotMethods;
    private final Callers callers;
    private final Agenda agenda;
    private final Sampler sampler;
    private final Scheduler scheduler;
    private final Pace pace = new Pace();
    private final BitSet seen = new BitSet();
    private long lastCompiled = System.nanoTime();
    private boolean c2IsIdle;
    private boolean hasNewClasses = true;

    Rounds(HotSpot vm, Instrumentation instrumentation, Options options, Installer installer, Cores cores) {
        this.vm = vm;
        this.instrumentation = instrumentation;
        compiler = installer.compiler();
        hotMethods = new HotMethods(vm, instrumentation);
        callers = new Callers(vm.code());
        agenda = new Agenda(options, new Takeover.Tools(vm, installer, callers, installer.reporter(), options.force()));
        sampler = new Sampler(vm);
        scheduler = new Scheduler(compiler, installer.reporter(), cores, options.force());
        compiler.onDefine(type -> {
            vm.tiers().keepFromC2(type);
            vm.verification().skip(type);
        });
    }

    /** These are the agent, JVMCI and Graal's lambdas, which the compiler's loader does not define. */
    private void keepOwnClassesFromC2() {
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (PluginLoader.isCompilerClass(type) && !type.isArray()) {
                vm.tiers().keepFromC2(type);
            }
        }
    }

    void run() {
        try {
            sampler.followThreads(); // The first look takes long enough to measure what it finds.
            while (true) {
                try {
                    Scheduler.Progress progress = round();
                    if (progress == Scheduler.Progress.WORKED) {
                        hasNewClasses = true;
                        pace.compiled();
                    } else {
                        pace.rest(progress == Scheduler.Progress.NEAR, sampler);
                    }
                } catch (OutOfMemoryError _) {
                    Pace.sleep(Pace.LONGEST_PAUSE); // The application filled the heap, and may well recover.
                }
            }
        } finally {
            sampler.stop();
        }
    }

    private Scheduler.Progress round() {
        boolean isEager = compiler.makeWayForClasses();
        long start = System.nanoTime();
        boolean mayListClasses = !compiler.mayHaveToGo();
        if (mayListClasses && hasNewClasses) {
            hasNewClasses = false;
            keepOwnClassesFromC2();
        }
        boolean foundCode = mayListClasses && pace.shouldLook() && findHotMethods(System.nanoTime());
        List<Takeover> takeovers = agenda.open();
        measure(takeovers);
        int installed = (int) takeovers.stream().filter(Takeover::isInstalled).count();
        isEager |= foundCode && pace.hasAllowance();
        for (Takeover takeover : takeovers) {
            isEager |= takeover.tend(start, installed, c2IsIdle, scheduler.isUsingSpareCore());
        }
        Scheduler.Progress progress = scheduler.doNext(takeovers);
        return progress == Scheduler.Progress.NONE && isEager ? Scheduler.Progress.NEAR : progress;
    }

    private boolean findHotMethods(long now) {
        List<Nmethod> fresh = vm.code().list(id -> !seen.get(id));
        fresh.forEach(code -> seen.set(code.id()));
        callers.evictStragglers(fresh);
        hotMethods.in(fresh).forEach(agenda::consider);
        lastCompiled = fresh.stream().anyMatch(code -> code.tier() == Nmethod.TOP_TIER) ? now : lastCompiled;
        c2IsIdle = now - lastCompiled > C2_IDLE_AFTER;
        pace.looked(System.nanoTime() - now);
        return !fresh.isEmpty();
    }

    private void measure(List<Takeover> takeovers) {
        Attribution.share(sampler.drain(), takeovers, vm).forEach(hotMethods::noteRunning);
        if (takeovers.stream().noneMatch(Takeover::needsMeasuring)) {
            sampler.stop();
        } else {
            pace.follow(sampler);
        }
    }
}
