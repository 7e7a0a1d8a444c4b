package dev.weft.plugin.agent.runtime;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.loading.Room;
import dev.weft.plugin.agent.options.Options;
import dev.weft.targets.Targets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.internal.misc.VM;

/** Whether Weft can serve this JVM and CPU, and with which target. Each refusal gives the cause and the remedy. */
public final class Environment {
    /** The name of Weft's compiler configuration, for a JVM whose top tier is Graal. */
    public static final String TOP_TIER_CONFIGURATION = "weft";

    /** Graal is Java code, which HotSpot compiles into the same cache as the application's. */
    private static final long SMALLEST_CODE_CACHE = 24 << 20;

    /** Tuning that any core can run, unlike the features that stand for instructions. */
    private static final Set<Feature> PREFERENCES =
            Set.of(Feature.AGGRESSIVE_FMA, Feature.BALANCE_FP_OPS, Feature.FUSE_AES, Feature.SLOW_VPMASKMOV);

    private static final List<String> SUSPECT_FLAGS =
            List.of("-XX:+UseShenandoahGC", "-XX:UseAVX=", "-XX:MaxMetaspaceSize=", "-XX:ReservedCodeCacheSize=");

    private Environment() {}

    /**
     * Whether the command line gives cause for {@link #obstacle} before the program starts, so that even a short one
     * gets its message. Otherwise that check waits, since it takes tens of milliseconds.
     */
    static boolean isSuspect(Options options) {
        for (String argument : VM.getRuntimeArguments()) {
            for (String flag : SUSPECT_FLAGS) {
                if (argument.startsWith(flag)) {
                    return true;
                }
            }
        }
        return options.cpu().isPresent() || !options.features().isEmpty() || hasSmallHeap();
    }

    /** What keeps Weft from working here, as far as can be told without loading Graal. */
    public static Optional<String> obstacle(Options options) {
        if (Jvmci.flag("UseShenandoahGC", Boolean.class, false)) {
            return Optional.of("Graal does not support the Shenandoah collector; use G1, Parallel, Serial or ZGC");
        }
        if (hasSmallHeap()) {
            return Optional.of("the heap has no room for Graal; use -Xmx64m or more");
        }
        if (Long.compareUnsigned(Jvmci.flag("MaxMetaspaceSize", Long.class, -1L), 2 * Room.FOR_GRAAL) < 0) {
            return Optional.of("the metaspace has no room for Graal; use -XX:MaxMetaspaceSize="
                    + (Room.LEAST_METASPACE >> 20) + "m or more");
        }
        if (Jvmci.flag("ReservedCodeCacheSize", Long.class, Long.MAX_VALUE) < SMALLEST_CODE_CACHE) {
            return Optional.of("the code cache has no room for Graal; use -XX:ReservedCodeCacheSize=24m or more");
        }
        return cpu(options) instanceof Outcome.Declined<Cpu> declined
                ? Optional.of(declined.reason())
                : Optional.empty();
    }

    static boolean isTopTier() {
        return TOP_TIER_CONFIGURATION.equals(System.getProperty("jdk.graal.CompilerConfiguration"));
    }

    private static boolean hasSmallHeap() {
        return Runtime.getRuntime().maxMemory() < Room.FOR_GRAAL * 3 / 2;
    }

    /** The CPU to compile for. This loads no class of Graal's. */
    public static Outcome<Cpu> cpu(Options options) {
        Optional<Cpu> detected = Targets.host(Jvmci.architecture());
        if (detected.isEmpty()) {
            return Outcome.declined(
                    0, "this CPU (" + Jvmci.architecture().getName() + ") is unknown; use x86-64 or AArch64");
        }
        Cpu host = detected.get();
        Cpu named = options.cpu().orElse(host);
        if (named.family() != host.family()) {
            return Outcome.declined(
                    0,
                    "this machine cannot run code for " + named.name()
                            + "; remove weft.cpu, or use `weft explain --cpu`");
        }
        // A core's name never brings in an instruction that would trap here. Only weft.features can insist on one.
        Map<Feature, Boolean> missing = new EnumMap<>(Feature.class);
        for (Feature feature : named.features()) {
            missing.put(feature, host.has(feature) || PREFERENCES.contains(feature));
        }
        Cpu cpu = named.with(missing).with(options.features());
        if (!cpu.has(Feature.AVX2) && !cpu.has(Feature.NEON)) {
            return Outcome.declined(
                    0,
                    "the CPU has neither AVX2 nor NEON, or -XX:UseAVX or weft.features hides it; use a CPU with one of them");
        }
        return Outcome.done(cpu);
    }

    public static Outcome<Target> target(Options options) {
        return cpu(options).then(cpu -> Targets.of(cpu, Jvmci.maxVectorSize()));
    }
}
