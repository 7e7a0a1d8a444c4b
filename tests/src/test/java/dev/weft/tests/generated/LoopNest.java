package dev.weft.tests.generated;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a filter or a product: an outer loop over {@code i}, around sums over {@code k}. With valid arguments every
 * index is in range. The harness then makes arrays short, null or the same, and the numbers wild.
 */
final class LoopNest {
    /** An array has room for {@code 12 * (n + 12)} elements. No argument can make an inner loop long. */
    static final String PARAMETERS = """
            @Length(per = 12, plus = 144) %1$s[] in, @Length(per = 12, plus = 144) %1$s[] out, \
            @Rows(12) @Length(per = 3, plus = 36) %1$s[][] rows, @Table(144) %1$s[] weights, \
            @Length(per = 1, plus = 12) @Range(max = 11) int[] picks, @Count int n, \
            @Range(min = 3, max = 11) int taps, @Wild @Range(min = 3, max = 11) int stride""";

    private final Choices c;
    private final String element;
    private final String sum;
    private final int channels;

    LoopNest(Choices c) {
        this.c = c;
        this.element = c.oneOf("float", "int", "byte", "short", "double");
        this.sum = element.equals("float") || element.equals("double") ? element : c.oneOf("int", "int", "float");
        this.channels = 1 + c.weighted(70, 10, 20);
    }

    String element() {
        return element;
    }

    String body() {
        String outer = c.oneOf("int i = 0; i < n; i++", "int i = 0; i < n; i++", "int i = n - 1; i >= 0; i--");
        String place = c.oneOf(
                "%d * i".formatted(channels),
                "%d * i".formatted(channels),
                "stride * i",
                "n + %d * i".formatted(channels));
        String target = c.percent(4) ? "in" : "out";
        boolean inMemory = c.percent(20) && sum.equals(element);
        IntFunction<String> output = channel -> "%s[%s + %d]".formatted(target, place, channel);
        if (c.percent(20)) {
            return sweeps(c.next("sweeps"), outer, output);
        }
        IntFunction<String> total = channel -> inMemory ? output.apply(channel) : "s" + channel;
        String start = c.oneOf("0", "1", "in[i]", "out[%s]".formatted(place));
        StringBuilder text = new StringBuilder();
        if (!inMemory) {
            text.append(lines(channel -> "%s s%d = %s;".formatted(sum, channel, start)));
        }
        for (int loops = c.percent(15) ? 2 : 1; loops > 0; loops--) {
            text.append(inner(c.next("inner"), total));
        }
        if (!inMemory) {
            String scale = c.oneOf("", "", " / 4", " * taps");
            text.append(
                    lines(channel -> "%s = (%s) (s%d%s);".formatted(output.apply(channel), element, channel, scale)));
        }
        if (c.percent(15)) {
            text.append("check += (int) %s;\n".formatted(total.apply(0)));
        }
        return "int check = 0;\nfor (%s) {\n%s}\nreturn check;"
                .formatted(outer, text.toString().indent(4));
    }

    /** The loops the other way round, so that each k updates all the outputs. */
    private String sweeps(Choices own, String overOutputs, IntFunction<String> output) {
        String header = own.oneOf("int k = 0; k < taps; k++", "int k = taps; k > 0; k--", "int k = 0; k != taps; k++");
        String weight =
                own.oneOf("weights[k]", "weights[2 * k]", "(%s) k".formatted(element), "out[k]", "weights[check]");
        String sample = own.percent(20) ? "row[" + channels + " * i + %d]" : sample(own, false);
        String update = own.oneOf(
                "%1$s += w * %2$s;",
                "%1$s += w * %2$s;",
                "%1$s = (%3$s) (%1$s / 2 - %2$s);",
                "%1$s = %2$s;",
                "%1$s -= w * %2$s; %1$s *= 3;",
                "%1$s += out[i + 1];");
        String updates = lines(channel -> update.formatted(output.apply(channel), sample.formatted(channel), element));
        String loop = "for (%s) {\n%s}\n".formatted(overOutputs, updates.indent(4));
        String body = "%s w = %s;\n%s[] row = rows[k];\n".formatted(element, weight, element)
                + own.oneOf("", "", "", "if (w != 0) ")
                + loop
                + own.oneOf("", "check += 3;\n", "out[0] = w;\n");
        return "int check = 0;\nfor (%s) {\n%s}\nreturn check;".formatted(header, body.indent(4));
    }

    private String inner(Choices own, IntFunction<String> total) {
        String header = own.oneOf(
                "int k = 0; k < taps; k++",
                "int k = 0; k < taps; k++",
                "int k = taps; k > 0; k--",
                "int k = taps - 1; k >= 0; k -= 2",
                "int k = 1; k <= taps; k += 3",
                "int k = 0; k < 2 + (picks[i] & 7); k++",
                "int k = Math.max(0, 3 - i); k < Math.min(taps + 1, n - i + 3); k++");
        boolean isSquare = own.percent(15);
        String sample = sample(own, isSquare);
        String weight = own.oneOf(
                "weights[k]", "weights[taps + 1 + k]", "k", "3", isSquare ? "weights[y * taps + k]" : "weights[2 * k]");
        String update = own.oneOf(
                "%1$s += %2$s * %3$s;",
                "%1$s += %2$s * %3$s;", "%1$s = Math.max(%1$s, %3$s);", "%1$s = %1$s / 2 - %3$s;");
        String updates = lines(channel -> update.formatted(total.apply(channel), weight, sample.formatted(channel)));
        String condition = own.oneOf("", "", "", "weights[k] != 0", "i + k >= 2 && i + k < n", "in[i + k] > 0");
        String body = condition.isEmpty() ? updates : "if (%s) {\n%s}\n".formatted(condition, updates.indent(4));
        // As after a loop that was unrolled by hand, there may be no round at all.
        String counting = own.percent(12) ? "int k = taps & -4; k < taps; k++" : header;
        String loop = "for (%s) {\n%s}\n".formatted(counting, body.indent(4));
        return isSquare ? "for (int y = 0; y < taps; y++) {\n%s}\n".formatted(loop.indent(4)) : loop;
    }

    /** With a place for the channel. */
    private String sample(Choices own, boolean isSquare) {
        String column = own.oneOf(
                "i + k",
                "i + k",
                "i + 11 - k",
                "i",
                "Math.min(Math.max(i + k - 2, 0), n - 1)",
                "(i + k) %% n",
                "Math.abs(i + k - 3)",
                "(i + k < n ? i + k : n - 1)",
                "i + picks[k]",
                "picks[i] + k");
        String at = "%d * (%s) + %%d".formatted(channels, column);
        String row = isSquare ? "y" : "k";
        return own.oneOf(
                "in[%s]".formatted(at),
                "in[%s]".formatted(at),
                "in[%s * stride + %s]".formatted(row, at),
                "in[i * stride + k + %d]",
                "rows[%s][%s]".formatted(row, at),
                "rows[picks[%s]][%s]".formatted(row, at));
    }

    private String lines(IntFunction<String> line) {
        return IntStream.range(0, channels).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
