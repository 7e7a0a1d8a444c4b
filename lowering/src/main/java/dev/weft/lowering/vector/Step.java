package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values of some consecutive iterations, computed on demand. A node that computes something has a home: the lanes
 * that the layout gives its family. A node that only moves bytes has none, and dissolves into the gather of whoever
 * wants it, so any chain of loading, splitting, widening, packing and interleaving is one shuffle.
 */
final class Step {
    /** The values that live in the kernel's variables, from one step to the next. */
    interface State {
        /** Where a CARRIED node starts, as of the step's first iteration. */
        Source.Register carried(Node node);

        /** What a CARRIED node takes over from the iteration before. Only delays are in steps of more than one. */
        Node next(Node carried);

        /** In every I32 lane, how many iterations lie before the pointers. */
        Value iterationsDone();

        /** One register of a family of SCANs. */
        Value scanned(Step step, List<Node> family, int register);
    }

    private record Home(Node leader, int register) {}

    private final Context context;
    private final Graph graph;
    private final Emitter emitter;
    private final Recipe recipe;
    private final StepMemory memory;
    private final State state;
    private final int first;
    private final @Nullable Node active;
    private final Rounds rounds;
    private final Lane free;
    private final Lane zero;
    private final Map<Integer, Placement> placements = new HashMap<>();
    private final Map<Home, Value> homes = new HashMap<>();
    private final Map<Node, Boolean> uniform = new HashMap<>();
    private final Map<Node, Value> broadcasts = new HashMap<>();
    private final Map<List<Node>, Value> tables = new HashMap<>();

    /** The last two arguments are as for {@link StepMemory}. */
    Step(Context context, Recipe recipe, State state, int first, @Nullable Node active) {
        this.context = context;
        this.graph = context.kernel().graph();
        this.emitter = context.emitter();
        this.recipe = recipe;
        this.memory = new StepMemory(context.target(), emitter, context.kernel().streams(), recipe, first, active);
        this.state = state;
        this.first = first;
        this.active = active;
        this.free = new Lane(graph.leaf(Op.UNDEFINED, Type.I8, 0), 0);
        this.zero = new Lane(graph.constant(Type.I8, 0), 0);
        this.rounds = new Rounds(this, context, first);
    }

    Recipe recipe() {
        return recipe;
    }

    StepMemory memory() {
        return memory;
    }

    Lane free() {
        return free;
    }

    /** Writes the scalar checks that come before any load. */
    void check() {
        rounds.check(0);
    }

    /** How many registers a family fills. */
    int registers(List<Node> family) {
        return placement(Families.leader(family).type(), family.size()).registers();
    }

    /** One register of an argument that has its family's type. */
    Value argument(List<Node> family, int position, int register) {
        Type type = Families.leader(family).type();
        return vector(operand(family, position, type, register), type);
    }

    /** Computes a node now, so that an inner loop finds it done. */
    void prepare(Node node) {
        for (Node part : Families.computed(node)) {
            IntStream.range(0, recipe.iterations()).forEach(iteration -> start(part, iteration));
        }
    }

    /** Writes some code whose values cannot be used after it. */
    void inScope(Runnable contents) {
        Set<Home> outside = Set.copyOf(homes.keySet());
        contents.run();
        homes.keySet().retainAll(outside);
    }

    /** Some nodes in every iteration, as registers of lanes in the layout's order. The rest hold {@code filler}. */
    List<List<Lane>> spread(List<Node> nodes, Type lane, Lane filler) {
        Placement placement = placement(lane, nodes.size());
        return IntStream.range(0, placement.registers())
                .mapToObj(register -> placement.lanes(register, nodes, filler))
                .toList();
    }

    /** In a partial step, the mask of the lanes that really run in one register of a {@link #spread}. */
    @Nullable
    Value running(Type lane, int members, int register) {
        long before = (long) register * laneCount(lane);
        return active == null
                ? null
                : emitter.firstLanes(lane, active.apply(Op.MUL, members).apply(Op.SUB, before));
    }

    /** A register of lanes. A node narrower than its lane fills the low bytes, and missing lanes are free. */
    Value vector(List<Lane> lanes, Type type) {
        Node only = lanes.getFirst().node();
        if (only.isInvariant()
                && only.type().bytes() == type.bytes()
                && lanes.stream().allMatch(lane -> lane.node().equals(only) || lane.equals(free))) {
            return broadcast(only);
        }
        return asItIs(lanes, type).orElseGet(() -> gather(sources(lanes, type)));
    }

    /** Most operands are the home of one family, which shows without following each byte. */
    private Optional<Value> asItIs(List<Lane> lanes, Type type) {
        Node first = lanes.getFirst().node();
        if (first.type() != type || !hasPlainHome(first)) {
            return Optional.empty();
        }
        List<Node> family = recipe.families().of(first);
        Placement placement = placement(type, family.size());
        int register = placement.register(lanes.getFirst().iteration(), family.indexOf(first));
        return placement.holds(register, family, lanes, free) ? Optional.of(home(family, register)) : Optional.empty();
    }

    private static boolean hasPlainHome(Node node) {
        return !node.isInvariant()
                && !node.op().movesBytes()
                && node.type() != Type.BOOL
                && switch (node.op()) {
                    case MEMBER, CARRIED, PARTIAL, SAT_NARROW, USAT_NARROW, CONVERT -> false;
                    default -> true;
                };
    }

    /** A register whose lanes add up to an invariant. */
    Value asSum(Node invariant) {
        List<Lane> lanes =
                new ArrayList<>(Collections.nCopies(laneCount(invariant.type()), new Lane(invariant.constant(0), 0)));
        lanes.set(0, new Lane(invariant, 0));
        return vector(lanes, invariant.type());
    }

    Value inFirstLane(Node node, int iteration) {
        return vector(List.of(new Lane(node, iteration)), node.type());
    }

    Value mask(List<Lane> conditions, Type type) {
        Node leader = conditions.getFirst().node();
        if (!leader.isInvariant() && Families.laneType(leader).bytes() == type.bytes()) {
            List<Node> family = recipe.families().of(leader);
            Placement placement = placement(type, family.size());
            int register = placement.register(conditions.getFirst().iteration(), family.indexOf(leader));
            if (placement.holds(register, family, conditions, free)) {
                return home(family, register);
            }
        }
        return emitter.vectorToMask(type, gather(sources(conditions, type)));
    }

    /** A register whose lanes are the same in every iteration, but differ from each other: a table or a part of one. */
    Value table(List<Node> entries) {
        Value known = tables.get(entries);
        if (known != null) {
            return known;
        }
        Type type = entries.getFirst().type();
        List<List<Node>> terms = entries.stream().map(Step::xorTerms).toList();
        Value sum = term(terms, 0, type);
        for (int i = 1; i < terms.stream().mapToInt(List::size).max().orElse(0); i++) {
            sum = emitter.apply(Op.XOR, type, sum, term(terms, i, type));
        }
        tables.put(entries, sum);
        return sum;
    }

    /** Selects the instructions for a node that computes something, ahead of any demand. */
    void computeNow(Node node) {
        for (int iteration = 0; iteration < recipe.iterations(); iteration++) {
            Source unused = start(node, iteration);
        }
    }

    /** Whether nothing will look at a byte. */
    boolean isUndefined(Node node, int index) {
        return origin(node, 0, index).node().is(Op.UNDEFINED);
    }

    /** The bytes of a register of lanes. */
    List<Source> sources(List<Lane> lanes, Type type) {
        List<Source> sources = new ArrayList<>(Collections.nCopies(recipe.vectorSize(), Source.ANY));
        long[] literals = new long[recipe.vectorSize()];
        boolean hasLiterals = false;
        Source.Register start = null;
        Lane started = free;
        for (int at = 0; at < lanes.size() * type.bytes(); at++) {
            Lane lane = lanes.get(at / type.bytes());
            Lane origin = origin(lane.node(), lane.iteration(), lane.firstByte() + at % type.bytes());
            Node node = origin.node();
            if (node.isConstant()) {
                literals[at] = node.type() == Type.BOOL
                        ? -node.immediate()
                        : (byte) (node.immediate() >> (8 * origin.firstByte()));
                hasLiterals |= literals[at] != 0;
                sources.set(at, Source.ZERO);
            } else if (node.is(Op.MEMBER)) {
                sources.set(at, memory.byteOf(node, origin.iteration(), origin.firstByte()));
            } else if (!node.is(Op.UNDEFINED)) {
                if (start == null || !started.node().equals(node) || started.iteration() != origin.iteration()) {
                    start = start(node, origin.iteration());
                    started = origin;
                }
                // Every byte of a mask's lane is the same, so a wider lane just repeats them.
                int index = start.index()
                        + origin.firstByte() % Families.laneType(node).bytes();
                sources.set(at, new Source.Register(start.value(), index));
            }
        }
        if (hasLiterals) {
            Value constant = emitter.constant(Bytes.of(literals.length, Type.I8, at -> literals[at]));
            for (int at = 0; at < literals.length; at++) {
                if (sources.get(at) instanceof Source.Zero) {
                    sources.set(at, new Source.Register(constant, at));
                }
            }
        }
        return sources;
    }

    /** Follows a byte back through the nodes that only move it. */
    private Lane origin(Node node, int iteration, int index) {
        if (node.type() != Type.BOOL && index >= node.type().bytes()) {
            return free;
        }
        if (node.isInvariant()) {
            return new Lane(node, iteration, index);
        }
        return switch (node.op()) {
            case BYTE -> origin(node.arg(0), iteration, (int) node.immediate());
            case CARRIED -> iteration == 0 ? new Lane(node, 0, index) : origin(state.next(node), iteration - 1, index);
            case CONCAT -> origin(node.arg(index), iteration, 0);
            case TRUNC, REINTERPRET -> origin(node.arg(0), iteration, index);
            case ZEXT -> index < node.arg(0).type().bytes() ? origin(node.arg(0), iteration, index) : zero;
            default -> new Lane(node, iteration, index);
        };
    }

    /** Where the first byte of a computed node is. */
    private Source.Register start(Node node, int iteration) {
        if (node.is(Op.CARRIED)) {
            return state.carried(node);
        }
        if (node.is(Op.PARTIAL)) {
            return start(rounds.ownerOf(node), iteration);
        }
        List<Node> family = recipe.families().of(node);
        Type lane = Families.laneType(node);
        boolean narrows = node.is(Op.SAT_NARROW)
                || node.is(Op.USAT_NARROW)
                || (node.is(Op.CONVERT) && node.arg(0).type().bytes() > lane.bytes());
        Type placed = narrows ? node.arg(0).type() : lane;
        Placement placement = placement(placed, family.size());
        int member = family.indexOf(node);
        int register = placement.register(iteration, member);
        int at = placement.lane(iteration, member) * lane.bytes();
        if (node.isInvariant()) {
            return new Source.Register(broadcast(node), at);
        }
        if (narrows && !node.is(Op.CONVERT)) {
            // Two registers are packed into one, and each fills half of every block.
            int half = Layout.BLOCK / 2;
            int blockStart = at / half * Layout.BLOCK;
            int halfStart = register % 2 * half;
            int firstOfPair = register & ~1;
            return new Source.Register(home(family, firstOfPair), blockStart + halfStart + at % half);
        }
        Value home = home(family, register);
        return new Source.Register(node.type() == Type.BOOL ? emitter.maskToVector(lane, home) : home, at);
    }

    private Value home(List<Node> family, int register) {
        Home key = new Home(Families.leader(family), register);
        Value value = homes.get(key);
        if (value == null) {
            value = compute(family, register);
            homes.put(key, value);
        }
        return value;
    }

    private Value compute(List<Node> family, int register) {
        Node node = Families.leader(family);
        Type type = Families.laneType(node);
        Type from = node.args().isEmpty() ? type : node.arg(0).type();
        IntFunction<List<Lane>> operand = i -> operand(family, i, type, register);
        if (node.type() == Type.BOOL && !node.op().isComparison()) {
            return emitter.combineMasks(node.op(), type, each(node, i -> mask(operand.apply(i), type)));
        }
        return switch (node.op()) {
            case ITERATION -> iteration(register);
            case ROUND -> emitter.broadcast(type, new Value.Scalar(node));
            case FINAL -> rounds.register(family, register);
            case SCAN -> state.scanned(this, family, register);
            case SEXT -> {
                List<Lane> narrow = operand.apply(0);
                yield emitter.signExtend(from, type, sources(narrow, from).subList(0, narrow.size() * from.bytes()));
            }
            case CONVERT -> {
                Type wider = from.bytes() > type.bytes() ? from : type;
                yield emitter.convert(from, type, vector(operand(family, 0, wider, register), from));
            }
            case SAT_NARROW, USAT_NARROW -> {
                int next = Math.min(register + 1, placement(from, family.size()).registers() - 1);
                yield emitter.narrow(
                        node.op(),
                        type,
                        vector(operand(family, 0, from, register), from),
                        vector(operand(family, 0, from, next), from));
            }
            case SELECT ->
                emitter.select(
                        type,
                        mask(operand.apply(0), type),
                        vector(operand.apply(1), type),
                        vector(operand.apply(2), type));
            case LOOKUP ->
                lookUp(
                        vector(operand.apply(0), type),
                        node.args().subList(1, node.args().size()));
            case S_BOX -> emitter.apply(Op.AES_SUB, Type.I128, gather(unshiftRows(sources(operand.apply(0), type))));
            case AFFINE -> {
                List<Node> columns = IntStream.range(0, recipe.vectorSize())
                        .mapToObj(i -> node.arg(1 + i % Byte.SIZE))
                        .toList();
                yield emitter.affine(vector(operand.apply(0), type), table(columns), (int) node.immediate() & 255);
            }
            case SHA -> emitter.sha(ShaStep.of(node), each(node, i -> vector(operand.apply(i), type)));
            case ADD, SUB -> {
                Value[] terms = each(node, i -> vector(operand.apply(i), type));
                if (!SignedSums.areMixed(family)) {
                    yield emitter.apply(node.op(), type, terms);
                }
                List<Lane> signs = placement(type, family.size()).lanes(register, SignedSums.signs(family), free);
                yield SignedSums.emit(context, type, terms[0], vector(signs, type), terms[1]);
            }
            default -> emitter.apply(node.op(), type, each(node, i -> vector(operand.apply(i), type)));
        };
    }

    /** An argument of each lane of a family's register. One that never changes fills the empty lanes too. */
    private List<Lane> operand(List<Node> family, int position, Type placed, int register) {
        List<Node> operands = recipe.families().operands(family, position);
        Node leader = operands.getFirst();
        return isUniform(leader) && operands.stream().allMatch(leader::equals)
                ? Collections.nCopies(laneCount(placed), new Lane(leader, 0))
                : placement(placed, family.size()).lanes(register, operands, free);
    }

    private boolean isUniform(Node node) {
        Boolean known = uniform.get(node);
        if (known == null) {
            known = node.isInvariant()
                    || (node.is(Op.MEMBER)
                            ? memory.isUniform(node.stream())
                            : node.op().movesBytes() && node.args().stream().allMatch(this::isUniform));
            uniform.put(node, known);
        }
        return known;
    }

    private Value iteration(int register) {
        List<Lane> lanes = placement(Type.I32, 1).lanes(register, List.of(graph.iteration()), free);
        Value inStep = emitter.constant(Bytes.of(
                recipe.vectorSize(), Type.I32, i -> (long) first + lanes.get(i).iteration()));
        return emitter.apply(Op.ADD, Type.I32, state.iterationsDone(), inStep);
    }

    /** The instruction that substitutes bytes also shifts AES's rows, so each byte starts that far ahead. */
    private static List<Source> unshiftRows(List<Source> bytes) {
        int rows = 4;
        return IntStream.range(0, bytes.size())
                .mapToObj(
                        at -> bytes.get(at - at % Layout.BLOCK + Math.floorMod(at - rows * (at % rows), Layout.BLOCK)))
                .toList();
    }

    private Value lookUp(Value index, List<Node> entries) {
        if (entries.getFirst().is(Op.FLAGS)) {
            return emitter.lookUpInBlocks(index, new FlagTable(this, emitter, entries).compute());
        }
        List<Value> registers = new ArrayList<>();
        for (int at = 0; at < entries.size(); at += recipe.vectorSize()) {
            registers.add(table(entries.subList(at, Math.min(entries.size(), at + recipe.vectorSize()))));
        }
        return emitter.lookUp(index, registers, entries.size());
    }

    private Value broadcast(Node node) {
        return broadcasts.computeIfAbsent(node, _ -> {
            Type lane = Families.laneType(node);
            if (node.isConstant() || node.is(Op.UNDEFINED)) {
                long bits = node.type() == Type.BOOL ? -node.immediate() : node.immediate();
                return emitter.constant(Bytes.of(recipe.vectorSize(), lane, _ -> bits));
            }
            Node scalar = node.type() == Type.BOOL
                    ? node.select(graph.int32(-1), graph.int32(0))
                    : lane.bytes() >= Type.I32.bytes() ? node : node.to(Op.ZEXT, Type.I32);
            return emitter.broadcast(lane, new Value.Scalar(scalar));
        });
    }

    Value gather(List<Source> bytes) {
        Value whole = null;
        for (int i = 0; i < bytes.size(); i++) {
            if (bytes.get(i) instanceof Source.Register(Value value, int index)
                    && index == i
                    && (whole == null || whole.equals(value))) {
                whole = value;
            } else if (!(bytes.get(i) instanceof Source.Any)) {
                return emitter.gather(bytes);
            }
        }
        return whole == null ? broadcast(free.node()) : whole;
    }

    private Placement placement(Type lane, int members) {
        return placements.computeIfAbsent(
                members * Type.I128.bytes() + lane.bytes() - 1, _ -> new Placement(recipe, lane.bytes(), members));
    }

    private int laneCount(Type lane) {
        return recipe.vectorSize() / lane.bytes();
    }

    private Value term(List<List<Node>> terms, int index, Type type) {
        return gather(sources(
                terms.stream()
                        .map(sum -> new Lane(index < sum.size() ? sum.get(index) : graph.constant(type, 0), 0))
                        .toList(),
                type));
    }

    /** In memory order, so that the n-th terms of neighbouring entries make a simple shuffle. */
    private static List<Node> xorTerms(Node node) {
        if (!node.is(Op.XOR) || node.isInvariant()) {
            return List.of(node);
        }
        return node.args().stream()
                .flatMap(arg -> xorTerms(arg).stream())
                .sorted(Comparator.comparingLong(term -> term.is(Op.MEMBER) ? term.immediate() : Long.MAX_VALUE))
                .toList();
    }

    private static Value[] each(Node node, IntFunction<Value> operand) {
        return IntStream.range(0, node.args().size()).mapToObj(operand).toArray(Value[]::new);
    }
}
