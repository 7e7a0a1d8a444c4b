package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.extended.JavaReadNode;
import jdk.graal.compiler.nodes.extended.JavaWriteNode;
import jdk.graal.compiler.nodes.extended.RawLoadNode;
import jdk.graal.compiler.nodes.extended.RawStoreNode;
import jdk.graal.compiler.nodes.extended.UnsafeMemoryLoadNode;
import jdk.graal.compiler.nodes.extended.UnsafeMemoryStoreNode;
import jdk.graal.compiler.nodes.java.AccessFieldNode;
import jdk.graal.compiler.nodes.java.ArrayLengthNode;
import jdk.graal.compiler.nodes.java.LoadFieldNode;
import jdk.graal.compiler.nodes.java.LoadIndexedNode;
import jdk.graal.compiler.nodes.java.StoreFieldNode;
import jdk.graal.compiler.nodes.java.StoreIndexedNode;
import jdk.graal.compiler.nodes.memory.OrderedMemoryAccess;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaField;

/**
 * The reads and writes of one execution. A field that is written, or an element that every iteration writes, is a
 * <em>cell</em>: its value is tracked like a local variable's, and it is named by the node that would read it.
 */
final class Memory {
    private final Hosts hosts;
    private final Graph graph;
    private final Guards guards;
    private final Values values;
    private final Region region;
    private final Set<Node> cells;
    private final Map<Node, Node> edge;
    private final Addresses addresses;
    private final List<Store> stores = new ArrayList<>();
    private final Set<Access> accesses = new LinkedHashSet<>();
    private final Set<Node> fields = new LinkedHashSet<>();
    private final Map<Node, Node> onEntry = new LinkedHashMap<>();
    private final Map<Node, Mask> writtenWhere = new HashMap<>();
    private Map<Node, Node> written = Map.of();
    private int storesBefore;
    private int freshArrays;

    /** Whether an element has turned out to be a cell after it was read as an invariant. */
    private boolean isOutdated;

    Memory(Hosts hosts, Guards guards, Values values, Region region, Choices choices, MetaAccessProvider meta) {
        this.hosts = hosts;
        this.graph = hosts.graph();
        this.guards = guards;
        this.values = values;
        this.region = region;
        this.cells = choices.cells;
        this.edge = choices.edge;
        this.addresses = new Addresses(hosts, guards, values, meta);
    }

    /** Executes a node, unless it is no access that the IR has. */
    boolean execute(FixedNode node) {
        if (node instanceof OrderedMemoryAccess access && access.ordersMemoryAccesses()) {
            throw Unliftable.ordered();
        }
        switch (node) {
            case ArrayLengthNode length -> values.bind(node, addresses.length(values.of(length.array())));
            case LoadFieldNode load -> values.bind(node, read(field(load)));
            case StoreFieldNode store ->
                write(
                        field(store),
                        region.repeats() && store.field().getJavaKind().isObject()
                                ? values.of(store.value())
                                : stored(store.value(), store.field().getJavaKind()));
            case LoadIndexedNode load when load.elementKind().isObject() -> values.bind(node, addresses.row(load));
            case LoadIndexedNode load -> load(node, load.elementKind(), addresses.element(load));
            case StoreIndexedNode store -> store(stored(store.value(), store.elementKind()), addresses.element(store));
            case RawLoadNode load -> loadUnsafe(node, load.accessKind(), addresses.raw(load));
            case RawStoreNode store -> store(stored(store.value(), store.accessKind()), addresses.raw(store));
            case UnsafeMemoryLoadNode load ->
                loadUnsafe(node, load.getKind(), addresses.offHeap(load.getKind(), load.getAddress()));
            case UnsafeMemoryStoreNode store ->
                store(
                        stored(store.getValue(), store.getKind()),
                        addresses.offHeap(store.getKind(), store.getAddress()));
            case JavaReadNode load
            when Addresses.isInByteArray(load.getAddress()) ->
                load(node, load.getReadKind(), addresses.packed(load.getReadKind(), load.getAddress()));
            case JavaWriteNode store
            when Addresses.isInByteArray(store.getAddress()) ->
                store(
                        stored(store.value(), store.getWriteKind()),
                        addresses.packed(store.getWriteKind(), store.getAddress()));
            default -> {
                return false;
            }
        }
        return true;
    }

    /** An element as Java loads it. */
    Node load(JavaKind kind, Node array, Node index) {
        return load(kind, addresses.element(kind, array, index));
    }

    void store(JavaKind kind, Node array, Node index, Node value) {
        store(Kinds.demote(value, kind), addresses.element(kind, array, index));
    }

    Node length(Node array) {
        return addresses.length(array);
    }

    /** A new array of zeros. */
    Node fresh(int length) {
        return hosts.node(new Host.Fresh(freshArrays++, length), Type.REF);
    }

    /** Starts the execution over if it has gone wrong. Putting that off lets one run find all of an array's cells. */
    void requireCurrent() {
        if (isOutdated) {
            throw new Choices.Revised();
        }
    }

    /** A new array that is used other than at constant indices would have to exist. */
    void requireNoFreshArray(Trace trace) {
        if (freshArrays > 0 && Nodes.reachable(trace.roots()).stream().anyMatch(hosts::isFresh)) {
            throw Unliftable.allocates();
        }
    }

    /** The CARRIED nodes in indices into an array that the loop writes, and also uses at constant indices. */
    List<Node> walkers() {
        Set<Node> changed = new HashSet<>();
        stores.forEach(store -> changed.add(store.memory()));
        cells.stream().filter(cell -> cell.is(Op.LOAD)).forEach(cell -> changed.add(cell.arg(0)));
        Set<Node> scratch = accesses.stream()
                .filter(access -> access.position().isConstant() && changed.contains(access.memory()))
                .map(Access::memory)
                .collect(Collectors.toSet());
        List<Node> indices = accesses.stream()
                .filter(access -> scratch.contains(access.memory()))
                .map(Access::position)
                .toList();
        return Nodes.reachable(indices).stream()
                .filter(node -> node.is(Op.CARRIED))
                .toList();
    }

    /** The cell that a CARRIED node stands for, unless it is a phi's. */
    Optional<Node> cellOf(Node carried) {
        return onEntry.keySet().stream()
                .filter(cell -> Objects.equals(carried, onEntry.get(cell)))
                .findFirst();
    }

    /** A read of a cell before the region, which must be safe. */
    Node initial(Node cell) {
        return Kinds.promote(cell, kindOf(cell));
    }

    List<Store> stores() {
        return List.copyOf(stores);
    }

    /** Removes the stores after the first so many, and gives them. */
    List<Store> takeStoresFrom(int first) {
        List<Store> taken = List.copyOf(stores.subList(first, stores.size()));
        stores.subList(first, stores.size()).clear();
        return taken;
    }

    void putBack(List<Store> replacements) {
        stores.addAll(replacements);
    }

    /** The current path, as it arrives somewhere. */
    Path path(Mask mask, List<Node> delivered) {
        return new Path(mask, storesBefore, written, delivered);
    }

    void switchTo(Path path) {
        written = path.cells();
        storesBefore = path.storesBefore();
    }

    /** What a cell holds when the region starts. In a loop, that is a carried value, numbered after the phis. */
    Node onEntry(Node cell) {
        if (cell.type() == Type.REF) {
            // It has to come back to this, so it is neither carried nor written back.
            return cell;
        }
        if (isOfFreshArray(cell)) {
            return Kinds.promote(cell.constant(0), kindOf(cell));
        }
        Node value = onEntry.get(cell);
        if (value == null) {
            int number = region.inputs().size() + onEntry.size();
            Node read = Kinds.promote(cell, kindOf(cell));
            value = region.repeats() ? graph.leaf(Op.CARRIED, read.type(), number) : read;
            onEntry.put(cell, value);
        }
        return value;
    }

    /** Requires that no cell is reached under a second name, and gives each cell's final value. */
    List<Trace.Cell> finish(Path last) {
        List<Trace.Cell> finished = new ArrayList<>();
        fields.stream()
                .filter(field -> field.type() == Type.REF && cells.contains(field))
                .forEach(this::separateField);
        onEntry.forEach((cell, before) -> {
            if (cell.is(Op.HOST)) {
                separateField(cell);
            } else {
                separateElement(new Access(cell.type(), cell.space(), cell.arg(0), cell.arg(1)));
            }
            finished.add(new Trace.Cell(
                    cell,
                    initial(cell),
                    before,
                    last.cells().getOrDefault(cell, before),
                    last.mask()
                            .and(writtenWhere.getOrDefault(cell, Mask.NEVER).not())
                            .equals(Mask.NEVER)));
        });
        return finished;
    }

    private void separateField(Node cell) {
        for (Node other : fields) {
            if (other.immediate() == cell.immediate() && !other.equals(cell)) {
                assumeDifferent(cell.arg(0), other.arg(0));
            }
        }
    }

    private void separateElement(Access cell) {
        for (Access other : accesses) {
            if (other.equals(cell) || !other.space().mayAlias(cell.space())) {
                continue;
            }
            if (!other.memory().equals(cell.memory())) {
                assumeDifferent(cell.memory(), other.memory());
            } else if (other.isFixedElement()) {
                assumeDifferent(cell.position(), other.position());
            } else if (other.isFixedWord()) {
                other.bytes().forEach(part -> assumeDifferent(cell.position(), part.position()));
            } else {
                throw new Unliftable(
                        "every iteration writes one element of an array that the loop also walks",
                        "keep that value in a local variable, and store it after the loop");
            }
        }
    }

    private void assumeDifferent(Node a, Node b) {
        guards.add(Guard.Kind.ASSUMPTION, a.apply(Op.EQ, b).apply(Op.NOT));
    }

    private JavaKind kindOf(Node place) {
        return hosts.meaning(place) instanceof Host.Field(ResolvedJavaField field)
                ? field.getJavaKind()
                : Kinds.element(place.space());
    }

    private boolean isOfFreshArray(Node place) {
        return place.is(Op.LOAD) && hosts.isFresh(place.arg(0)) && place.arg(1).isConstant();
    }

    private boolean isCell(Access access) {
        return access.isFixedElement() && (cells.contains(access.read(0)) || isOfFreshArray(access.read(0)));
    }

    private Node read(Node place) {
        Node start = edge.get(place);
        if (start != null) {
            // Only now do the guards show that the position can be read.
            guards.add(Guard.Kind.ASSUMPTION, initial(place).apply(Op.EQ, start));
        }
        return cells.contains(place) || isOfFreshArray(place)
                ? written.getOrDefault(place, onEntry(place))
                : Kinds.promote(place, kindOf(place));
    }

    private void write(Node cell, Node value) {
        if (!isOfFreshArray(cell) && cells.add(cell) && cell.is(Op.HOST)) {
            throw new Choices.Revised();
        }
        Node unused = onEntry(cell);
        writtenWhere.merge(cell, guards.path(), Mask::or);
        written = new LinkedHashMap<>(written);
        written.put(cell, Kinds.promote(value, kindOf(cell)));
    }

    private void load(ValueNode node, JavaKind kind, Access access) {
        values.bind(node, load(kind, access));
    }

    private Node load(JavaKind kind, Access access) {
        if (access.isFixedWord() && access.bytes().stream().anyMatch(this::isCell)) {
            List<Node> bytes = access.bytes().stream()
                    .map(part -> load(JavaKind.Byte, part).to(Op.TRUNC, Type.I8))
                    .toList();
            return Kinds.promote(graph.concat(bytes).to(Op.REINTERPRET, access.type()), kind);
        }
        note(access);
        if (!isCell(access)) {
            return Kinds.promote(access.read(storesBefore), kind);
        }
        Node value = read(access.read(0));
        return kind == Kinds.element(access.space()) ? value : Kinds.promote(Kinds.demote(value, kind), kind);
    }

    /** Nothing else can be a new array. */
    private void note(Access access) {
        if (!hosts.isFresh(access.memory())) {
            accesses.add(access);
        }
    }

    private void loadUnsafe(ValueNode node, JavaKind kind, Access access) {
        if (access.space() == Space.RAW && !isSafeOnEveryPath(node)) {
            throw new Unliftable(
                    "memory without known bounds is read only under a condition", "read it before the branch");
        }
        load(node, kind, access);
        if (kind == JavaKind.Boolean) {
            // Unsafe reads any byte but zero as true.
            values.bind(node, values.of(node).apply(Op.EQ, 0).select(graph.int32(0), graph.int32(1)));
        }
    }

    /**
     * A vector load also reads for the iterations that would skip the read. Buffers and segments have a bounds check
     * to show that this is safe, unless Graal dropped it because a branch on the index implied it.
     */
    private boolean isSafeOnEveryPath(ValueNode load) {
        List<Node> conditions = Nodes.reachable(List.of(guards.mask()), node -> node.type() == Type.BOOL);
        Predicate<Node> testsData = test -> Nodes.dependsOn(test, node -> node.is(Op.LOAD) && !node.isInvariant());
        return guards.mask().isConstant(1)
                || (Sources.isCalledFrom(load, "jdk.internal.misc.ScopedMemoryAccess")
                        && conditions.stream().allMatch(testsData));
    }

    private void store(Node value, Access access) {
        if (!access.memory().isInvariant()) {
            throw Unliftable.varyingObject();
        }
        boolean isKept = region.repeats() || hosts.isFresh(access.memory());
        if (isKept && access.isFixedWord()) {
            List<Access> bytes = access.bytes();
            IntStream.range(0, bytes.size()).forEach(i -> store(value.byteAt(i), bytes.get(i)));
        } else if (isKept && access.isFixedElement()) {
            isOutdated |= !isCell(access)
                    && accesses.stream()
                            .anyMatch(earlier -> earlier.equals(access)
                                    || (earlier.isFixedWord() && earlier.bytes().contains(access)));
            note(access);
            write(access.read(0), value);
        } else {
            note(access);
            stores.add(
                    new Store(access.space(), access.memory(), access.position(), value, guards.mask(), guards.line()));
            storesBefore = stores.size();
        }
    }

    private Node stored(ValueNode value, JavaKind kind) {
        if (kind.isObject()) {
            throw Unliftable.storesReference();
        }
        return Kinds.demote(values.of(value), kind);
    }

    private Node field(AccessFieldNode access) {
        Host host = new Host.Field(access.field());
        Type type = Kinds.stored(access.field().getJavaKind());
        if (access.isStatic()) {
            return hosts.node(host, type);
        }
        Node holder = values.of(access.object());
        if (!holder.isInvariant()) {
            throw Unliftable.varyingObject();
        }
        guards.checkNotNull(holder);
        Node field = hosts.node(host, type, holder);
        fields.add(field);
        return field;
    }
}
