package dev.weft.tests.generated;

import static java.util.stream.Collectors.joining;

import dev.weft.tests.generated.Choices.Pruning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A random class with one {@link dev.weft.tests.harness.Case}, the static method {@value #METHOD}. */
public final class Program {
    public static final String METHOD = "run";

    private static final String TEMPLATE = """
            import dev.weft.tests.harness.Case;
            import dev.weft.tests.harness.Case.*;
            import java.lang.invoke.*;
            import java.nio.*;
            import java.util.Objects;

            class %s {
            %s    @Case
                static %s %s(%s) {
            %s    }
            }
            """;

    private final long seed;
    private final Dialect dialect;
    private final Map<Choices.Id, Choices.Id> replacements;
    private final Choices choices;
    private final String source;

    private Program(long seed, Dialect dialect, Map<Choices.Id, Choices.Id> replacements) {
        this.seed = seed;
        this.dialect = dialect;
        this.replacements = replacements;
        this.choices = Choices.root(seed, replacements);
        this.source = write(className(), choices, dialect);
    }

    public static Program generate(long seed, Dialect dialect) {
        return new Program(seed, dialect, Map.of());
    }

    public String className() {
        return "Program" + Long.toUnsignedString(seed);
    }

    public String source() {
        return source;
    }

    List<Pruning> prunings() {
        return choices.prunings();
    }

    Program pruned(Pruning pruning) {
        Map<Choices.Id, Choices.Id> more = new HashMap<>(replacements);
        more.put(pruning.place(), pruning.replacement());
        return new Program(seed, dialect, more);
    }

    private static String write(String className, Choices c, Dialect wanted) {
        if (wanted == Dialect.STRAIGHT) {
            Unrolled code = new Unrolled(c);
            return TEMPLATE.formatted(
                    className,
                    "",
                    "long",
                    METHOD,
                    code.parameters(),
                    code.body().indent(8));
        }
        if (wanted == Dialect.TEXT) {
            TextLoop code = new TextLoop(c);
            return TEMPLATE.formatted(
                    className,
                    "",
                    "long",
                    METHOD,
                    code.parameters(),
                    code.body().indent(8));
        }
        if (wanted == Dialect.NEST) {
            LoopNest nest = new LoopNest(c);
            return TEMPLATE.formatted(
                    className,
                    "",
                    "long",
                    METHOD,
                    LoopNest.PARAMETERS.formatted(nest.element()),
                    nest.body().indent(8));
        }
        Dialect dialect = wanted == Dialect.RUNNING ? Dialect.FULL : wanted;
        Scope scope = new Scope();
        Palette palette = Palette.choose(c.next("palette"), dialect);
        List<Sequence> inputs = Stream.of("a", "b", "c")
                .map(name -> new Sequence(name, c.next("sequence"), palette, dialect, false))
                .toList();
        List<Sequence> outputs = Stream.of("x", "y")
                .map(name -> new Sequence(name, c.next("sequence"), palette, dialect, true))
                .toList();
        LoopForm form = c.percent(50) ? c.among(LoopForm.USUAL) : LoopForm.LESS;
        Statements statements = new Statements(scope, palette, dialect, inputs, outputs, form.allowsContinue());
        String body =
                wanted == Dialect.RUNNING ? statements.runningBody(c.next("body")) : statements.body(c.next("body"));

        List<Sequence> used = Stream.concat(inputs.stream(), outputs.stream())
                .filter(Sequence::isUsed)
                .toList();
        List<String> lines = new ArrayList<>();
        used.forEach(sequence -> lines.addAll(sequence.declare(scope)));
        scope.parameter("@Count int", "n");
        // The profile then has one short count, as for a loop over a cipher's block.
        if (dialect == Dialect.FULL && c.percent(12)) {
            lines.addFirst("n = Math.min(n, %d);".formatted(c.oneOf(16, 8, 12, 18, 32, 48, 63, 64, 100)));
        }
        if (dialect == Dialect.FULL && form == LoopForm.LESS && c.percent(20)) {
            form = c.among(LoopForm.UNUSUAL);
        }
        List<String> code = new ArrayList<>();
        code.add(form.around(
                body, used.stream().flatMap(s -> s.advance().stream()).toList(), scope));
        if (dialect == Dialect.FULL) {
            Surroundings surroundings = new Surroundings(scope);
            code.addAll(0, surroundings.pieces(c.next("surroundings"), 40));
            code.addAll(surroundings.pieces(c.next("surroundings"), 75, 35));
        }
        scope.accumulators()
                .forEach((total, initial) -> lines.add("%s %s = %s;".formatted(total.type(), total, initial)));
        lines.addAll(code);
        List<Term> totals = List.copyOf(scope.accumulators().keySet());
        String resultType = totals.isEmpty()
                ? "void"
                : totals.size() == 1 ? totals.getFirst().type().toString() : "Object[]";
        if (!totals.isEmpty()) {
            String names = totals.stream().map(Term::text).collect(joining(", "));
            lines.add("return " + (totals.size() == 1 ? names : "new Object[] {" + names + "}") + ";");
        }
        return TEMPLATE.formatted(
                className,
                scope.members().stream().map(member -> member.indent(4) + "\n").collect(joining()),
                resultType,
                METHOD,
                String.join(", ", scope.parameters()),
                String.join("\n", lines).indent(8));
    }
}
