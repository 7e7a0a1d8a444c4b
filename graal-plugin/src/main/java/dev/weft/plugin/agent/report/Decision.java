package dev.weft.plugin.agent.report;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * What Weft did about one loop, or about a whole method.
 *
 * @param method as {@code pkg.Class#name}
 * @param line the source line, or 0 if the class has no line numbers
 * @param share the method's part of the program's CPU time, before Weft took it
 * @param measuredSpeedUp of the whole method, over C2
 */
public record Decision(String method, int line, Verdict verdict, OptionalDouble share, OptionalDouble measuredSpeedUp) {
    public Decision(String method, int line, Verdict verdict) {
        this(method, line, verdict, OptionalDouble.empty(), OptionalDouble.empty());
    }

    public Decision withShare(double known) {
        return new Decision(method, line, verdict, OptionalDouble.of(known), measuredSpeedUp);
    }

    public Decision withSpeedUp(double measured) {
        return new Decision(method, line, verdict, share, OptionalDouble.of(measured));
    }

    public sealed interface Verdict {}

    /** The code is installed. The speed-up is the cost model's estimate. */
    public record Optimized(List<String> passes, double speedUp) implements Verdict {}

    /** C2 keeps the loop. The hint says what would help, and may be empty. */
    public record Declined(String reason, String hint) implements Verdict {}

    /** Something went wrong inside Weft or Graal, and C2 keeps the method. */
    public record Failed(String reason) implements Verdict {}

    /** The method is hot and may suit Weft, but has not been compiled yet. */
    public record Waiting(String reason) implements Verdict {}

    /** The clock has confirmed the gain of code that was installed earlier. */
    public record Measured() implements Verdict {}

    public String outcome() {
        return switch (verdict) {
            case Optimized _ -> "optimized";
            case Declined _ -> "declined";
            case Failed _ -> "failed";
            case Waiting _ -> "waiting";
            case Measured _ -> "measured";
        };
    }

    /** The passes, or the reason. */
    public String detail() {
        return switch (verdict) {
            case Optimized(List<String> passes, double speedUp) ->
                String.join(", ", passes) + " (estimated " + rounded(speedUp, 10) + "x)";
            case Declined(String reason, String hint) -> hint.isEmpty() ? reason : reason + "; " + hint;
            case Failed(String reason) -> reason;
            case Waiting(String reason) -> reason;
            case Measured _ -> "faster than C2";
        };
    }

    /** One line for a person. */
    public String text() {
        return Escape.printable(outcome() + " " + method + " line " + line + ": " + detail());
    }

    /** The same, with the figures. */
    String text(double seconds) {
        return text() + " [at " + rounded(seconds, 10) + " s"
                + (share.isEmpty() ? "" : ", " + rounded(100 * share.getAsDouble(), 10) + "% of the time")
                + (measuredSpeedUp.isEmpty() ? "" : ", measured " + rounded(measuredSpeedUp.getAsDouble(), 100) + "x")
                + "]";
    }

    /** One line of JSON. */
    String json(double seconds) {
        String rest =
                switch (verdict) {
                    case Optimized(List<String> passes, double speedUp) ->
                        "\"passes\":" + passes.stream().map(Escape::json).collect(Collectors.joining(",", "[", "]"))
                                + ",\"estimatedSpeedUp\":" + rounded(speedUp, 10);
                    case Declined(String reason, String hint) ->
                        "\"reason\":" + Escape.json(reason) + (hint.isEmpty() ? "" : ",\"hint\":" + Escape.json(hint));
                    case Failed _, Waiting _, Measured _ -> "\"reason\":" + Escape.json(detail());
                };
        return "{\"method\":" + Escape.json(method) + ",\"line\":" + line + ",\"outcome\":\"" + outcome() + "\"," + rest
                + ",\"time\":" + rounded(seconds, 1000)
                + (share.isEmpty() ? "" : ",\"share\":" + rounded(share.getAsDouble(), 1000))
                + (measuredSpeedUp.isEmpty()
                        ? ""
                        : ",\"measuredSpeedUp\":" + rounded(measuredSpeedUp.getAsDouble(), 100))
                + "}";
    }

    /** Not a format string, which would follow the locale. */
    static double rounded(double value, double steps) {
        return Math.round(value * steps) / steps;
    }
}
