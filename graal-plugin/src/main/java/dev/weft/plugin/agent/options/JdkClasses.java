package dev.weft.plugin.agent.options;

import java.util.Set;
import java.util.stream.Collectors;

/** Tells the JDK's classes from all others, by name. */
public final class JdkClasses {
    private static final Set<String> PACKAGES = ModuleLayer.boot().modules().stream()
            .filter(module ->
                    module.getName().startsWith("java.") || module.getName().startsWith("jdk."))
            .flatMap(module -> module.getPackages().stream())
            .collect(Collectors.toUnmodifiableSet());

    private JdkClasses() {}

    public static boolean contains(String className) {
        return PACKAGES.contains(className.substring(0, Math.max(0, className.lastIndexOf('.'))));
    }
}
