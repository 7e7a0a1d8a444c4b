package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Printer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The text form of a kernel. {@code r3} is an instruction's output, {@code x0} a variable and {@code p1} a pointer. */
public final class KernelPrinter {
    private final Printer scalars;
    private final Map<Value, String> names = new HashMap<>();

    private KernelPrinter(Origin origin) {
        this.scalars = new Printer(origin, List.of());
    }

    public static String print(Kernel kernel, Origin origin) {
        KernelPrinter printer = new KernelPrinter(origin);
        String text = printer.list(kernel.body());
        if (!kernel.results().isEmpty()) {
            text += printer.nest("epilogue", kernel.epilogue()) + "\nresults " + printer.text(kernel.results()) + "\n";
        }
        // The longer scalar expressions have got names by now.
        return printer.scalars + text;
    }

    private String list(List<Statement> statements) {
        StringBuilder text = new StringBuilder();
        statements.forEach(statement -> text.append(text(statement)).append('\n'));
        return text.toString();
    }

    private String nest(String head, List<Statement> statements) {
        return (head + "\n" + list(statements).indent(4)).stripTrailing();
    }

    private String text(Statement statement) {
        return switch (statement) {
            case Instruction instruction -> text(instruction);
            case Statement.Repeat(int minimum, var body) -> nest("repeat while " + minimum + " remain", body);
            case Statement.When(Node condition, var body) -> nest("if " + text(condition), body);
            case Statement.Rounds(Node round, Node count, var body) ->
                nest("for " + text(round) + " < " + text(count), body);
            case Statement.Require(Node condition, int iteration) ->
                "leave unless " + text(condition) + (iteration == 0 ? "" : " @" + iteration);
            case Statement.Advance(Node iterations) -> "advance " + text(iterations);
            case Statement.Assign(Value variable, Value value) -> text(variable) + " = " + text(value);
            case Statement.Sweep(int width, var body) -> nest("sweep by " + width, body);
            case Statement.Append append -> "move p%d past %s".formatted(append.stream(), text(append.flags()));
            case Statement.Stop(Value flags) -> "stop at the first of " + text(flags);
            case Statement.Leave(Value flag) -> "leave if " + text(flag);
        };
    }

    private String text(Instruction instruction) {
        List<String> operands = new ArrayList<>();
        instruction.operands().forEach(operand -> operands.add(text(operand)));
        if (instruction.address() != null) {
            operands.add(instruction.address().toString());
        }
        if (instruction.data() != null) {
            operands.add("constant");
        }
        if (instruction.immediate() != 0) {
            operands.add("#" + instruction.immediate());
        }
        List<Value> outputs = IntStream.range(0, instruction.outputs().size())
                .mapToObj(instruction::output)
                .toList();
        return ((outputs.isEmpty() ? "" : text(outputs) + " = ") + instruction + " " + String.join(", ", operands))
                .strip();
    }

    private String text(List<Value> values) {
        return String.join(", ", values.stream().map(this::text).toList());
    }

    private String text(Value value) {
        return switch (value) {
            case Value.Output _ -> {
                String fresh = "r" + names.size();
                yield names.computeIfAbsent(value, _ -> fresh);
            }
            case Value.Variable variable -> "x" + variable.number();
            case Value.Scalar(Node node) -> text(node);
        };
    }

    private String text(Node node) {
        return scalars.text(node);
    }
}
