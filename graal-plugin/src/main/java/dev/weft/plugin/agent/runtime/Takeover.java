package dev.weft.plugin.agent.runtime;

import static jdk.vm.ci.runtime.JVMCICompiler.INVOCATION_ENTRY_BCI;

import dev.weft.plugin.agent.bridge.Attempt;
import dev.weft.plugin.agent.hotspot.CodeCache;
import dev.weft.plugin.agent.hotspot.HotSpot;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.hotspot.JvmciInternals;
import dev.weft.plugin.agent.report.Decisions;
import dev.weft.plugin.agent.report.Reporter;
import dev.weft.plugin.agent.screen.Helpers;
import dev.weft.plugin.agent.screen.Screen;
import dev.weft.plugin.agent.time.Usage;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import jdk.vm.ci.hotspot.HotSpotNmethod;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/**
 * One method's life under Weft. HotSpot stays free to compile it throughout, so it is never left in the interpreter.
 *
 * <pre>
 *   +-> Idle --hot, passes the screen--> Waiting --it pays, and gains--> Installed
 *   |    |                                |   ^                           |  |  |
 *   |    | too short          no gain     |   +-------code lost-----------+  |  | lost too often
 *   |    v                                v                                  |  v
 *   +- Resting <--------------------------|------the clock shows no gain-----+ Closed
 * profiled afresh                       Closed
 * </pre>
 */
final class Takeover {
    /** @param force whether to keep code that the clock shows no gain for */
    record Tools(HotSpot vm, Installer installer, Callers callers, Reporter reporter, boolean force) {}

    /** Including those after a deoptimization, and after a compilation by C1 or C2 that ended later than Weft's. */
    private static final int MOST_COMPILATIONS = 8;

    private static final long FIRST_RETRY_MILLIS = 15;
    /** A method inlined in more places than this is a utility, whose profile says little about any one use. */
    private static final int MOST_CALLERS = 64;

    private static final List<Duration> SECOND_LOOKS =
            List.of(Duration.ofSeconds(10), Duration.ofMinutes(2), Duration.ofMinutes(30));
    private static final double SHARE_FOR_NEW_PROFILE = 0.02;

    /** Time for a method to get a new profile. A caller that inlined it with an empty one would stay slow. */
    private static final Duration BAN_OUTLASTS_CODE = Duration.ofSeconds(1);

    private sealed interface State {}

    private record Idle() implements State {}

    /** Its data has not suited Weft. That may change, but a profile stops growing once C2 has used it. */
    private record Resting(long due) implements State {}

    private record Waiting(long due) implements State {}

    /** A call that began earlier may still be running code of C2's. */
    private record Installed(HotSpotNmethod code, boolean mayBeRunningElsewhere) implements State {}

    private record Closed() implements State {}

    private final HotSpotResolvedJavaMethod method;
    private final long address;
    private final Tools tools;
    private final OwnCode own;
    private final RunningLoops runningLoops;
    private final InliningBan ban;
    private final Usage usage = new Usage();
    private final Desertion desertion = new Desertion();
    private final Announcer announcer;
    private State state = new Idle();
    private List<Long> helpers = List.of();
    private boolean isEngine;

    private int compilations;
    private int secondLooks;
    private long banEnds;

    Takeover(HotSpotResolvedJavaMethod method, Tools tools) {
        this.method = method;
        this.address = JvmciInternals.address(method);
        this.tools = tools;
        this.own = new OwnCode(tools);
        this.runningLoops = new RunningLoops(method, own, tools);
        this.ban = new InliningBan(method, tools.callers);
        this.announcer = new Announcer(method, usage, tools.reporter);
    }

    long address() {
        return address;
    }

    /** The addresses of the methods whose time a compilation of this one would save too. */
    List<Long> helpers() {
        return helpers;
    }

    boolean calls(Takeover other) {
        return helpers.contains(other.address);
    }

    /** Whether it looks like one block of a cipher or a hash. */
    boolean isEngine() {
        return isEngine;
    }

    Usage usage() {
        return isInstalled() ? desertion.usage().orElse(usage) : usage;
    }

    boolean isOfInterest() {
        return !(state instanceof Idle);
    }

    boolean isOver() {
        return state instanceof Closed && !ban.isInForce() && !announcer.needsShare();
    }

    boolean needsMeasuring() {
        return state instanceof Waiting || (isInstalled() && desertion.usage().isPresent()) || announcer.needsShare();
    }

    boolean isInstalled() {
        return state instanceof Installed;
    }

    boolean isReady(long now) {
        return state instanceof Waiting(long due) && now - due >= 0 && usage.isCurrent();
    }

    boolean mayBeRunningElsewhere() {
        return state instanceof Installed installed && installed.mayBeRunningElsewhere();
    }

    void onHot() {
        if (state instanceof Installed installed) {
            state = new Installed(installed.code(), true);
        }
        if (!(state instanceof Idle)) {
            return;
        }
        switch (Screen.examine(method)) {
            case Screen.Candidate _ -> {
                helpers = Helpers.inKernels(method).stream()
                        .map(JvmciInternals::address)
                        .toList();
                isEngine = Screen.isDense(method);
                state = new Waiting(System.nanoTime());
            }
            case Screen.Rejected rejected when rejected.cause() == Screen.Cause.NO_ARRAYS -> {}
            case Screen.Rejected _ when Screen.isCore(method) -> state = new Closed();
            case Screen.Rejected rejected -> {
                // The JDK's core has many hot loops that no user can change. They would drown out the user's own.
                if (secondLooks == 0) {
                    announcer.screenedOut(Decisions.declined(method, rejected.bci(), rejected.reason()));
                }
                state = rejected.cause() == Screen.Cause.SHORT ? restOrClose() : new Closed();
            }
        }
    }

    void sayWaiting(String reason) {
        announcer.waiting(reason);
    }

    /**
     * Does what is due that takes no compiling, and says whether more will be soon.
     *
     * @param installed how many methods have Weft's code
     * @param c2KeepsUp whether it has time to spare. It is never idle while Weft's own use of the JDK gives it work.
     */
    boolean tend(long now, int installed, boolean c2IsIdle, boolean c2KeepsUp) {
        announcer.flush(now);
        switch (state) {
            case Installed entry when !entry.code().isValid() -> onLost(entry.code());
            case Installed entry -> {
                if (own.isUncalled(now) && runningLoops.noteNoNewCalls()) {
                    state = new Installed(entry.code(), true);
                }
                return checkGain(now, installed);
            }
            // The user keeps it from C2, so its time must not count toward loading Graal.
            case Waiting _ when !JvmciInternals.isCompilable(method) -> state = new Closed();
            // A method that is being profiled runs slowly until C2 gets to it again.
            case Resting(long due)
            when now - due >= 0 && (c2IsIdle || (c2KeepsUp && usage.share() >= SHARE_FOR_NEW_PROFILE)) ->
                profileAfresh();
            default -> {
                if (now - banEnds >= 0) {
                    ban.lift();
                }
            }
        }
        return ban.isInForce();
    }

    private boolean checkGain(long now, int installed) {
        boolean isEager = own.stepTrials(now, installed);
        own.verdict().ifPresent(trials -> {
            if (trials.hasWon()) {
                announcer.measured(trials.speedUp().orElseThrow());
            } else {
                announcer.handedBack(trials.speedUp().orElseThrow());
                handBack();
            }
        });
        // A call that is still in C2's code is hot too, and is about to get Weft's.
        if (desertion.isShown(now, own.isSilent(now) && !mayBeRunningElsewhere())) {
            announcer.deserted();
            handBack();
        }
        return isEager || desertion.usage().isPresent();
    }

    private void handBack() {
        method.reprofile(); // C2 does best with a profile of the data as it is now.
        own.discard();
        leave(restOrClose());
    }

    private void onLost(HotSpotNmethod code) {
        own.dropLost();
        if (Jvmci.isObsolete(method)) {
            leave(new Closed()); // Its class was redefined. The new method is another matter, for when it gets hot.
        } else if (Jvmci.wasFlushedAsCold(code)) {
            compilations = 0;
            leave(new Idle());
        } else if (compilations < MOST_COMPILATIONS) {
            leave(retry());
        } else {
            giveUp("its code was thrown away " + compilations + " times, so C2 has it back");
        }
    }

    /** C2 would compile an evicted caller again at once, with the empty profile, and that slow code would stay. */
    private void profileAfresh() {
        if (Jvmci.isObsolete(method) || !tools.callers.of(method).isEmpty()) {
            state = new Closed();
        } else {
            state = new Idle();
            method.reprofile();
        }
    }

    /** Says whether that took a compilation. */
    boolean replaceRunningLoop() {
        boolean replaced = !Jvmci.isObsolete(method) && runningLoops.replaceNext();
        if (state instanceof Installed installed) {
            state = new Installed(installed.code(), replaced);
        }
        return replaced;
    }

    void compile() {
        if (Jvmci.isObsolete(method) || !JvmciInternals.isCompilable(method)) {
            state = new Closed();
        } else if (!ban.isInForce() && tools.callers.of(method).size() > MOST_CALLERS) {
            giveUp("C2 has inlined it in more than " + MOST_CALLERS + " methods");
        } else {
            compilations++;
            usage.settle();
            tools.installer.installIfRoom(method, INVOCATION_ENTRY_BCI).ifPresentOrElse(this::conclude, () -> {
                state = compilations < MOST_COMPILATIONS ? retry() : new Closed();
            });
        }
    }

    /** Once this method has a kernel, those that it calls or inlined must show that they still have work. */
    void relieve(List<Takeover> others) {
        if (!(state instanceof Installed installed)) {
            return;
        }
        CodeCache cache = tools.vm.code();
        long[] inlined = cache.containing(installed.code().getEntryPoint())
                .map(cache::metadata)
                .orElse(new long[0]);
        for (Takeover other : others) {
            if (!other.isInstalled()
                    && (calls(other) || Arrays.stream(inlined).anyMatch(each -> each == other.address))) {
                other.usage.forget();
            }
        }
    }

    private void conclude(Attempt attempt) {
        if (attempt instanceof Attempt.Failed failed && failed.isTransient() && compilations < MOST_COMPILATIONS) {
            state = retry();
            return;
        }
        announcer.compiled(attempt.decisions());
        if (attempt instanceof Attempt.Installed installed) {
            InstalledCode.remember(installed);
            own.add(installed);
            state = new Installed(installed.code(), true);
            ban.impose();
        } else if (attempt instanceof Attempt.Declined declined && declined.hasPlans() && deservesNewProfile()) {
            secondLooks++;
            state = new Resting(System.nanoTime());
        } else {
            state = new Closed();
        }
    }

    /** The profile is of the program's first moments, when its data may have been much smaller. */
    private boolean deservesNewProfile() {
        return secondLooks == 0 && usage.share() >= SHARE_FOR_NEW_PROFILE;
    }

    private State retry() {
        return new Waiting(after(Duration.ofMillis(FIRST_RETRY_MILLIS << compilations)));
    }

    private State restOrClose() {
        return secondLooks < SECOND_LOOKS.size() ? new Resting(after(SECOND_LOOKS.get(secondLooks++))) : new Closed();
    }

    private void giveUp(String reason) {
        own.discard();
        leave(new Closed());
        announcer.compiled(List.of(Decisions.declined(method, 0, reason)));
    }

    private void leave(State next) {
        state = next;
        banEnds = after(BAN_OUTLASTS_CODE);
    }

    private static long after(Duration delay) {
        return System.nanoTime() + delay.toNanos();
    }
}
