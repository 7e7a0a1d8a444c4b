package dev.weft.lowering.testing;

import dev.weft.lowering.interpreter.Heap;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** Writes a loop by hand, as a lifter would give it: with every null and bounds guard, and branches as masks. */
public final class LoopBuilder implements Origin {
    /** An array parameter. */
    public record Array(Node reference, Space space) {
        public Node length() {
            return reference.graph().make(Op.LENGTH, Type.I32, reference);
        }
    }

    /** A local that lives from one iteration to the next. */
    public final class Variable {
        private final Node value;
        private final Node initial;
        private Node current;

        private Variable(Node value, Node initial) {
            this.value = value;
            this.initial = initial;
            this.current = value;
        }

        public Node get() {
            return current;
        }

        public void set(Node next) {
            current = mask.select(next, current);
        }

        /** Gives the old value, as {@code i++} does. */
        public Node advance(long step) {
            Node old = current;
            set(old.apply(Op.ADD, step));
            return old;
        }
    }

    private final Graph graph = new Graph();
    private final Map<Node, String> names = new LinkedHashMap<>();
    private final Map<Node, Table> tables = new HashMap<>();
    private final List<Array> arrays = new ArrayList<>();
    private final List<Variable> variables = new ArrayList<>();
    private final List<Loop.Guard> guards = new ArrayList<>();
    private final List<Loop.Store> stores = new ArrayList<>();
    private Node mask = graph.bool(true);

    public Graph graph() {
        return graph;
    }

    public Node constant(int value) {
        return graph.int32(value);
    }

    public Node constant(float value) {
        return graph.constant(Type.F32, Float.floatToRawIntBits(value));
    }

    public Node parameter(Type type, String name) {
        Node host = graph.leaf(Op.HOST, type, names.size());
        names.put(host, name);
        return host;
    }

    public Array array(Space space, String name) {
        arrays.add(new Array(parameter(Type.REF, name), space));
        return arrays.getLast();
    }

    /** An array whose contents the compiler can see. */
    public Array table(Space space, String name, List<Long> elements, boolean proved) {
        Array table = array(space, name);
        tables.put(table.reference(), new Table(elements, proved));
        return table;
    }

    public Variable variable(String name, Node initial) {
        Node value = graph.leaf(Op.CARRIED, initial.type(), variables.size());
        names.put(value, name);
        variables.add(new Variable(value, initial));
        return variables.getLast();
    }

    /** The {@code i} of {@code for (int i = 0; i < n; i++)}. */
    public Node counter() {
        Node i = variable("i", constant(0)).advance(1);
        exitUnless(i.apply(Op.LT, parameter(Type.I32, "n")));
        return i;
    }

    public void exitUnless(Node condition) {
        guards.add(new Loop.Guard(Loop.Guard.Kind.EXIT, condition, mask, 0));
    }

    public void check(Node condition) {
        guards.add(new Loop.Guard(Loop.Guard.Kind.CHECK, condition, mask, 0));
    }

    public void branch(Node condition, Runnable ifTrue, Runnable ifFalse) {
        when(condition, ifTrue);
        when(condition.apply(Op.NOT), ifFalse);
    }

    public void when(Node condition, Runnable contents) {
        Node outer = mask;
        mask = outer.apply(Op.AND, condition);
        contents.run();
        mask = outer;
    }

    /** An element, promoted as in Java. */
    public Node load(Array array, Node index) {
        checkIndex(array, index);
        Node element = graph.load(array.space().element(), array.space(), array.reference(), index, stores.size());
        return element.type().bytes() < 4
                ? element.to(array.space() == Space.CHARS ? Op.ZEXT : Op.SEXT, Type.I32)
                : element;
    }

    public Node loadUnsigned(Array array, Node index) {
        return load(array, index).apply(Op.AND, array.space().element().unsigned(-1));
    }

    /** An integer is cast to the element's type. */
    public void store(Array array, Node index, Node value) {
        checkIndex(array, index);
        Node element = value.type().isFloat()
                ? value
                : value.to(Op.TRUNC, array.space().element());
        stores.add(new Loop.Store(array.space(), array.reference(), index, element, mask, stores.size() + 1));
    }

    /** Reads a byte array as a heap buffer does. */
    public Node loadRaw(Type type, Array array, Node index) {
        return graph.load(type, Space.RAW, array.reference(), rawPosition(type, array, index), stores.size());
    }

    public void storeRaw(Array array, Node index, Node value) {
        Node position = rawPosition(value.type(), array, index);
        stores.add(new Loop.Store(Space.RAW, array.reference(), position, value, mask, stores.size() + 1));
    }

    public Loop build() {
        List<Loop.Carried> carried = variables.stream()
                .map(v -> new Loop.Carried(v.value, v.initial, v.current))
                .toList();
        return new Loop(graph, this, carried, List.copyOf(guards), List.copyOf(stores), List.of());
    }

    public List<Array> arrays() {
        return arrays;
    }

    public List<Node> scalarParameters() {
        return names.keySet().stream()
                .filter(node -> node.is(Op.HOST) && node.type() != Type.REF)
                .toList();
    }

    @Override
    public int line() {
        return 1;
    }

    @Override
    public String name(Node node) {
        return names.get(node);
    }

    @Override
    public OptionalDouble expectedTrips() {
        return OptionalDouble.empty();
    }

    @Override
    public Optional<Table> table(Node array) {
        return Optional.ofNullable(tables.get(array));
    }

    private Node rawPosition(Type type, Array array, Node index) {
        checkIndex(array, index);
        checkIndex(array, index.apply(Op.ADD, type.bytes() - 1L));
        return index.to(Op.SEXT, Type.I64).apply(Op.ADD, Heap.HEADER);
    }

    private void checkIndex(Array array, Node index) {
        check(array.reference().apply(Op.EQ, 0).apply(Op.NOT));
        check(index.apply(Op.ULT, array.length()));
    }
}
