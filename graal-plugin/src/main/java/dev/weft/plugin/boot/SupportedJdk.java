package dev.weft.plugin.boot;

import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Graal runs on one feature release only. Of its updates, Weft serves those from the oldest that it was tested on. */
final class SupportedJdk {
    private static final int FEATURE = 25;
    private static final int OLDEST_UPDATE = 2;
    private static final List<String> GRAAL_REQUIRES = List.of("java.logging", "jdk.management", "jdk.unsupported");

    private SupportedJdk() {}

    /** Why this JVM cannot load Weft, with the remedy. */
    static Optional<String> obstacle() {
        Optional<String> obstacle = obstacle(
                Runtime.version(),
                ModuleLayer.boot().findModule(PluginLoader.JVMCI).isPresent());
        return obstacle.isPresent() ? obstacle : missingModules();
    }

    private static Optional<String> missingModules() {
        List<String> missing = new ArrayList<>();
        for (String name : GRAAL_REQUIRES) {
            if (ModuleLayer.boot().findModule(name).isEmpty()
                    && ModuleFinder.ofSystem().find(name).isEmpty()) {
                missing.add(name);
            }
        }
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("this runtime lacks modules that Graal needs; give jlink --add-modules "
                        + String.join(",", missing));
    }

    static Optional<String> obstacle(Runtime.Version version, boolean hasJvmci) {
        if (version.feature() != FEATURE || version.update() < OLDEST_UPDATE) {
            return Optional.of("this is JDK " + version + "; use JDK " + FEATURE + ".0." + OLDEST_UPDATE
                    + " or a later update of " + FEATURE);
        }
        return hasJvmci ? Optional.empty() : Optional.of("JVMCI is switched off; remove -XX:-EnableJVMCI");
    }
}
