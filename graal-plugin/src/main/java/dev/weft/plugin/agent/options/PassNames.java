package dev.weft.plugin.agent.options;

import dev.weft.lowering.pipeline.Pipeline;
import java.util.List;
import java.util.Set;

/** Reads lists of passes. That loads the pipeline, so nothing else at start-up may touch this class. */
final class PassNames {
    private PassNames() {}

    static Set<String> any(String value) {
        List<String> names = List.of(value.strip().split("\\s*,\\s*", -1));
        for (String name : names) {
            if (!Pipeline.names().contains(name)) {
                throw new BadOptionException(
                        "no pass is named '" + name + "'" + Spelling.suggest(name, Pipeline.names()));
            }
        }
        return Set.copyOf(names);
    }

    static Set<String> optional(String value) {
        Set<String> names = any(value);
        for (String name : names) {
            if (!Pipeline.optionalNames().contains(name)) {
                throw new BadOptionException("no loop can do without " + name + "; the optional passes are "
                        + String.join(", ", Pipeline.optionalNames()));
            }
        }
        return names;
    }
}
