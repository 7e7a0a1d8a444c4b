package dev.weft.plugin.tools.cli;

import dev.weft.lowering.Outcome;
import dev.weft.plugin.agent.options.BadOptionException;
import java.util.Map;
import java.util.Properties;

/** What the commands share in reading their arguments. */
final class Arguments {
    private Arguments() {}

    /** A command's own -D options win over the JVM's. */
    static Properties overSystemProperties(Map<String, String> given) {
        Properties all = new Properties();
        all.putAll(System.getProperties());
        all.putAll(given);
        return all;
    }

    /** The user asked for this by name, so a reason to decline it is an error. */
    static <T> T require(Outcome<T> outcome) {
        return switch (outcome) {
            case Outcome.Done<T> done -> done.value();
            case Outcome.Declined<T> declined -> throw new BadOptionException(declined.reason());
        };
    }
}
