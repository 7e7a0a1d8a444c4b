package dev.weft.plugin.tools.explain;

import dev.weft.plugin.agent.report.Decisions;
import java.util.Arrays;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Names loops so that a reader can find them, and can give the method back to {@code explain}. */
final class Places {
    private Places() {}

    /**
     * A loop of {@code root}, or of a helper that it inlines.
     *
     * @param line 0 if the class has no line numbers
     */
    static String of(ResolvedJavaMethod root, ResolvedJavaMethod holder, int line, int bci) {
        return name(root)
                + (line > 0 ? ", line " + line : ", bytecode " + bci)
                + (holder.equals(root) ? "" : " of " + name(holder));
    }

    private static String name(ResolvedJavaMethod method) {
        ResolvedJavaType type = method.getDeclaringClass();
        boolean isOverloaded = Arrays.stream(
                        method.isConstructor() ? type.getDeclaredConstructors(false) : type.getDeclaredMethods(false))
                .anyMatch(other -> other.getName().equals(method.getName()) && !other.equals(method));
        return Decisions.name(method) + (isOverloaded ? method.format("(%p)").replace(" ", "") : "");
    }
}
