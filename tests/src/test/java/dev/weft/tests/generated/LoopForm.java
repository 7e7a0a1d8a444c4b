package dev.weft.tests.generated;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Ways to run a body once for each {@code i} below {@code n}. */
enum LoopForm {
    LESS("for (int i = 0; i < n; i++%s) {\n%s}"),
    LESS_OR_EQUAL("for (int i = 0; i <= n - 1; i++%s) {\n%s}"),
    NOT_EQUAL("for (int i = 0; i != n; i++%s) {\n%s}"),
    COUNT_DOWN("for (int i = 0, left = n; left-- > 0; i++%s) {\n%s}"),
    BACKWARDS("for (int i = n - 1; i >= 0; i--%s) {\n%s}"),
    FROM_ONE("for (int i = 1; i < n; i++%s) {\n%s}"),
    TEST_AT_BOTTOM("int i = 0;\ndo {\n%2$s%1$s} while (++i < n);");

    private final String template;

    LoopForm(String template) {
        this.template = template;
    }

    /** Otherwise {@code continue} would skip the cursors. */
    boolean allowsContinue() {
        return this != TEST_AT_BOTTOM;
    }

    String around(String body, List<String> advances) {
        String format = allowsContinue() ? ", %s" : "    %s;\n";
        return template.formatted(advances.stream().map(format::formatted).collect(joining()), body.indent(4));
    }
}
