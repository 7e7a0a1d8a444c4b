package dev.weft.plugin.agent.report;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What Weft did about one loop, or about a whole method.
 *
 * @param method as {@code pkg.Class#name}
 * @param line the source line, or 0 if the class has no line numbers
 */
public record Decision(String method, int line, Verdict verdict) {
    public sealed interface Verdict {}

    /** The code is installed. The speed-up is the cost model's estimate. */
    public record Optimized(List<String> passes, double speedUp) implements Verdict {}

    /** C2 keeps the loop. The hint says what would help, and may be empty. */
    public record Declined(String reason, String hint) implements Verdict {}

    /** Something went wrong inside Weft or Graal, and C2 keeps the method. */
    public record Failed(String reason) implements Verdict {}

    public String outcome() {
        return switch (verdict) {
            case Optimized _ -> "optimized";
            case Declined _ -> "declined";
            case Failed _ -> "failed";
        };
    }

    /** The passes, or the reason. */
    public String detail() {
        return switch (verdict) {
            case Optimized(List<String> passes, double speedUp) ->
                String.join(", ", passes) + " (estimated " + Math.round(10 * speedUp) / 10.0 + "x)";
            case Declined(String reason, String hint) -> hint.isEmpty() ? reason : reason + "; " + hint;
            case Failed(String reason) -> reason;
        };
    }

    /** One line for a person. */
    public String text() {
        return Escape.printable(outcome() + " " + method + " line " + line + ": " + detail());
    }

    /** One line of JSON. */
    public String json() {
        String rest =
                switch (verdict) {
                    case Optimized(List<String> passes, double speedUp) ->
                        "\"passes\":" + passes.stream().map(Escape::json).collect(Collectors.joining(",", "[", "]"))
                                + ",\"estimatedSpeedUp\":" + Math.round(speedUp * 10) / 10.0;
                    case Declined(String reason, String hint) ->
                        "\"reason\":" + Escape.json(reason) + (hint.isEmpty() ? "" : ",\"hint\":" + Escape.json(hint));
                    case Failed(String reason) -> "\"reason\":" + Escape.json(reason);
                };
        return "{\"method\":" + Escape.json(method) + ",\"line\":" + line + ",\"outcome\":\"" + outcome() + "\"," + rest
                + "}";
    }
}
