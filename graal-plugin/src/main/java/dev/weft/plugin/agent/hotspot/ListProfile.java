package dev.weft.plugin.agent.hotspot;

import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Keeps Weft's own work out of the profile of the iterator that all immutable lists share. Once that has met three classes
 * of list, C2 makes a call for each element of every later loop over one, at a fifth of the speed.
 */
public final class ListProfile {
    private ListProfile() {}

    public static void wipe() {
        next().reprofile();
    }

    private static ResolvedJavaMethod next() {
        try {
            return Jvmci.method(List.of().iterator().getClass().getMethod("next"));
        } catch (NoSuchMethodException e) {
            throw new LinkageError("an iterator has no next", e);
        }
    }
}
