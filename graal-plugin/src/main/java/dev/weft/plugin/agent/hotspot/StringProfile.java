package dev.weft.plugin.agent.hotspot;

import java.util.stream.IntStream;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Keeps Weft's own work out of the profile of {@link String#charAt}. To format a number, the JDK first reads a per-mille
 * sign with that method. C2 then compiles every later {@code charAt} loop for UTF-16 too, at a third of the speed.
 */
public final class StringProfile {
    private StringProfile() {}

    /**
     * Has the JDK load the default locale's symbols, which it keeps, and wipes the trace that this leaves. Before that,
     * Weft must format no number; and none ever for another locale.
     */
    public static void prepareToFormatNumbers() {
        ResolvedJavaMethod charAt = charAt();
        boolean wasOneSided = isOneSided(charAt.getProfilingInfo());
        String unused = "%d".formatted(0);
        if (wasOneSided) {
            charAt.reprofile();
        }
    }

    private static boolean isOneSided(ProfilingInfo profile) {
        return IntStream.range(0, profile.getCodeSize())
                .mapToDouble(profile::getBranchTakenProbability)
                .noneMatch(taken -> taken > 0 && taken < 1);
    }

    private static ResolvedJavaMethod charAt() {
        try {
            return Jvmci.method(String.class.getMethod("charAt", int.class));
        } catch (NoSuchMethodException e) {
            throw new LinkageError("String has no charAt", e);
        }
    }
}
