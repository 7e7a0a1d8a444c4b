package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.Plan;
import dev.weft.plugin.compiler.lift.Kinds;
import dev.weft.plugin.compiler.lift.Trace;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import dev.weft.targets.graal.GraalTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.extended.BranchProbabilityNode;
import jdk.vm.ci.meta.JavaKind;
import org.jspecify.annotations.Nullable;

/** The high-tier code for one plan: its checks, its kernel, and the values after it. */
public final class PlanCode {
    private static final double CHECK_PASSES = 0.999;

    private final Heap heap;
    private final Supplier<FrameState> state;
    private final Cursor cursor;
    private final ScalarCode code;
    private final Map<Value, ValueNode> outputs = new HashMap<>();
    private @Nullable KernelNode kernel;

    /** @param state from which the interpreter can go on while no kernel has run */
    public PlanCode(Cursor cursor, Heap heap, Supplier<FrameState> state) {
        this.state = state;
        this.heap = heap;
        this.cursor = cursor;
        this.code = new ScalarCode(cursor, this::supply);
    }

    /** Computes any of the plan's scalar nodes; DONE and RESULT once the kernel has run. */
    public ScalarCode scalars() {
        return code;
    }

    /** Continues where all the conditions hold, and gives the paths on which one does not. */
    public List<Cursor> check(List<Node> conditions) {
        return conditions.stream()
                .flatMap(condition -> check(condition, CHECK_PASSES).stream())
                .toList();
    }

    List<Cursor> check(Node condition, double probability) {
        List<Cursor> failures = new ArrayList<>();
        if (condition.is(Op.AND)) {
            condition.args().forEach(part -> failures.addAll(check(part, Math.sqrt(probability))));
        } else if (condition.is(Op.LINEAR)) {
            failures.addAll(new LinearTableCode(condition, this, heap, state).check());
        } else if (!condition.isConstant(1)) {
            failures.add(cursor.require(shortCircuit(condition), probability));
        }
        return failures;
    }

    private LogicNode shortCircuit(Node condition) {
        return switch (condition.op()) {
            case OR ->
                LogicNode.or(
                        shortCircuit(condition.arg(0)),
                        shortCircuit(condition.arg(1)),
                        BranchProbabilityNode.FREQUENT_PROFILE);
            case AND ->
                LogicNode.and(
                        shortCircuit(condition.arg(0)),
                        shortCircuit(condition.arg(1)),
                        BranchProbabilityNode.FREQUENT_PROFILE);
            default -> code.condition(condition);
        };
    }

    /**
     * Appends the kernel. No deoptimization may come between it and the next frame state.
     *
     * @param later the nodes that will be computed afterwards, whose reads must see memory as it is now
     */
    public void runKernel(Plan plan, GraalTarget target, List<Node> later) {
        runKernel(plan.kernel(), plan.count(), target, later);
    }

    /** The same for a part of a kernel, which may use the values of the parts before it. No safepoint may part them. */
    public void runKernel(Kernel part, Node count, GraalTarget target, List<Node> later) {
        invariantParts(later).forEach(code::value);
        List<Stream> streams = part.streams();
        List<Node> offsets = streams.stream()
                .map(stream -> heap.byteOffset(stream.space(), stream.start()))
                .toList();
        List<Node> used = new ArrayList<>(offsets);
        used.add(count);
        streams.forEach(stream -> used.add(stream.memory()));
        streams.stream()
                .filter(Stream::isIndexed)
                .forEach(stream -> used.addAll(IndexedPointers.steps(stream).values()));
        collectScalars(part.body(), used);
        collectScalars(part.epilogue(), used);
        part.results().forEach(result -> collectScalar(result, used));
        List<Node> inputs = invariantParts(used);
        kernel = cursor.append(new KernelNode(
                new KernelNode.Contents(part, target, inputs, offsets, count, outputs),
                inputs.stream().map(code::value).toList()));
    }

    /** Continues where the last kernel's first result is zero, and gives the path on which it is not. */
    public Cursor checkResultIsZero() {
        ValueNode result = cursor.add(new KernelNode.Result(Objects.requireNonNull(kernel), 0, JavaKind.Int));
        return cursor.require(cursor.add(new IntegerEqualsNode(result, ConstantNode.forInt(0))), CHECK_PASSES);
    }

    /**
     * Gives a cell its new value, with no branch on that value, which may be a cipher's state. Where the original code
     * may not have written the cell, another thread may own it, and an exchange leaves that thread's value alone.
     *
     * @param ran whether the kernel did any iteration
     */
    public void writeBack(Trace.Cell cell, Node promoted, Node ran, Supplier<FrameState> after) {
        ValueNode value = code.value(promoted);
        List<Edge> paths = new ArrayList<>();
        if (cell.isAlwaysWritten()) {
            check(ran, CHECK_PASSES).forEach(skipped -> paths.add(skipped.end(List.of())));
            heap.write(cell.place(), value, after.get(), code);
        } else {
            heap.exchange(cell.place(), value, after.get(), code);
        }
        paths.add(cursor.end(List.of()));
        List<ValueNode> unused = cursor.merge(paths, _ -> after.get());
    }

    /** Stores to an element that the checks have covered, on a branch. */
    public void storeIf(Node place, Node promoted, Node condition, Supplier<FrameState> after) {
        ValueNode value = code.value(promoted);
        place.args().forEach(code::value);
        Cursor skipped = cursor.require(code.condition(condition), 0.5);
        heap.write(place, value, after.get(), code);
        List<ValueNode> unused = cursor.merge(List.of(cursor.end(List.of()), skipped.end(List.of())), _ -> after.get());
    }

    /** The same for all the cells of a loop, with one store for eight bytes that come from one word. */
    void writeBack(List<Trace.Cell> cells, List<Node> promoted, Node ranNone, Supplier<FrameState> after) {
        UnaryOperator<Node> havingRun = Nodes.replacer(Map.of(ranNone, ranNone.constant(0)));
        Map<Node, Node> writes = new LinkedHashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            if (cells.get(i).isAlwaysWritten()) {
                writes.put(cells.get(i).place(), havingRun.apply(promoted.get(i)));
            } else {
                writeBack(cells.get(i), promoted.get(i), ranNone.apply(Op.NOT), after);
            }
        }
        if (writes.isEmpty()) {
            return;
        }
        List.copyOf(writes.keySet()).forEach(first -> mergeBytes(first, writes));
        writes.values().forEach(code::value);
        List<Edge> paths = new ArrayList<>();
        check(ranNone.apply(Op.NOT), CHECK_PASSES).forEach(skipped -> paths.add(skipped.end(List.of())));
        writes.forEach((place, value) -> heap.write(place, code.value(value), after.get(), code));
        paths.add(cursor.end(List.of()));
        List<ValueNode> unused = cursor.merge(paths, _ -> after.get());
    }

    private static void mergeBytes(Node first, Map<Node, Node> writes) {
        if (!first.is(Op.LOAD) || first.space() != Space.BYTES || !first.arg(1).isConstant()) {
            return;
        }
        Graph graph = first.graph();
        List<Node> places = IntStream.range(0, Long.BYTES)
                .mapToObj(i -> graph.load(
                        Type.I8, Space.BYTES, first.arg(0), first.arg(1).apply(Op.ADD, i), 0))
                .toList();
        if (writes.keySet().containsAll(places)) {
            Node word = graph.concat(places.stream()
                    .map(place -> Objects.requireNonNull(writes.get(place)).to(Op.TRUNC, Type.I8))
                    .toList());
            if (word.is(Op.RESULT)) {
                places.forEach(writes::remove);
                writes.put(graph.load(Type.I64, Space.BYTES, first.arg(0), first.arg(1), 0), word);
            }
        }
    }

    private ValueNode supply(Node leaf, ScalarCode scalars) {
        return switch (leaf.op()) {
            case DONE -> Objects.requireNonNull(kernel);
            case RESULT -> {
                var result = new KernelNode.Result(
                        Objects.requireNonNull(kernel), (int) leaf.immediate(), Kinds.onStack(leaf.type()));
                yield scalars.normalize(cursor.add(result), leaf.type());
            }
            default -> heap.supply(leaf, scalars);
        };
    }

    /** The largest invariant subexpressions, but for constants. */
    private static List<Node> invariantParts(List<Node> roots) {
        List<Node> parts = new ArrayList<>(roots);
        Nodes.reachable(roots, node -> !node.isInvariant()).forEach(node -> parts.addAll(node.args()));
        return parts.stream()
                .filter(node -> node.isInvariant() && !node.isConstant())
                .distinct()
                .toList();
    }

    private static void collectScalars(List<Statement> statements, List<Node> found) {
        for (Statement statement : statements) {
            switch (statement) {
                case Instruction instruction ->
                    instruction.operands().forEach(operand -> collectScalar(operand, found));
                case Statement.Assign assign -> collectScalar(assign.value(), found);
                case Statement.Append append -> collectScalar(append.flags(), found);
                case Statement.Stop stop -> collectScalar(stop.flags(), found);
                case Statement.Leave leave -> collectScalar(leave.flag(), found);
                case Statement.Require check -> found.add(check.condition());
                case Statement.Rounds rounds -> {
                    found.add(rounds.count());
                    collectScalars(rounds.body(), found);
                }
                case Statement.Advance advance -> found.add(advance.iterations());
                case Statement.Repeat repeat -> collectScalars(repeat.body(), found);
                case Statement.Sweep sweep -> collectScalars(sweep.body(), found);
                case Statement.When when -> {
                    found.add(when.condition());
                    collectScalars(when.body(), found);
                }
            }
        }
    }

    private static void collectScalar(Value value, List<Node> found) {
        if (value instanceof Value.Scalar(Node node)) {
            found.add(node);
        }
    }
}
