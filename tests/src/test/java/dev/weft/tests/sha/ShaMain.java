package dev.weft.tests.sha;

import dev.weft.tests.harness.NamedChecks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.function.Executable;

/** Runs the checks that its arguments name, in a JVM that compiles on request. */
public final class ShaMain {
    private ShaMain() {}

    static Map<String, Executable> checks() {
        Map<String, Executable> checks = new LinkedHashMap<>();
        List.of(Released.SHA1, Released.SHA224, Released.SHA256)
                .forEach(released -> checks.put(released.algorithm(), released::checkBlocks));
        checks.put("feeding1", Released.SHA1::checkFeedingLoop);
        checks.put("feeding256", Released.SHA256::checkFeedingLoop);
        checks.put("textbook", () -> Twins.standard(Textbook256.class, Released.SHA256.digestOfAbc()));
        checks.put("ring", () -> Twins.standard(Ring1.class, Released.SHA1.digestOfAbc()));
        checks.put("nearly256", () -> Twins.nearMisses(Textbook256.class));
        checks.put("nearly1", () -> Twins.nearMisses(Ring1.class));
        return checks;
    }

    public static void main(String[] names) {
        NamedChecks.run(checks(), names);
    }
}
