package dev.weft.tests.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a scanner, an escaper or a decoder: a loop over text with a usual path, and some tests that now and then send
 * a character another way. The harness's stray values are the malformed input.
 */
final class TextLoop {
    private static final String PRINTABLE = "@Range(min = 32, max = 126) ";

    private final List<String> parameters = new ArrayList<>(List.of("@Offset int from", "@Count int n"));
    private final List<String> lines = new ArrayList<>();
    private final String element;
    private final String outputType;
    private int tables;

    TextLoop(Choices c) {
        int group = c.oneOf(1, 1, 1, 1, 2, 4);
        element = source(c.next("source"), group);
        outputType = c.oneOf("byte", "char", "byte", "int");
        parameters.add("@Length(per = %d, plus = 2) %s[] out".formatted(2 * group, outputType));
        List<String> body = new ArrayList<>();
        for (int k = 0; k < group; k++) {
            body.add("int c%d = %s;".formatted(k, element.formatted("i + " + k)));
        }
        for (int tests = 1 + c.weighted(60, 30, 10); tests > 0; tests--) {
            Choices part = c.next("test");
            String test = test(part);
            body.add("if (%s) { %s }"
                    .formatted(
                            IntStream.range(0, group)
                                    .mapToObj(k -> test.replace("@", "c" + k))
                                    .collect(Collectors.joining(" || ")),
                            oddPath(part)));
        }
        body.add(usualPath(c.next("usual"), group));
        if (c.percent(15)) {
            body.add("if (written == %d) { odd += java.util.Arrays.hashCode(out); written = 0; }"
                    .formatted(c.oneOf(54, 32, 100)));
        }
        lines.add("int written = 0, i;\nlong odd = 0;");
        lines.add(
                c.percent(15)
                        ? "for (i = from + %1$d * (n - 1); i >= from; i -= %1$d) {".formatted(group)
                        : "for (i = from; i < from + %1$d * n; i += %1$d) {".formatted(group));
        lines.add(String.join("\n", body).indent(4) + "}");
        lines.add("return (31 * odd + written) * 31 + i;");
    }

    String parameters() {
        return String.join(", ", parameters);
    }

    String body() {
        return String.join("\n", lines);
    }

    /** A format of an index. */
    private String source(Choices c, int group) {
        boolean isBytes = c.percent(35);
        parameters.add("%s@Length(per = %d) %s[] in".formatted(PRINTABLE, group, isBytes ? "byte" : "char"));
        if (isBytes) {
            return c.oneOf("in[%s] & 255", "in[%s]", "(char) in[%s]");
        }
        if (c.percent(30)) {
            return "in[%s]";
        }
        String string = "new String(in)"
                + c.oneOf(
                        "",
                        ".replace('a', '\\u00e9')",
                        ".replace('a', '\\u0122')",
                        ".replace('a', '\\ud83d').replace('b', '\\ude00')");
        lines.add(c.oneOf(
                        "String text = %s;",
                        "StringBuilder text = new StringBuilder(%s);",
                        "CharSequence text = n %% 2 == 0 ? %1$s : new StringBuilder(%1$s);")
                .formatted(string));
        return "text.charAt(%s)";
    }

    /** Of the character {@code @}. It holds for about one in 50. */
    private String test(Choices c) {
        return switch (c.weighted(25, 15, 10, 50)) {
            case 0 -> c.oneOf("@ == '\"'", "@ > 125", "@ < 33", "@ >= 0x80", "Character.isSurrogate((char) @)");
            case 1 ->
                c.oneOf(
                        "@ == '\\t' || @ == '\\n' || @ == '\\r' || @ == ' '",
                        "@ == '\\n' || @ == '*' || @ == 0 || @ == 127");
            case 2 -> "@ == '\"' || @ == '\\\\' || @ < ' '";
            default -> tableTest(c);
        };
    }

    private String tableTest(Choices c) {
        int length = c.oneOf(128, 256, 127, 128);
        String type = c.oneOf("int", "byte", "short", "char");
        String table = table(type, length, type.equals("char") ? 0 : -1, 62);
        String entry = table + "[@]";
        String flagged = c.oneOf(
                        "%s == 0", "%s < 1", "%s > 61", "(%s & 63) == 5", "%s == -1", "(%s & 255) == 7", "%s * 3 == 9")
                .formatted(entry);
        return c.oneOf("%2$s", "@ >= %3$d || %2$s", "@ < %3$d && %2$s", "@ >= %1$s.length || %2$s")
                .formatted(table, flagged, length);
    }

    private String table(String type, int length, int min, int max) {
        String name = "table" + tables++;
        parameters.add("@Table(%d) @Range(min = %d, max = %d) %s[] %s".formatted(length, min, max, type, name));
        return name;
    }

    private String oddPath(Choices c) {
        return c.oneOf(
                write("'\\\\'"),
                "break;",
                "continue;",
                "return ~written;",
                "odd = 3 * odd + Integer.toString(i).hashCode();",
                write("c0 >> 6") + " " + write("c0 & 63") + " continue;",
                "if (written > 900) throw new IllegalArgumentException(\"at \" + i); odd++; continue;",
                tables == 0 ? "odd += c0; continue;" : "table0[i & 63]++; continue;");
    }

    private String usualPath(Choices c, int group) {
        if (group == 1) {
            return c.percent(30)
                    ? filter(c.next("filter"))
                    : c.oneOf(
                            write("c0"), write("c0"), "", "written++;", write("c0 ^ 32"), write("c0") + " odd += c0;");
        }
        String digits = table("byte", 128, 0, 63);
        return IntStream.range(0, group - 1)
                .mapToObj(k -> write(
                        "%1$s[c%2$d] << %3$d | %1$s[c%4$d] >> %5$d".formatted(digits, k, 2 * k + 2, k + 1, 4 - 2 * k)))
                .collect(Collectors.joining("\n"));
    }

    /** A cursor that the data moves on, and near misses of one. */
    private String filter(Choices c) {
        String keep = c.oneOf("c0 > 64", "(c0 & 3) != 0", "c0 > 96 && c0 < 123", "c0 < 48 || (i & 1) == 0");
        String overwrite = "out[written] = (%s) c0;".formatted(outputType);
        return c.oneOf(
                "if (%s) %s".formatted(keep, write("c0")),
                "if (%s) %s else odd += c0;".formatted(keep, write("c0 + i")),
                "if (%s) %s else if (c0 > 40) %s".formatted(keep, write("c0"), write("~c0")),
                "if (%s) out[++written] = (%s) c0;".formatted(keep, outputType),
                "if (%s) { %s if (written == 77) break; }".formatted(keep, write("c0")),
                "%s written += c0 >> 2 & 1;".formatted(overwrite),
                "%s if (%s) written++;".formatted(overwrite, keep),
                "if (c0 > 50) %s if (%s) written++;".formatted(overwrite, keep),
                "if (out[written] == 7) break; %s if (%s) written++;".formatted(overwrite, keep),
                "%s written += c0 & 2;".formatted(overwrite),
                "if (%s) %s".formatted(keep, write("written")));
    }

    private String write(String value) {
        return "out[written++] = (%s) (%s);".formatted(outputType, value);
    }
}
