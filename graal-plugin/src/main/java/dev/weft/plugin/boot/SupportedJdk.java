package dev.weft.plugin.boot;

import java.util.Optional;

/** Graal runs on one feature release only, and on no update older than itself. */
final class SupportedJdk {
    private static final int FEATURE = 25;
    private static final int OLDEST_UPDATE = 3;

    private SupportedJdk() {}

    /** Why this JVM cannot load Weft, with the remedy. */
    static Optional<String> obstacle() {
        return obstacle(
                Runtime.version(),
                ModuleLayer.boot().findModule(PluginLoader.JVMCI).isPresent());
    }

    static Optional<String> obstacle(Runtime.Version version, boolean hasJvmci) {
        if (version.feature() != FEATURE || version.update() < OLDEST_UPDATE) {
            return Optional.of("this is JDK " + version + "; use JDK " + FEATURE + ".0." + OLDEST_UPDATE
                    + " or a later update of " + FEATURE);
        }
        return hasJvmci ? Optional.empty() : Optional.of("JVMCI is switched off; remove -XX:-EnableJVMCI");
    }
}
