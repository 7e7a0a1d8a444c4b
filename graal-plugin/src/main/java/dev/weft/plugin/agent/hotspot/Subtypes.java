package dev.weft.plugin.agent.hotspot;

import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.jspecify.annotations.Nullable;

/** Lists the classes that a call could meet. Its profile names only two of those that it has met. */
public final class Subtypes {
    private static volatile @Nullable Instrumentation instrumentation;

    private Subtypes() {}

    public static void findWith(Instrumentation agent) {
        instrumentation = agent;
    }

    /** Those that are concrete and in use; none where there is no agent. */
    public static List<ResolvedJavaType> of(ResolvedJavaType type) {
        Instrumentation agent = instrumentation;
        if (agent == null) {
            return List.of();
        }
        return Arrays.<Class<?>>stream(agent.getAllLoadedClasses())
                .filter(Jvmci.mirror(type)::isAssignableFrom)
                .map(Jvmci::type)
                .filter(subtype -> subtype.isConcrete() && subtype.isInitialized())
                .toList();
    }
}
