package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.analysis.Slopes;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.calc.IntegerLessThanNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.calc.UnsignedRightShiftNode;
import jdk.graal.compiler.nodes.extended.FixedValueAnchorNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.graal.compiler.replacements.nodes.BitCountNode;
import jdk.graal.compiler.replacements.nodes.CountTrailingZerosNode;
import jdk.graal.compiler.word.WordCastNode;
import jdk.vm.ci.meta.JavaKind;

/**
 * Replaces a kernel node with branches, loops and instructions for Graal to lay out and allocate. No safepoint is added
 * this late, so the collector cannot move an array while the kernel points into it.
 */
public final class KernelExpansion {
    private static final double LEAVES_EARLY = 0.0001;

    /** Enough for Graal to align a loop and to keep spills out of it. */
    private static final double REPEATS = 0.98;

    /** Of a sweep, which is short. */
    private static final double GOES_ON = 0.7;

    private static final double IS_WIDE_ENOUGH = 0.8;

    /** Something that the statements change. */
    private sealed interface Slot {}

    private record Remaining() implements Slot {}

    /** The iterations that are done or remain. Only a kernel that stops exactly has it. */
    private record Offered() implements Slot {}

    private record Pointer(int stream) implements Slot {}

    private record Variable(Value.Variable variable) implements Slot {}

    private record Round(Node round) implements Slot {}

    /** A read or an indexed stream, and the iteration that it is for. */
    private record InLane(Object what, int iteration) {}

    /** A way to the epilogue. */
    private record Departure(EndNode end, Map<Slot, ValueNode> slots) {}

    private final KernelNode node;
    private final KernelNode.Contents contents;
    private final List<Stream> streams;
    private final Map<Value, ValueNode> outputs;
    private final Deque<LoopBeginNode> loops = new ArrayDeque<>();
    private final List<Departure> departures = new ArrayList<>();
    private final Map<Slot, ValueNode> slots = new LinkedHashMap<>();
    private final Cursor cursor;
    private final KernelReads reads;

    /** The reads and pointers of the current step and round so far. A value that was checked is never read again. */
    private final Map<InLane, ValueNode> known = new HashMap<>();

    private KernelExpansion(KernelNode node, CoreProviders providers) {
        this.reads = new KernelReads(node.contents().target(), providers);
        this.node = node;
        this.contents = node.contents();
        this.streams = contents.kernel().streams();
        this.outputs = contents.outputs();
        this.cursor = Cursor.before(node);
    }

    public static void expand(KernelNode node, CoreProviders providers) {
        new KernelExpansion(node, providers).run();
    }

    private void run() {
        Kernel kernel = contents.kernel();
        slots.put(new Remaining(), scalar(contents.count()));
        if (kernel.stopsExactly()) {
            slots.put(new Offered(), scalar(contents.count()));
        }
        for (int i = 0; i < streams.size(); i++) {
            if (!streams.get(i).isIndexed()) {
                slots.put(new Pointer(i), startOf(i, 0));
            }
        }
        statements(kernel.body());
        departures.add(depart(cursor));
        join(departures);
        statements(kernel.epilogue());

        for (KernelNode.Result result :
                node.usages().filter(KernelNode.Result.class).snapshot()) {
            result.replaceAndDelete(value(kernel.results().get(result.index())));
        }
        ValueNode offered = slots.getOrDefault(new Offered(), scalar(contents.count()));
        node.replaceAtUsages(cursor.add(SubNode.create(offered, get(new Remaining()), NodeView.DEFAULT)));
        FixedNode next = node.next();
        node.setNext(null);
        cursor.finish(next);
        node.safeDelete();
    }

    private ValueNode startOf(int stream, int iteration) {
        ScalarCode code = code(iteration);
        ValueNode offset = code.value(contents.offsets().get(stream));
        ValueNode object = code.value(streams.get(stream).memory());
        if (object.isNullConstant()) {
            return offset;
        }
        ValueNode base = once(
                new InLane(object, 0),
                () -> cursor.append(WordCastNode.objectToUntrackedPointer(object, JavaKind.Long)));
        // The header's size comes last, where an address can take it in.
        return offset instanceof AddNode header
                        && header.getY().isConstant()
                        && streams.get(stream).isIndexed()
                ? sum(sum(base, header.getX()), header.getY())
                : sum(base, offset);
    }

    private ValueNode pointer(int number, int iteration) {
        Stream stream = streams.get(number);
        if (!stream.isIndexed() || (iteration == 0 && slots.containsKey(new Pointer(number)))) {
            return get(new Pointer(number));
        }
        return once(new InLane(number, iteration), () -> {
            Node step = IndexedPointers.steps(stream).get(stream.start().graph().iteration());
            return iteration == 0 || step == null
                    ? startOf(number, iteration)
                    : sum(pointer(number, iteration - 1), scalar(step));
        });
    }

    private ValueNode once(InLane key, Supplier<ValueNode> compute) {
        ValueNode value = known.get(key);
        if (value == null) {
            value = compute.get();
            known.put(key, value);
        }
        return value;
    }

    private void statements(List<Statement> statements) {
        for (Statement statement : statements) {
            switch (statement) {
                case Instruction instruction -> instruction(instruction);
                case Statement.Assign(Value.Variable variable, Value value) ->
                    slots.put(new Variable(variable), value(value));
                case Statement.Advance(Node iterations) -> advance(iterations);
                case Statement.Append append -> append(append);
                case Statement.When(Node condition, List<Statement> body) -> when(condition, body);
                case Statement.Repeat(int minimum, List<Statement> body) -> repeat(minimum, body);
                case Statement.Leave(Value flag) -> leaveIf(flag);
                case Statement.Require(Node condition, int iteration) ->
                    leaveUnless(code(iteration).condition(condition));
                case Statement.Rounds inner -> rounds(inner);
                case Statement.Sweep sweep -> sweep(sweep);
                case Statement.Stop _ -> throw new IllegalArgumentException("only a sweep can stop");
            }
        }
    }

    private void instruction(Instruction instruction) {
        Address address = instruction.address();
        ValueNode pointer = address == null ? null : pointer(address.stream(), address.iteration());
        Instruction emitted = instruction;
        // A table starts just after its array's header, and the address has room for that.
        if (address != null && pointer instanceof AddNode sum && fitsAddress(sum.getY())) {
            emitted = new Instruction(instruction.form().at(address.plus((int)
                    sum.getY().asJavaConstant().asLong())));
            pointer = sum.getX();
        }
        InstructionNode machine = cursor.append(new InstructionNode(
                contents.target(),
                emitted,
                instruction.operands().stream().map(this::value).toList(),
                pointer));
        for (int i = 0; i < instruction.outputs().size(); i++) {
            outputs.put(
                    instruction.output(i), i == 0 ? machine : cursor.append(new InstructionNode.Output(machine, i)));
        }
    }

    private boolean fitsAddress(ValueNode offset) {
        return contents.target().foldsDisplacements()
                && offset.isJavaConstant()
                && Long.compareUnsigned(offset.asJavaConstant().asLong(), Short.MAX_VALUE) < 0;
    }

    /** The anchors keep each sum next to its loop's branch, instead of in a block of its own on the back edge. */
    private void advance(Node iterations) {
        Map<Slot, ValueNode> steps = new LinkedHashMap<>();
        for (int i = 0; i < streams.size(); i++) {
            if (streams.get(i).stride() != 0
                    && !streams.get(i).isIndexed()
                    && !streams.get(i).isPacked()) {
                steps.put(
                        new Pointer(i),
                        scalar(iterations
                                .to(Op.SEXT, Type.I64)
                                .apply(Op.MUL, streams.get(i).stride())));
            }
        }
        steps.put(new Remaining(), scalar(iterations.apply(Op.NEG)));
        known.clear();
        steps.forEach((slot, step) -> {
            ValueNode moved = sum(get(slot), step);
            slots.put(slot, loops.isEmpty() ? moved : cursor.append(new FixedValueAnchorNode(moved)));
        });
    }

    private void append(Statement.Append append) {
        Node bits = contents.count().graph().leaf(Op.DONE, Type.I32, 0);
        ScalarCode code = code();
        code.bind(bits, cursor.add(new BitCountNode(value(append.flags()))));
        Node bytes = bits.apply(Op.MUL, streams.get(append.stream()).stride())
                .apply(Op.USHR, Integer.numberOfTrailingZeros(append.bitsPerLane()));
        Slot pointer = new Pointer(append.stream());
        slots.put(pointer, sum(get(pointer), code.value(bytes.to(Op.ZEXT, Type.I64))));
    }

    private void when(Node condition, List<Statement> body) {
        boolean holdsLoop = body.stream().anyMatch(Statement.Repeat.class::isInstance);
        Departure skipped = depart(cursor.require(code().condition(condition), holdsLoop ? 0.9 : 0.6));
        statements(body);
        join(List.of(skipped, depart(cursor)));
    }

    private void repeat(int minimum, List<Statement> body) {
        known.clear();
        loop(List.copyOf(slots.keySet()), () -> {
            statements(body);
            ValueNode tooFew = cursor.add(ConstantNode.forInt(minimum));
            return cursor.add(IntegerLessThanNode.create(get(new Remaining()), tooFew, NodeView.DEFAULT));
        });
    }

    /** @param body writes the loop's body, and gives the condition that ends it */
    private void loop(List<Slot> changed, Supplier<LogicNode> body) {
        LoopBeginNode loop = cursor.beginLoop();
        List<ValuePhiNode> phis = changed.stream()
                .map(slot -> Cursor.phi(loop, List.of(get(slot))))
                .toList();
        for (int i = 0; i < phis.size(); i++) {
            slots.put(changed.get(i), phis.get(i));
        }
        loops.push(loop);
        LogicNode ends = body.get();
        loops.pop();
        Cursor again = cursor.require(ends, 1 - REPEATS);
        again.repeat(loop, phis, changed.stream().map(this::get).toList());
        cursor.append(new LoopExitNode(loop));
    }

    private void rounds(Statement.Rounds inner) {
        ValueNode count = scalar(inner.count());
        Slot round = new Round(inner.round());
        slots.put(round, cursor.add(ConstantNode.forInt(0)));
        Map<Slot, ValueNode> steps = new LinkedHashMap<>();
        for (int number : streamsOf(inner.body())) {
            Stream stream = streams.get(number);
            Node step = stream.loops() == inner.round().loops()
                    ? IndexedPointers.steps(stream).get(inner.round())
                    : null;
            if (step != null) {
                slots.put(new Pointer(number), startOf(number, 0));
                steps.put(new Pointer(number), scalar(step));
            }
        }
        steps.put(round, cursor.add(ConstantNode.forInt(1)));
        List<Slot> changed = new ArrayList<>(steps.keySet());
        for (Statement statement : inner.body()) {
            if (statement instanceof Statement.Assign assign && slots.containsKey(new Variable(assign.variable()))) {
                changed.add(new Variable(assign.variable()));
            }
        }
        Set<InLane> outside = Set.copyOf(known.keySet());
        loop(changed, () -> {
            statements(inner.body());
            steps.forEach(
                    (slot, step) -> slots.put(slot, cursor.append(new FixedValueAnchorNode(sum(get(slot), step)))));
            return cursor.add(IntegerEqualsNode.create(get(round), count, NodeView.DEFAULT));
        });
        known.keySet().retainAll(outside);
        slots.keySet().removeAll(steps.keySet());
    }

    private static List<Integer> streamsOf(List<Statement> statements) {
        return Kernel.instructions(statements).stream()
                .flatMap(instruction -> Optional.ofNullable(instruction.address()).stream())
                .map(Address::stream)
                .distinct()
                .toList();
    }

    /** Once nothing remains it goes straight to the epilogue, so what follows is reached only with too few in all. */
    private void sweep(Statement.Sweep sweep) {
        Departure skipped = depart(cursor.require(isAtLeast(new Offered(), sweep.width()), IS_WIDE_ENOUGH));
        LoopBeginNode loop = cursor.beginLoop();
        Map<Slot, ValuePhiNode> phis = new LinkedHashMap<>();
        slots.forEach((slot, value) -> phis.put(slot, Cursor.phi(loop, List.of(value))));
        slots.putAll(phis);
        Node back = remaining().apply(Op.SUB, sweep.width()).apply(Op.MIN, 0);
        ValueNode backedUp = scalar(back);
        advance(back);

        int at = sweep.body()
                .indexOf(sweep.body().stream()
                        .filter(Statement.Stop.class::isInstance)
                        .findFirst()
                        .orElseThrow());
        statements(sweep.body().subList(0, at));
        ValueNode flags = value(((Statement.Stop) sweep.body().get(at)).flags());
        ValueNode none = cursor.add(ConstantNode.defaultForKind(flags.getStackKind()));
        Cursor flagged = cursor.require(cursor.add(IntegerEqualsNode.create(flags, none, NodeView.DEFAULT)), GOES_ON);
        statements(sweep.body().subList(at + 1, sweep.body().size()));
        leaveSweep(loop, cursor.require(isAtLeast(new Remaining(), 1), GOES_ON), departures);
        goRound(loop, phis, cursor);

        slots.putAll(phis);
        cutOffer(flags, backedUp);
        List<Departure> narrower = new ArrayList<>(List.of(skipped));
        leaveSweep(loop, flagged.require(isAtLeast(new Remaining(), 1), GOES_ON), departures);
        leaveSweep(loop, flagged.require(isAtLeast(new Offered(), sweep.width()), IS_WIDE_ENOUGH), narrower);
        goRound(loop, phis, flagged);
        join(narrower);
    }

    /** A flag among the repeated iterations means that another thread has written there. They stay done. */
    private void cutOffer(ValueNode flags, ValueNode backedUp) {
        ValueNode zeros = cursor.add(CountTrailingZerosNode.create(flags));
        Node unflagged = contents.count().graph().leaf(Op.DONE, Type.I32, 0);
        ScalarCode code = code();
        code.bind(
                unflagged,
                sum(
                        flags.getStackKind() == JavaKind.Long
                                ? cursor.add(
                                        UnsignedRightShiftNode.create(zeros, ConstantNode.forInt(2), NodeView.DEFAULT))
                                : zeros,
                        backedUp));
        Node left = unflagged.apply(Op.MAX, 0);
        slots.put(new Offered(), sum(get(new Offered()), code.value(left.apply(Op.SUB, remaining()))));
        slots.put(new Remaining(), code.value(left));
    }

    private void leaveSweep(LoopBeginNode loop, Cursor path, List<Departure> destination) {
        path.append(new LoopExitNode(loop));
        destination.add(depart(path));
    }

    private void goRound(LoopBeginNode loop, Map<Slot, ValuePhiNode> phis, Cursor path) {
        path.repeat(
                loop,
                List.copyOf(phis.values()),
                phis.keySet().stream().map(this::get).toList());
    }

    private LogicNode isAtLeast(Slot slot, int least) {
        return cursor.add(IntegerLessThanNode.create(ConstantNode.forInt(least - 1), get(slot), NodeView.DEFAULT));
    }

    private Node remaining() {
        return contents.count().graph().leaf(Op.REMAINING, Type.I32, 0);
    }

    private void leaveIf(Value flag) {
        ValueNode zero = cursor.add(ConstantNode.forInt(0));
        leaveUnless(cursor.add(IntegerEqualsNode.create(value(flag), zero, NodeView.DEFAULT)));
    }

    private void leaveUnless(LogicNode stays) {
        if (stays.isTautology()) {
            return;
        }
        Cursor leaving = cursor.require(stays, 1 - LEAVES_EARLY);
        loops.forEach(loop -> leaving.append(new LoopExitNode(loop)));
        departures.add(depart(leaving));
    }

    private Departure depart(Cursor path) {
        return new Departure(path.end(List.of()).end(), new LinkedHashMap<>(slots));
    }

    /** A variable that is not assigned on every path is not read afterwards. */
    private void join(List<Departure> paths) {
        List<Slot> shared = paths.getFirst().slots().keySet().stream()
                .filter(slot -> paths.stream().allMatch(path -> path.slots().containsKey(slot)))
                .toList();
        List<Edge> edges = paths.stream()
                .map(path -> new Edge(
                        path.end(), shared.stream().map(path.slots()::get).toList()))
                .toList();
        List<ValueNode> merged = cursor.merge(edges, _ -> null);
        slots.clear();
        known.clear();
        for (int i = 0; i < shared.size(); i++) {
            slots.put(shared.get(i), merged.get(i));
        }
    }

    private ValueNode value(Value value) {
        return switch (value) {
            case Value.Output _ -> Objects.requireNonNull(outputs.get(value), "an output is used before it is made");
            case Value.Variable variable -> get(new Variable(variable));
            case Value.Scalar(Node scalar) -> scalar(scalar);
        };
    }

    private ValueNode get(Slot slot) {
        return Objects.requireNonNull(slots.get(slot), () -> slot + " is not assigned on every path");
    }

    private ValueNode sum(ValueNode x, ValueNode y) {
        return cursor.add(AddNode.create(x, y, NodeView.DEFAULT));
    }

    private ValueNode scalar(Node scalar) {
        return code().value(scalar);
    }

    /** For the current statement only, since the next may see other pointers. */
    private ScalarCode code() {
        return code(0);
    }

    /** The same, as of an iteration that lies ahead of the pointers. */
    private ScalarCode code(int iteration) {
        ScalarCode code = new ScalarCode(cursor, (leaf, scalars) -> switch (leaf.op()) {
            case POINTER -> get(new Pointer((int) leaf.immediate()));
            case REMAINING -> get(new Remaining());
            case ROUND -> get(new Round(leaf));
            case ITERATION ->
                scalars.value(contents.count()
                        .apply(Op.SUB, leaf.graph().leaf(Op.REMAINING, Type.I32, 0))
                        .apply(Op.ADD, iteration));
            default ->
                once(
                        new InLane(leaf, Slopes.moves(leaf, leaf.graph().iteration()) ? iteration : 0),
                        () -> reads.read(leaf, scalars));
        });
        for (int i = 0; i < contents.inputs().size(); i++) {
            code.bind(contents.inputs().get(i), node.arguments.get(i));
        }
        return code;
    }
}
