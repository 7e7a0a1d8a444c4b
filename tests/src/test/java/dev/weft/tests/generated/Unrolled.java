package dev.weft.tests.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes straight-line code: unpackers, packers, running sums, butterflies, blocks and totals. Now and then a statement
 * has another operator or constant, is left out, or reads what another wrote.
 */
final class Unrolled {
    private static final int LENGTH = 160;

    private final String in;
    private final String out;
    private final List<String> lines = new ArrayList<>();

    Unrolled(Choices c) {
        this.in = c.oneOf("int", "byte", "int", "short", "long", "char", "float");
        this.out = c.percent(35) ? c.oneOf("int", "byte", "short", "long", "float", "double") : in;
        lines.add("long total = 0;");
        Choices form = c.next("form");
        ShortLoops loops = new ShortLoops(in, out);
        switch (form.below(in.equals("float") ? 6 : 11)) {
            case 0 -> elementwise(form);
            case 1 -> butterflies(form);
            case 2 -> block(form);
            case 3 -> lines.add(loops.nest(form, expression(form.next("expression"), 2)));
            case 4 -> lines.add(loops.fromBothEnds(form));
            case 5 -> lines.add(isReal(out) ? loops.fromBothEnds(form) : loops.bitmap(form, bitsOf(out)));
            case 6 -> lines.add(loops.statistics(form));
            case 7 -> total(form);
            case 8 -> pack(form);
            default -> unpack(form);
        }
        if (c.percent(15)) {
            lines.add("total += (int) %s;".formatted(element("x", "q", c.below(8))));
        }
        lines.add("return total;");
    }

    String parameters() {
        String length = "@Length(per = 0, plus = %d) ".formatted(LENGTH);
        return "%1$s%2$s[] a, %1$s%2$s[] b, %1$s%3$s[] x, @Offset int p, @Offset int q, int start"
                .formatted(length, in, out);
    }

    String body() {
        return String.join("\n", lines);
    }

    private void elementwise(Choices c) {
        String pattern = expression(c.next("expression"), 3);
        String condition = c.percent(15) ? "if (%s > 0) ".formatted(element("b", "0", 0)) : "";
        int step = c.oneOf(1, 1, 1, 2, -1);
        statements(c, i -> {
            int from = step < 0 ? 64 - i : step * i;
            return condition.replace("+ 0]", "+ " + i + "]") + store(i, pattern.replace("#", Integer.toString(from)));
        });
    }

    /** A {@code #} stands for the statement's number. */
    private String expression(Choices c, int depth) {
        if (depth == 0 || !c.percent(80)) {
            return c.oneOf(
                    "a[p + #]", "b[#]", "a[p + # + 1]", "x[q + #]", "(# % 5)", "start", "a[p + (# ^ 1)]", "b[# / 4]");
        }
        String x = expression(c.next("expression"), depth - 1);
        String y = expression(c.next("expression"), depth - 1);
        return c.oneOf(
                        "(%s + %s)",
                        "(%s - %s)",
                        "(%s * %s)",
                        "((int) %s ^ (int) %s)",
                        "((int) %s >> # %% 7)",
                        "((int) %s & 255 << # %% 3)",
                        "Math.min(%s, %s)",
                        "Math.abs(%s - %s)",
                        "(%1$s < %2$s ? %2$s : 3)",
                        "Math.max(0, Math.min(255, %s))")
                .formatted(x, y);
    }

    private void unpack(Choices c) {
        int bits = bitsOf(in);
        int width = 1 + c.below(out.equals("long") ? 40 : Math.min(31, 3 * bits));
        boolean fromTheTop = c.percent(40);
        String join = c.oneOf(" | ", " + ", " ^ ");
        String running = c.oneOf("", " + ", "", " + ", " ^ ", " - ");
        boolean wide = bits == Long.SIZE || width > 31;
        statements(c, i -> {
            List<String> parts = new ArrayList<>();
            for (int done = 0; done < width; ) {
                int at = i * width + done;
                int count = Math.min(width - done, bits - at % bits);
                parts.add("((%s%s >>> %d & %s) << %d)"
                        .formatted(
                                wide ? "(long) " : "",
                                element("a", "p", at / bits % LENGTH),
                                fromTheTop ? bits - at % bits - count : at % bits,
                                (1L << count) - 1 + (wide ? "L" : ""),
                                fromTheTop ? width - done - count : done));
                done += count;
            }
            String field = "(" + String.join(join, parts) + ")";
            String before = i == 0 ? "start" : "(%s) %s".formatted(isReal(out) ? "int" : out, element("x", "q", i - 1));
            return store(i, running.isEmpty() ? field : before + running + field);
        });
    }

    private void pack(Choices c) {
        int bits = bitsOf(out);
        int width = 1 + c.below(bits - 1);
        boolean masks = c.percent(60);
        boolean differences = c.percent(25);
        boolean fromTheTop = c.percent(30);
        // Without masks the fields are sums that always fit, or that do in about half the calls.
        String summand = "(%s & %dL)".formatted("%s", (1L << (width - 1)) - 1);
        String carry = c.oneOf("0", "(start & 1)", "((start & 1) << %d)".formatted(width));
        for (int word = 0; word < Math.ceilDiv(32 * width, bits); word++) {
            List<String> parts = new ArrayList<>();
            for (int i = word * bits / width; i < 32 && i * width < (word + 1) * bits; i++) {
                String value = (bits == Long.SIZE ? "(long) " : "") + element("a", "p", i + 1);
                value = differences ? "(%s - %s)".formatted(value, element("a", "p", i)) : value;
                String type = bits == Long.SIZE ? "(long) " : "(int) ";
                value = masks
                        ? "(%s & %d%s)".formatted(value, (1L << width) - 1, width > 31 ? "L" : "")
                        : "(%s + (%s + %s))"
                                .formatted(
                                        type + summand.formatted(value),
                                        type + summand.formatted(element("b", "0", i)),
                                        carry);
                int shift = fromTheTop ? (word + 1) * bits - (i + 1) * width : i * width - word * bits;
                parts.add(value + (shift < 0 ? " >>> " : " << ") + Math.abs(shift));
            }
            add(c.next("statement"), store(word, String.join(" | ", parts)));
        }
    }

    private void butterflies(Choices c) {
        int size = c.oneOf(16, 8, 32);
        String type = isReal(in) || in.equals("long") ? in : "int";
        IntStream.range(0, size).forEach(i -> lines.add("%s v%d = %s;".formatted(type, i, element("a", "p", i))));
        for (int stage = 1 + c.below(3); stage > 0; stage--) {
            int span = size >> (1 + c.below(3));
            String twiddle = c.oneOf("", " * b[%d]", " * (%d + 2)");
            for (int i = 0; i < size; i++) {
                if ((i & span) == 0) {
                    add(
                            c.next("statement"),
                            "{ %s t = v%d%s; v%2$d = v%4$d - t; v%4$d = v%4$d + t; }"
                                    .formatted(type, i + span, twiddle.formatted(i % span), i));
                }
            }
        }
        IntStream.range(0, size).forEach(i -> lines.add(store(i, "v" + i)));
    }

    /** Rows of a block, from an image whose width is a constant or a variable; perhaps transposed. */
    private void block(Choices c) {
        int size = c.oneOf(4, 8);
        String width = c.oneOf("16", "(8 + (start & 7))", "8");
        boolean transposes = c.percent(30);
        String pattern = c.oneOf("%s", "%s + %s", "%s * 3 - %s");
        for (int y = 0; y < size; y++) {
            for (int column = 0; column < size; column++) {
                String row = "p + %d * %s".formatted(y, width);
                String value = pattern.formatted(element("a", row, column), element("b", "0", y));
                add(c.next("statement"), store(transposes ? size * column + y : size * y + column, value));
            }
        }
    }

    private void total(Choices c) {
        String term = "(int) " + expression(c.next("expression"), 2);
        String update = c.oneOf("t = t + %s;", "t = t ^ %s;", "t = Math.max(t, %s);", "t = t | %s;", "t = t - %s;");
        lines.add("int t = %s;".formatted(c.oneOf("0", "start")));
        statements(c, i -> update.formatted(term.replace("#", Integer.toString(i))));
        lines.add("total = t;");
    }

    private void statements(Choices c, IntFunction<String> statement) {
        int count = c.oneOf(32, 16, 24, 64, 13, 33);
        IntStream.range(0, count).forEach(i -> add(c.next("statement"), statement.apply(i)));
    }

    /** One statement in fifty is a near miss. */
    private void add(Choices c, String statement) {
        lines.add(
                switch (c.weighted(245, 1, 1, 1, 1, 1)) {
                    case 0 -> statement;
                    case 1 -> "";
                    case 2 -> statement.replaceFirst(" \\+ (?=[(atv])", " - ");
                    case 3 -> statement.replaceFirst(">>> ", ">>> 1 + ");
                    case 4 -> statement + " a[p + %d] += 1;".formatted(c.below(32));
                    default -> "if (start > 0) " + statement;
                });
    }

    private String store(int index, String value) {
        return "%s = (%s) (%s);".formatted(element("x", "q", index), out, value);
    }

    private static String element(String array, String base, int index) {
        return "%s[%s + %d]".formatted(array, base, index);
    }

    private static boolean isReal(String type) {
        return type.equals("float") || type.equals("double");
    }

    private static int bitsOf(String type) {
        return switch (type) {
            case "byte" -> Byte.SIZE;
            case "short", "char" -> Short.SIZE;
            case "long" -> Long.SIZE;
            default -> Integer.SIZE;
        };
    }
}
