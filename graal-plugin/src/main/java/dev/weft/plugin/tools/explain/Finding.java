package dev.weft.plugin.tools.explain;

import dev.weft.plugin.agent.report.Decision;
import dev.weft.plugin.agent.report.Escape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What Weft would do about one loop.
 *
 * @param place the method and the loop, as {@link Places} names them
 * @param listing the instructions of the main vector loop, if there is one
 * @param touchesArrays whether the loop is of the kind that Weft is for, and so may be worth rewriting
 * @param hasUnknownStatics whether the class has static fields whose initializer has not run
 */
public record Finding(
        String place, Decision decision, List<String> listing, boolean touchesArrays, boolean hasUnknownStatics) {
    private static final int WIDTH = 100;

    public boolean isOptimized() {
        return decision.verdict() instanceof Decision.Optimized;
    }

    /** Higher for a better candidate. */
    public double promise() {
        return decision.verdict() instanceof Decision.Optimized optimized
                ? optimized.speedUp()
                : touchesArrays ? 0 : -1;
    }

    public String text(boolean withListing) {
        List<String> lines = new ArrayList<>();
        lines.add(place);
        if (decision.verdict() instanceof Decision.Declined(String reason, String hint) && !hint.isEmpty()) {
            lines.add("  declined: " + reason);
            lines.add("  hint: " + hint);
        } else {
            lines.add("  " + decision.outcome() + ": " + decision.detail());
        }
        if (withListing) {
            lines.addAll(wrappedListing());
        }
        return lines.stream().map(Escape::printable).collect(Collectors.joining(System.lineSeparator()));
    }

    private List<String> wrappedListing() {
        List<String> lines = new ArrayList<>();
        for (String instruction : listing) {
            boolean isBareMnemonic = !instruction.contains(" ");
            if (isBareMnemonic && !lines.isEmpty() && lines.getLast().length() + instruction.length() < WIDTH) {
                lines.add(lines.removeLast() + " " + instruction);
            } else {
                lines.add("    " + instruction);
            }
        }
        return lines;
    }
}
