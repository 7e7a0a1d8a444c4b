package dev.weft.tests.generated;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;

/** Ways to run a body once for each {@code i} below {@code n}. */
enum LoopForm {
    LESS("for (int i = 0; i < n; i++%s) {\n%s}"),
    LESS_OR_EQUAL("for (int i = 0; i <= n - 1; i++%s) {\n%s}"),
    NOT_EQUAL("for (int i = 0; i != n; i++%s) {\n%s}"),
    COUNT_DOWN("for (int i = 0, left = n; left-- > 0; i++%s) {\n%s}"),
    BACKWARDS("for (int i = n - 1; i >= 0; i--%s) {\n%s}"),
    FROM_ONE("for (int i = 1; i < n; i++%s) {\n%s}"),
    TEST_AT_BOTTOM("int i = 0;\ndo {\n%2$s%1$s} while (++i < n);"),
    LONG_COUNTER("for (long at = 0; at < n; at++%s) {\n    int i = (int) at;\n%s}"),
    UNSIGNED("for (int i = 0; Integer.compareUnsigned(i, n) < 0; i++%s) {\n%s}"),
    SHIFTED("for (int at = origin; at < origin + n; at++%s) {\n    int i = at - origin;\n%s}"),
    SHIFTED_INCLUSIVE("for (int at = origin; at <= origin + n - 1; at++%s) {\n    int i = at - origin;\n%s}"),
    SHIFTED_WRAPPING("for (int at = origin; at != origin + n; at++%s) {\n    int i = at - origin;\n%s}"),
    SHIFTED_DOWN("for (int at = origin; at > origin - n; at--%s) {\n    int i = origin - at;\n%s}");

    static final List<LoopForm> USUAL = List.copyOf(EnumSet.range(LESS, TEST_AT_BOTTOM));

    /** Those whose counter is wider than an index, has no sign, or may start anywhere. */
    static final List<LoopForm> UNUSUAL = List.copyOf(EnumSet.range(LONG_COUNTER, SHIFTED_DOWN));

    private final String template;

    LoopForm(String template) {
        this.template = template;
    }

    /** Otherwise {@code continue} would skip the cursors. */
    boolean allowsContinue() {
        return this != TEST_AT_BOTTOM;
    }

    String around(String body, List<String> advances, Scope scope) {
        if (template.contains("origin")) {
            new Scalars(scope).wild(Primitive.INT, "origin", -40, 40);
        }
        String format = allowsContinue() ? ", %s" : "    %s;\n";
        return template.formatted(advances.stream().map(format::formatted).collect(joining()), body.indent(4));
    }
}
