package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Collects a kernel's statements. It gives a repeated instruction its earlier result, puts invariant ones in front of
 * the loop, and drops unused ones, so that instruction selection need think of none of this.
 */
public final class KernelBuilder {
    private static final class Block {
        final boolean repeats;
        final List<Statement> statements = new ArrayList<>();
        final Map<Form, Instruction> invariants = new HashMap<>();

        Block(boolean repeats) {
            this.repeats = repeats;
        }
    }

    private final Graph graph;
    private final List<Stream> streams;
    private final List<Block> open = new ArrayList<>(List.of(new Block(false)));
    private final Set<Instruction> invariant = new HashSet<>();
    /** The other instructions since the last statement that could change what they give. */
    private final Map<Form, Instruction> recent = new HashMap<>();

    private final List<Statement> heldStores = new ArrayList<>();

    private boolean holdingStores;
    private List<Statement> body = List.of();
    private int variables;

    public KernelBuilder(Graph graph, List<Stream> streams) {
        this.graph = graph;
        this.streams = streams;
    }

    public Graph graph() {
        return graph;
    }

    public List<Stream> streams() {
        return streams;
    }

    public Node remaining() {
        return graph.leaf(Op.REMAINING, Type.I32, 0);
    }

    /** The condition that at least so many iterations remain. */
    public Node atLeast(int iterations) {
        return remaining().apply(Op.LT, iterations).apply(Op.NOT);
    }

    /** Adds an instruction with one output, and gives that. */
    public Value value(Form form) {
        return add(form).output(0);
    }

    public Instruction add(Form form) {
        if (isInvariant(form)) {
            return addInvariant(form);
        }
        Instruction instruction = recent.get(form);
        if (instruction == null) {
            instruction = new Instruction(form);
            if (instruction.isStore()) {
                heldStores.add(instruction);
                releaseStores();
            } else {
                open.getLast().statements.add(instruction);
                recent.put(form, instruction);
            }
        }
        return instruction;
    }

    /** Adds some instructions with their stores moved to the end, so that every load sees memory as it was. */
    public void storesLast(Runnable contents) {
        boolean wasHolding = holdingStores;
        holdingStores = true;
        contents.run();
        holdingStores = wasHolding;
        releaseStores();
    }

    /** Adds some instructions but for their stores, and gives those. None may be to a packed stream. */
    List<Form> withoutStores(Runnable contents) {
        List<Form> stores = new ArrayList<>();
        storesLast(() -> {
            int earlier = heldStores.size();
            contents.run();
            List<Statement> own = heldStores.subList(earlier, heldStores.size());
            own.forEach(store -> stores.add(((Instruction) store).form()));
            own.clear();
        });
        return stores;
    }

    private void releaseStores() {
        if (!holdingStores && !heldStores.isEmpty()) {
            open.getLast().statements.addAll(heldStores);
            heldStores.clear();
            recent.keySet().removeIf(earlier -> earlier.address() != null);
        }
    }

    public Value.Variable variable(Value initial) {
        Value.Variable variable = new Value.Variable(variables++, initial.shape());
        assign(variable, initial);
        return variable;
    }

    public void assign(Value.Variable variable, Value value) {
        open.getLast().statements.add(new Statement.Assign(variable, value));
        recent.keySet().removeIf(earlier -> earlier.operands().contains(variable));
    }

    public void advance(Node iterations) {
        open.getLast().statements.add(new Statement.Advance(iterations));
        recent.clear();
    }

    /** It keeps its place among the stores. */
    public void append(int stream, Value flags, int bitsPerLane) {
        heldStores.add(new Statement.Append(stream, flags, bitsPerLane));
        releaseStores();
    }

    public void leaveIf(Value flag) {
        open.getLast().statements.add(new Statement.Leave(flag));
    }

    public void when(Node condition, Runnable contents) {
        List<Statement> nested = nest(false, contents);
        open.getLast().statements.add(new Statement.When(condition, nested));
    }

    /** See {@link Statement.Repeat}: the first round is not tested for. */
    public void repeat(int minimum, Runnable contents) {
        List<Statement> nested = nest(true, contents);
        open.getLast().statements.add(new Statement.Repeat(minimum, nested));
    }

    public void require(Node condition, int iteration) {
        open.getLast().statements.add(new Statement.Require(condition, iteration));
    }

    public void rounds(Node round, Node count, Runnable contents) {
        List<Statement> nested = nest(true, contents);
        open.getLast().statements.add(new Statement.Rounds(round, count, nested));
    }

    public void sweep(int width, Runnable contents) {
        List<Statement> nested = nest(true, contents);
        open.getLast().statements.add(new Statement.Sweep(width, nested));
    }

    public void stopAt(Value flags) {
        open.getLast().statements.add(new Statement.Stop(flags));
    }

    /** Ends the body. What is added from now on is the epilogue. */
    public void startEpilogue() {
        body = open.removeLast().statements;
        open.add(new Block(false));
        recent.clear();
    }

    public Kernel finish(List<Value> results) {
        Set<Instruction> live = new HashSet<>();
        results.forEach(result -> keep(result, live));
        List<Statement> epilogue = withoutDead(open.getLast().statements, live);
        return new Kernel(streams, withoutDead(body, live), epilogue, results);
    }

    /** Whether a value is the same throughout the kernel. */
    public boolean isInvariant(Value value) {
        return switch (value) {
            case Value.Output output -> invariant.contains(output.instruction());
            case Value.Scalar scalar -> scalar.node().isInvariant();
            case Value.Variable _ -> false;
        };
    }

    private boolean isInvariant(Form form) {
        Address address = form.address();
        return !form.outputs().isEmpty()
                && (address == null || streams.get(address.stream()).isFixed())
                && form.operands().stream().allMatch(this::isInvariant);
    }

    private Instruction addInvariant(Form form) {
        for (Block block : open) {
            Instruction known = block.invariants.get(form);
            if (known != null) {
                return known;
            }
        }
        Block home = open.reversed().stream()
                .filter(block -> !block.repeats)
                .findFirst()
                .orElseThrow();
        Instruction instruction = new Instruction(form);
        home.statements.add(instruction);
        home.invariants.put(form, instruction);
        invariant.add(instruction);
        return instruction;
    }

    private List<Statement> nest(boolean repeats, Runnable contents) {
        recent.clear();
        open.add(new Block(repeats));
        contents.run();
        recent.clear();
        return open.removeLast().statements;
    }

    private static List<Statement> withoutDead(List<Statement> statements, Set<Instruction> live) {
        List<Statement> kept = new ArrayList<>();
        for (Statement statement : statements.reversed()) {
            if (statement instanceof Instruction unused && !unused.isStore() && !live.contains(unused)) {
                continue;
            }
            switch (statement) {
                case Instruction instruction -> instruction.operands().forEach(operand -> keep(operand, live));
                case Statement.Assign assign -> keep(assign.value(), live);
                case Statement.Append append -> keep(append.flags(), live);
                case Statement.Stop stop -> keep(stop.flags(), live);
                case Statement.Leave leave -> keep(leave.flag(), live);
                case Statement.Repeat _,
                        Statement.When _,
                        Statement.Advance _,
                        Statement.Rounds _,
                        Statement.Require _,
                        Statement.Sweep _ -> {}
            }
            kept.add(
                    switch (statement) {
                        case Statement.Repeat(int minimum, var nested) ->
                            new Statement.Repeat(minimum, withoutDead(nested, live));
                        case Statement.When(Node condition, var nested) ->
                            new Statement.When(condition, withoutDead(nested, live));
                        case Statement.Rounds(Node round, Node count, var nested) ->
                            new Statement.Rounds(round, count, withoutDead(nested, live));
                        case Statement.Sweep(int width, var nested) ->
                            new Statement.Sweep(width, withoutDead(nested, live));
                        default -> statement;
                    });
        }
        return List.copyOf(kept.reversed());
    }

    private static void keep(Value value, Set<Instruction> live) {
        if (value instanceof Value.Output output) {
            live.add(output.instruction());
        }
    }
}
