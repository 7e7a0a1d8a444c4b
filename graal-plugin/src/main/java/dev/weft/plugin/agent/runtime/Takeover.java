package dev.weft.plugin.agent.runtime;

import static jdk.vm.ci.runtime.JVMCICompiler.INVOCATION_ENTRY_BCI;

import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.compiler.driver.Attempt;
import dev.weft.plugin.compiler.driver.Decisions;
import dev.weft.plugin.compiler.driver.Linking;
import java.time.Duration;
import java.util.List;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/**
 * One method's life under Weft. HotSpot stays free to compile it throughout, so it is never left in the interpreter.
 *
 * <pre>
 * Idle --hot, passes the screen--> Queued --a gain--> Installed --code lost--> Queued, later each time
 *  |  ^                              |                    |
 *  v  | profiled afresh              +--no gain--> Closed <+--lost too often
 * TooShort
 * </pre>
 */
final class Takeover {
    record Tools(HotSpot vm, Installer installer, Callers callers, Reporter reporter) {}

    /** Including those after a deoptimization, and after a compilation by C1 or C2 that ended later than Weft's. */
    private static final int MOST_COMPILATIONS = 8;

    private static final long FIRST_RETRY_MILLIS = 15;
    /** A method inlined in more places than this is a utility, whose profile says little about any one use. */
    private static final int MOST_CALLERS = 64;

    private static final List<Duration> SECOND_LOOKS =
            List.of(Duration.ofSeconds(10), Duration.ofMinutes(2), Duration.ofMinutes(30));

    private sealed interface State {}

    private record Idle() implements State {}

    /** The loop has been short, but a profile stops growing once C2 has used it, so that may have changed. */
    private record TooShort(long due) implements State {}

    private record Queued(long due) implements State {}

    /** A call that began earlier may still be running code of C2's. */
    private record Installed(HotSpotNmethod code, boolean mayBeRunningElsewhere) implements State {}

    private record Closed() implements State {}

    private final HotSpotResolvedJavaMethod method;
    private final Tools tools;
    private final RunningLoops runningLoops;
    private State state = new Idle();
    private double work;
    private int compilations;
    private int secondLooks;
    private boolean bannedInlining;

    Takeover(HotSpotResolvedJavaMethod method, Tools tools) {
        this.method = method;
        this.tools = tools;
        this.runningLoops = new RunningLoops(method, tools);
    }

    void onHot() {
        if (state instanceof Installed installed) {
            state = new Installed(installed.code(), true);
        }
        if (!(state instanceof Idle)) {
            return;
        }
        switch (Screen.examine(method)) {
            case Screen.Candidate candidate -> {
                work = candidate.work();
                state = new Queued(System.nanoTime());
            }
            case Screen.Rejected rejected when rejected.cause() == Screen.Cause.NO_ARRAYS -> {}
            case Screen.Rejected rejected -> {
                // The JDK's core has many hot loops that no user can change. They would drown out the user's own.
                if (secondLooks == 0 && !Screen.isCore(method)) {
                    tools.reporter.report(Decisions.declined(method, rejected.bci(), rejected.reason()));
                }
                boolean again = rejected.cause() == Screen.Cause.SHORT
                        && !Screen.isCore(method)
                        && secondLooks < SECOND_LOOKS.size();
                state = again ? new TooShort(after(SECOND_LOOKS.get(secondLooks))) : new Closed();
            }
        }
    }

    boolean isOfInterest() {
        return !(state instanceof Idle);
    }

    boolean isClosed() {
        return state instanceof Closed;
    }

    /** A method that is being profiled runs slowly until C2 gets to it again, so that waits until C2 has nothing to do. */
    boolean isDue(long now, boolean compilersAreIdle) {
        return switch (state) {
            case Queued(long due) -> now - due >= 0;
            case TooShort(long due) -> now - due >= 0 && compilersAreIdle;
            case Installed installed -> installed.mayBeRunningElsewhere();
            case Idle _, Closed _ -> false;
        };
    }

    /** A method that has hardly been called is most often set-up code that has already ended. */
    double priority() {
        return runningLoops.isSeldomCalled() ? 0 : work;
    }

    /** Notices if the installed code has been lost. */
    void check() {
        if (state instanceof Installed installed && !installed.code().isValid()) {
            if (Jvmci.isObsolete(method)) {
                close(); // Its class was redefined. The new method is another matter, for when it gets hot.
            } else if (Jvmci.wasFlushedAsCold(installed.code())) {
                allowInlining();
                compilations = 0;
                state = new Idle();
            } else if (compilations < MOST_COMPILATIONS) {
                requeue();
            } else {
                giveUp("its code was thrown away " + compilations + " times, so C2 has it back");
            }
        }
    }

    /** Does the step that is due. */
    void advance() {
        if (Jvmci.isObsolete(method) || !JvmciInternals.isCompilable(method)) {
            close();
        } else if (state instanceof Installed installed) {
            state = new Installed(installed.code(), runningLoops.replaceNext());
        } else if (state instanceof TooShort) {
            profileAfresh();
        } else if (!bannedInlining && tools.callers.of(method).size() > MOST_CALLERS) {
            giveUp("C2 has inlined it in more than " + MOST_CALLERS + " methods");
        } else {
            compile();
        }
    }

    /** C2 would compile an evicted caller again at once, with the empty profile, and that slow code would stay. */
    private void profileAfresh() {
        if (!tools.callers.of(method).isEmpty()) {
            close();
            return;
        }
        secondLooks++;
        state = new Idle();
        method.reprofile();
    }

    private void compile() {
        compilations++;
        Attempt attempt = tools.installer.install(method, INVOCATION_ENTRY_BCI, Linking.NONE);
        if (attempt instanceof Attempt.Failed failed && failed.isTransient() && compilations < MOST_COMPILATIONS) {
            requeue();
            return;
        }
        attempt.decisions().forEach(tools.reporter::report);
        if (attempt instanceof Attempt.Installed installed) {
            adopt(installed.code());
        } else {
            close();
        }
    }

    private void adopt(HotSpotNmethod code) {
        state = new Installed(code, true);
        InstalledCode.remember(code);
        tools.callers.spare(JvmciInternals.compileId(code));
        if (!bannedInlining && !JvmciInternals.setDontInline(method, true)) {
            bannedInlining = true;
            tools.callers.evict(method);
        }
    }

    private void requeue() {
        state = new Queued(after(Duration.ofMillis(FIRST_RETRY_MILLIS << compilations)));
    }

    private void giveUp(String reason) {
        close();
        tools.reporter.report(Decisions.declined(method, 0, reason));
    }

    private void close() {
        allowInlining();
        state = new Closed();
    }

    private void allowInlining() {
        if (bannedInlining) {
            JvmciInternals.setDontInline(method, false);
            bannedInlining = false;
        }
    }

    private static long after(Duration delay) {
        return System.nanoTime() + delay.toNanos();
    }
}
