package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.compiler.tables.ConstantTables;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.ParameterNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.ValuePhiNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.BinaryNode;
import jdk.graal.compiler.nodes.calc.MulNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.gc.BarrierSet;
import jdk.graal.compiler.nodes.gc.CardTableBarrierSet;
import jdk.graal.compiler.nodes.gc.G1BarrierSet;
import jdk.graal.compiler.nodes.gc.NoBarrierSet;
import jdk.graal.compiler.nodes.java.LoadFieldNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.graal.compiler.nodes.util.GraphUtil;
import jdk.vm.ci.hotspot.HotSpotResolvedObjectType;
import jdk.vm.ci.meta.ConstantReflectionProvider;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.Local;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.jspecify.annotations.Nullable;

/** What the JVM knows about lifted code: its names, its profile and its constant arrays. */
public final class SourceOrigin implements Origin {
    /** No pass looks at a larger table, and a snapshot of one would be slow. */
    private static final int MAX_TABLE = 1 << 13;

    private static final Map<Class<?>, Op> SPELLED =
            Map.of(AddNode.class, Op.ADD, SubNode.class, Op.SUB, MulNode.class, Op.MUL);
    private static final int MAX_SPELLED_DEPTH = 4;

    private final Hosts hosts;
    private final CoreProviders providers;
    private final Settings settings;
    private final FrameState state;
    private final int line;
    private final OptionalDouble expectedTrips;
    private final List<Node> initials;
    private final ConstantTables proof;
    private boolean runsOnce;
    private final Map<JavaConstant, Optional<Table>> tables = new HashMap<>();

    /**
     * @param state at the start of the lifted code
     * @param initials of the carried values, which are named after them
     */
    public SourceOrigin(
            Hosts hosts,
            CoreProviders providers,
            Settings settings,
            FrameState state,
            int line,
            OptionalDouble expectedTrips,
            List<Node> initials) {
        this.hosts = hosts;
        this.providers = providers;
        this.settings = settings;
        this.state = state;
        this.line = line;
        this.expectedTrips = expectedTrips;
        this.initials = initials;
        this.proof = new ConstantTables(state.graph()::recordMethod);
    }

    public static SourceOrigin ofStraightLine(
            Hosts hosts, CoreProviders providers, Settings settings, FrameState state, int line) {
        SourceOrigin origin =
                new SourceOrigin(hosts, providers, settings, state, line, OptionalDouble.of(1), List.of());
        origin.runsOnce = true;
        return origin;
    }

    /** Whether the collector lets a kernel load a reference with a plain instruction. */
    public static boolean canReadRows(CoreProviders providers) {
        BarrierSet barriers = providers.getPlatformConfigurationProvider().getBarrierSet();
        return barriers instanceof CardTableBarrierSet
                || barriers instanceof G1BarrierSet
                || barriers instanceof NoBarrierSet;
    }

    @Override
    public boolean allowsRowReads() {
        return canReadRows(providers);
    }

    @Override
    public int line() {
        return line;
    }

    @Override
    public boolean runsOnce() {
        return runsOnce;
    }

    @Override
    public OptionalDouble expectedTrips() {
        return expectedTrips;
    }

    @Override
    public OptionalDouble probability(Node condition) {
        return hosts.probability(condition);
    }

    @Override
    public Node onFirstEntry(Node node) {
        return Nodes.rewriter(
                        part -> hosts.meaning(part) instanceof Host.Initial(ValuePhiNode phi) && part.type() != Type.REF
                                ? spellOut(phi.valueAt(0), part.type(), MAX_SPELLED_DEPTH)
                                : part)
                .apply(node);
    }

    /** Shows a value's last few operations, so that two cursors that start from one offset can be compared. */
    private Node spellOut(ValueNode value, Type type, int depth) {
        if (value.isJavaConstant()) {
            return hosts.graph().constant(type, Kinds.bits(value.asJavaConstant()));
        }
        Op op = SPELLED.get(value.getClass());
        return op != null && depth > 0 && type.isInteger() && value instanceof BinaryNode binary
                ? spellOut(binary.getX(), type, depth - 1).apply(op, spellOut(binary.getY(), type, depth - 1))
                : hosts.node(new Host.Outside(value), type);
    }

    @Override
    public String name(Node node) {
        return switch (hosts.meaning(node)) {
            case Host.Outside(ValueNode value) -> name(value);
            case Host.Initial(ValuePhiNode phi) -> name(phi);
            case Host.Field(ResolvedJavaField field) ->
                field.isStatic() ? field.getName() : name(node.arg(0)) + "." + field.getName();
            case Host.Row() -> element(node);
            case Host.Fresh _ -> "a new array";
            case Host.TypeTest _ -> "the class of " + name(node.arg(0));
            case null ->
                switch (node.op()) {
                    case CARRIED ->
                        node.immediate() < initials.size() ? name(initials.get((int) node.immediate())) : "a variable";
                    case LOAD -> element(node);
                    case CONST -> node.type() == Type.REF ? "memory" : node.toString();
                    default -> "...";
                };
        };
    }

    private String element(Node access) {
        return name(access.arg(0)) + "[" + name(access.arg(1)) + "]";
    }

    private String name(ValueNode value) {
        return localName(value).orElseGet(() -> switch (GraphUtil.skipPi(value)) {
            case LoadFieldNode load ->
                (load.isStatic() ? "" : name(load.object()) + ".")
                        + load.field().getName();
            case LoadIndexedNode load -> name(load.array()) + "[...]";
            case ParameterNode parameter -> parameterName(parameter);
            case ConstantNode constant ->
                fieldHolding(constant.asJavaConstant())
                        .map(ResolvedJavaField::getName)
                        .orElse("a constant");
            case ValueNode other -> unnamed(other);
        });
    }

    private String unnamed(ValueNode value) {
        int slot = IntStream.range(0, state.localsSize())
                .filter(i -> holds(state, i, value))
                .findFirst()
                .orElse(-1);
        return slot >= 0 ? "local" + slot : "a temporary";
    }

    private Optional<String> localName(ValueNode value) {
        return Stream.iterate(state, Objects::nonNull, FrameState::outerFrameState)
                .flatMap(frame -> IntStream.range(0, frame.localsSize())
                        .filter(slot -> holds(frame, slot, value))
                        .mapToObj(slot -> localName(frame.getMethod(), slot, frame.bci)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static boolean holds(FrameState frame, int slot, ValueNode value) {
        return frame.localAt(slot) != null && GraphUtil.skipPi(frame.localAt(slot)) == value;
    }

    private static Optional<String> localName(ResolvedJavaMethod method, int slot, int bci) {
        return Optional.ofNullable(method.getLocalVariableTable())
                .map(table -> table.getLocal(slot, bci))
                .map(Local::getName);
    }

    private static String parameterName(ParameterNode parameter) {
        ResolvedJavaMethod method = parameter.graph().method();
        JavaKind[] kinds = method.getSignature().toParameterKinds(method.hasReceiver());
        int slot = Arrays.stream(kinds, 0, parameter.index())
                .mapToInt(JavaKind::getSlotCount)
                .sum();
        int position = parameter.index() + (method.hasReceiver() ? 0 : 1);
        return localName(method, slot, 0).orElse(position == 0 ? "this" : "arg" + position);
    }

    @Override
    public Optional<Table> table(Node array) {
        return constant(array).flatMap(constant -> tables.computeIfAbsent(constant, _ -> snapshot(constant, array)));
    }

    @Override
    public List<List<Long>> possibleContents(Node array) {
        List<Optional<List<Long>>> contents =
                field(array)
                        .filter(_ -> !settings.alwaysCheckTables())
                        .map(proof::copiedInto)
                        .orElse(List.of())
                        .stream()
                        .map(original -> read(original, null).flatMap(this::elements))
                        .toList();
        return contents.contains(Optional.empty())
                ? List.of()
                : contents.stream().flatMap(Optional::stream).toList();
    }

    private Optional<ResolvedJavaField> field(Node node) {
        return switch (hosts.meaning(node)) {
            case Host.Field(ResolvedJavaField field) -> Optional.of(field);
            case Host.Outside(ValueNode value)
            when GraphUtil.skipPi(value) instanceof LoadFieldNode load -> Optional.of(load.field());
            case null, default -> Optional.empty();
        };
    }

    private Optional<Table> snapshot(JavaConstant array, Node node) {
        return elements(array).map(elements -> new Table(elements, !settings.alwaysCheckTables() && isProved(node)));
    }

    private Optional<List<Long>> elements(JavaConstant array) {
        ConstantReflectionProvider heap = providers.getConstantReflection();
        Integer length = heap.readArrayLength(array);
        if (length == null
                || length > MAX_TABLE
                || !providers
                        .getMetaAccess()
                        .lookupJavaType(array)
                        .getComponentType()
                        .isPrimitive()) {
            return Optional.empty();
        }
        return Optional.of(IntStream.range(0, length)
                .mapToObj(i -> Kinds.bits(heap.readArrayElement(array, i)))
                .toList());
    }

    private boolean isProved(Node array) {
        return switch (hosts.meaning(array)) {
            case Host.Outside(ValueNode value) -> isProved(value);
            case Host.Row() -> isProved(array.arg(0));
            case null, default -> false;
        };
    }

    private boolean isProved(ValueNode array) {
        return switch (GraphUtil.skipPi(array)) {
            case ConstantNode constant ->
                fieldHolding(constant.asJavaConstant())
                        .filter(proof::isConstant)
                        .isPresent();
            case LoadIndexedNode row -> isProved(row.array());
            default -> false;
        };
    }

    /** The value that a node has now, if it can be reached from constants and static fields. */
    private Optional<JavaConstant> constant(Node node) {
        Optional<JavaConstant> value =
                switch (hosts.meaning(node)) {
                    case Host.Outside(ValueNode outside) -> constant(outside);
                    case Host.Field(ResolvedJavaField field) ->
                        field.isStatic()
                                ? read(field, null)
                                : constant(node.arg(0)).flatMap(holder -> read(field, holder));
                    case Host.Row()
                    when node.arg(1).isConstant() ->
                        row(constant(node.arg(0)), node.arg(1).immediate());
                    case null, default -> Optional.empty();
                };
        return value.filter(JavaConstant::isNonNull);
    }

    private Optional<JavaConstant> constant(ValueNode value) {
        return switch (GraphUtil.skipPi(value)) {
            case LoadFieldNode load when load.isStatic() -> read(load.field(), null);
            case LoadFieldNode load -> constant(load.object()).flatMap(holder -> read(load.field(), holder));
            case LoadIndexedNode load
            when load.index().isJavaConstant() ->
                row(constant(load.array()), load.index().asJavaConstant().asInt());
            case ValueNode other -> Optional.ofNullable(other.asJavaConstant());
        };
    }

    private Optional<JavaConstant> row(Optional<JavaConstant> rows, long index) {
        return rows.map(array -> providers.getConstantReflection().readArrayElement(array, (int) index));
    }

    private Optional<JavaConstant> read(ResolvedJavaField field, @Nullable JavaConstant holder) {
        return Optional.ofNullable(providers.getConstantReflection().readFieldValue(field, holder));
    }

    /** Graal folds a static final field away, so look for it in the classes of the code and in those around them. */
    private Optional<ResolvedJavaField> fieldHolding(JavaConstant constant) {
        StructuredGraph graph = state.graph();
        return Stream.concat(Stream.of(graph.method()), graph.getMethods().stream())
                .map(ResolvedJavaMethod::getDeclaringClass)
                .flatMap(type -> Stream.iterate(type, Objects::nonNull, SourceOrigin::outerIfLoaded))
                .distinct()
                .flatMap(type -> Arrays.stream(type.getStaticFields()))
                .filter(field -> field.isFinal()
                        && read(field, null).filter(constant::equals).isPresent())
                .findFirst();
    }

    /** By its name, since asking for the enclosing class would load it. */
    private static @Nullable ResolvedJavaType outerIfLoaded(ResolvedJavaType type) {
        int end = type.getName().lastIndexOf('$');
        if (end <= Math.max(0, type.getName().lastIndexOf('/')) + 1
                || Jvmci.mirror(type).isHidden()) {
            return null;
        }
        String name = type.getName().substring(0, end) + ";";
        return Jvmci.runtime().lookupType(name, (HotSpotResolvedObjectType) type, false)
                        instanceof ResolvedJavaType outer
                ? outer
                : null;
    }
}
