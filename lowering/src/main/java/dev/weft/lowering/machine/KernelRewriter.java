package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Instruction.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Rebuilds a kernel with some instructions changed or dropped, for a target's peepholes. */
public final class KernelRewriter {
    private final Map<Value, Value> replaced;
    private final Function<Instruction, Optional<Form>> rule;
    private final Map<Instruction, Instruction> rebuilt = new HashMap<>();

    private KernelRewriter(Map<Value, Value> replaced, Function<Instruction, Optional<Form>> rule) {
        this.replaced = replaced;
        this.rule = rule;
    }

    /** The rule gives each instruction's new form, in terms of the old kernel's values, or nothing to drop it. */
    public static Kernel rewrite(Kernel kernel, Function<Instruction, Optional<Form>> rule) {
        return rewrite(kernel, Map.of(), rule);
    }

    /** The same, with every use of some values redirected, for example to an output that the rule adds. */
    public static Kernel rewrite(
            Kernel kernel, Map<Value, Value> replaced, Function<Instruction, Optional<Form>> rule) {
        KernelRewriter rewriter = new KernelRewriter(replaced, rule);
        return new Kernel(
                kernel.streams(),
                rewriter.statements(kernel.body()),
                rewriter.statements(kernel.epilogue()),
                kernel.results().stream().map(rewriter::value).toList());
    }

    /** How many operands, assignments and results name each value. */
    public static Map<Value, Integer> useCounts(Kernel kernel) {
        Map<Value, Integer> uses = new HashMap<>();
        kernel.results().forEach(result -> uses.merge(result, 1, Integer::sum));
        countUses(kernel.body(), uses);
        countUses(kernel.epilogue(), uses);
        return uses;
    }

    private static void countUses(List<Statement> statements, Map<Value, Integer> uses) {
        for (Statement statement : statements) {
            switch (statement) {
                case Instruction instruction -> instruction.operands().forEach(v -> uses.merge(v, 1, Integer::sum));
                case Statement.Assign assign -> uses.merge(assign.value(), 1, Integer::sum);
                case Statement.Append append -> uses.merge(append.flags(), 1, Integer::sum);
                case Statement.Stop stop -> uses.merge(stop.flags(), 1, Integer::sum);
                case Statement.Leave leave -> uses.merge(leave.flag(), 1, Integer::sum);
                case Statement.Repeat repeat -> countUses(repeat.body(), uses);
                case Statement.Sweep sweep -> countUses(sweep.body(), uses);
                case Statement.When when -> countUses(when.body(), uses);
                case Statement.Rounds rounds -> countUses(rounds.body(), uses);
                case Statement.Advance _, Statement.Require _ -> {}
            }
        }
    }

    private List<Statement> statements(List<Statement> statements) {
        List<Statement> result = new ArrayList<>();
        for (Statement statement : statements) {
            switch (statement) {
                case Instruction old -> rule.apply(old).ifPresent(form -> result.add(instruction(old, form)));
                case Statement.Repeat(int minimum, var body) ->
                    result.add(new Statement.Repeat(minimum, statements(body)));
                case Statement.When(Node condition, var body) ->
                    result.add(new Statement.When(condition, statements(body)));
                case Statement.Assign(var variable, Value value) ->
                    result.add(new Statement.Assign(variable, value(value)));
                case Statement.Sweep(int width, var body) -> result.add(new Statement.Sweep(width, statements(body)));
                case Statement.Append(int stream, Value flags, int bitsPerLane) ->
                    result.add(new Statement.Append(stream, value(flags), bitsPerLane));
                case Statement.Stop(Value flags) -> result.add(new Statement.Stop(value(flags)));
                case Statement.Leave(Value flag) -> result.add(new Statement.Leave(value(flag)));
                case Statement.Rounds(Node round, Node count, var body) ->
                    result.add(new Statement.Rounds(round, count, statements(body)));
                case Statement.Advance _, Statement.Require _ -> result.add(statement);
            }
        }
        return List.copyOf(result);
    }

    private Instruction instruction(Instruction old, Form form) {
        Instruction instruction = new Instruction(
                form.withOperands(form.operands().stream().map(this::value).toList()));
        rebuilt.put(old, instruction);
        return instruction;
    }

    private Value value(Value value) {
        if (replaced.getOrDefault(value, value) instanceof Value.Output(Instruction old, int index)) {
            Instruction instruction = rebuilt.get(old);
            if (instruction == null) {
                throw new IllegalStateException(old + " was dropped, but is still used");
            }
            return instruction.output(index);
        }
        return value;
    }
}
