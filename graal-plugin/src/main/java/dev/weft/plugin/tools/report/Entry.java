package dev.weft.plugin.tools.report;

import dev.weft.plugin.agent.report.Decision;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import jdk.graal.compiler.util.json.JsonParser;
import jdk.graal.compiler.util.json.JsonParserException;
import org.graalvm.collections.EconomicMap;

/**
 * One line of a report.
 *
 * @param time in seconds since Weft started. The first release wrote no times, shares or measurements.
 */
record Entry(Decision decision, OptionalDouble time) {
    /** Far more than Weft writes. The parser recurses once for each bracket. */
    private static final int MOST_BRACKETS = 500;

    /** A line is not what Weft writes. The message says how. */
    static final class Damage extends Exception {
        private static final long serialVersionUID = 1;

        Damage(String message) {
            super(message);
        }
    }

    static Entry parse(String line) throws Damage {
        Fields read = new Fields(object(line));
        return new Entry(
                new Decision(
                        read.text("method"),
                        (int) read.number("line", Integer.MAX_VALUE).orElse(0),
                        verdict(read),
                        read.number("share", 1),
                        read.number("measuredSpeedUp", Float.MAX_VALUE)),
                read.number("time", Float.MAX_VALUE));
    }

    @SuppressWarnings("unchecked") // The keys of a JSON object are strings.
    private static EconomicMap<String, Object> object(String line) throws Damage {
        try {
            if (line.chars().filter(c -> c == '[' || c == '{').count() <= MOST_BRACKETS
                    && new JsonParser(line).parse() instanceof EconomicMap<?, ?> fields) {
                return (EconomicMap<String, Object>) fields;
            }
        } catch (IOException | JsonParserException | NumberFormatException _) {
            // The parser's message would repeat the line.
        }
        throw new Damage(line.startsWith("{") && !line.endsWith("}") ? "it is cut short" : "it is not a JSON object");
    }

    private static Decision.Verdict verdict(Fields read) throws Damage {
        String outcome = read.text("outcome");
        return switch (outcome) {
            case "optimized" ->
                new Decision.Optimized(
                        List.of(),
                        read.number("estimatedSpeedUp", Float.MAX_VALUE).orElse(1));
            case "declined" -> new Decision.Declined(read.text("reason"), "");
            case "failed" -> new Decision.Failed(read.text("reason"));
            case "waiting" -> new Decision.Waiting(read.text("reason"));
            case "measured" -> new Decision.Measured();
            default -> throw new Damage("its outcome is not one that this release knows");
        };
    }

    private record Fields(EconomicMap<String, Object> values) {
        String text(String name) throws Damage {
            if (values.get(name) instanceof String text) {
                return text;
            }
            throw new Damage("it has no text for \"" + name + "\"");
        }

        OptionalDouble number(String name, double most) throws Damage {
            return switch (values.get(name)) {
                case null -> OptionalDouble.empty();
                case Number n
                when n.doubleValue() >= 0 && n.doubleValue() <= most -> OptionalDouble.of(n.doubleValue());
                default -> throw new Damage("its \"" + name + "\" is not a number in range");
            };
        }
    }
}
