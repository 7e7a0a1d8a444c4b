package dev.weft.plugin.compiler.block;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Spreads a block's kernel among its checks. With an array for each round key, all checks in front would keep up to 15
 * rows alive, which is more than x86 has registers. The rounds write nothing, so each can run once its row has passed.
 *
 * <pre>
 * check row 0; check row 1; ...; xor row 0; aesenc row 1; ...; store
 *     =>    check row 0; xor row 0; check row 1; aesenc row 1; ...; store
 * </pre>
 */
final class Slices {
    /**
     * Some checks, and the code that may run after them. It may use the values of earlier slices.
     *
     * @param comparesTables whether its result must be zero for the rest to run
     */
    record Slice(List<Node> checks, Kernel code, boolean comparesTables) {}

    private final Kernel kernel;
    /** For each node, how many checks it takes to have seen all that look at it. */
    private final Map<Node, Integer> checksNeeded = new HashMap<>();

    private Slices(List<Node> checks, Kernel kernel) {
        this.kernel = kernel;
        for (int i = 0; i < checks.size(); i++) {
            for (Node node : Nodes.reachable(List.of(checks.get(i)))) {
                checksNeeded.put(node, i + 1);
            }
        }
    }

    /** In order. The last has the stores and the results, and none leaves early. */
    static List<Slice> of(List<Node> checks, Kernel kernel) {
        Slices slices = new Slices(checks, kernel);
        List<Slice> result = new ArrayList<>();
        List<Instruction> moved = new ArrayList<>();
        int checked = 0;
        for (Instruction instruction : slices.leadingToStore()) {
            int needed = Math.max(checked, slices.checksBefore(instruction));
            if (needed >= checks.size() || !instruction.operands().stream().allMatch(value -> isFrom(moved, value))) {
                break;
            }
            result.add(new Slice(
                    checks.subList(checked, needed),
                    slices.part(List.of(instruction), List.of(), List.of()),
                    /* comparesTables= */ false));
            moved.add(instruction);
            checked = needed;
        }
        List<Statement> rest = new ArrayList<>(kernel.body());
        rest.removeAll(moved);
        List<Node> unchecked = checks.subList(checked, checks.size());
        for (Statement statement : kernel.body()) {
            if (statement instanceof Statement.Leave(Value flag)) {
                List<Statement> comparison = rest.subList(0, rest.indexOf(statement)).stream()
                        .filter(Instruction.class::isInstance)
                        .toList();
                result.add(new Slice(
                        unchecked, slices.part(comparison, List.of(), List.of(flag)), /* comparesTables= */ true));
                rest.removeAll(comparison);
                rest.remove(statement);
                unchecked = List.of();
            }
        }
        result.add(new Slice(
                unchecked, slices.part(rest, kernel.epilogue(), kernel.results()), /* comparesTables= */ false));
        return result;
    }

    private static boolean isFrom(List<Instruction> instructions, Value value) {
        return value instanceof Value.Output output && instructions.contains(output.instruction());
    }

    /** The unbroken run of instructions before the first store. */
    private List<Instruction> leadingToStore() {
        List<Instruction> run = new ArrayList<>();
        for (Statement statement : kernel.body()) {
            switch (statement) {
                case Instruction store
                when store.isStore() -> {
                    return run;
                }
                case Instruction instruction -> run.add(instruction);
                default -> run.clear();
            }
        }
        return List.of();
    }

    /** The bounds checks of an array all look at it. Those of raw memory cannot be told from other checks. */
    private int checksBefore(Instruction instruction) {
        Address address = instruction.address();
        if (address == null) {
            return 0;
        }
        Stream stream = kernel.streams().get(address.stream());
        return stream.space() == Space.RAW
                ? Integer.MAX_VALUE
                : checksNeeded.getOrDefault(stream.memory(), Integer.MAX_VALUE);
    }

    /** A stream that the statements do not touch points nowhere, so that its array is neither read nor kept alive. */
    private Kernel part(List<Statement> statements, List<Statement> epilogue, List<Value> results) {
        Set<Integer> touched = Kernel.instructions(statements).stream()
                .map(Instruction::address)
                .filter(Objects::nonNull)
                .map(Address::stream)
                .collect(Collectors.toSet());
        List<Stream> streams = IntStream.range(0, kernel.streams().size())
                .mapToObj(i -> touched.contains(i) ? kernel.streams().get(i) : nowhere())
                .toList();
        return new Kernel(streams, statements, epilogue, results);
    }

    private Stream nowhere() {
        Graph graph = kernel.streams().getFirst().memory().graph();
        return new Stream(Space.RAW, graph.constant(Type.REF, 0), graph.constant(Type.I64, 0), 0, 0);
    }
}
