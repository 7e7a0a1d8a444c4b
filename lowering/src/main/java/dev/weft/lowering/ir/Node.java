package dev.weft.lowering.ir;

import java.util.List;
import java.util.Locale;

/** An immutable value. Its {@link Graph} interns it, so equal computations are the same object. */
public final class Node {
    private final Graph graph;
    private final int id;
    private final Op op;
    private final Type type;
    private final List<Node> args;
    private final Node[] argArray;
    private final long immediate;
    private final boolean invariant;
    private final int loops;

    Node(Graph graph, int id, Op op, Type type, Node[] argArray, long immediate) {
        this.graph = graph;
        this.id = id;
        this.op = op;
        this.type = type;
        this.args = List.of(argArray);
        this.argArray = argArray;
        this.immediate = immediate;
        boolean argsAreInvariant = true;
        int loopsOfArgs = 0;
        for (Node arg : argArray) {
            argsAreInvariant &= arg.invariant;
            loopsOfArgs |= arg.loops;
        }
        this.invariant = !op.varies() && type != Type.I128 && argsAreInvariant;
        this.loops = switch (op) {
            case MEMBER -> (int) (immediate >> 48);
            case ROUND, PARTIAL -> InnerLoop.of(this).path();
            case FINAL -> InnerLoop.of(this).enclosing();
            default -> loopsOfArgs;
        };
    }

    public Graph graph() {
        return graph;
    }

    /** Greater than the id of every argument. */
    public int id() {
        return id;
    }

    public Op op() {
        return op;
    }

    public Type type() {
        return type;
    }

    public List<Node> args() {
        return args;
    }

    public Node arg(int index) {
        return argArray[index];
    }

    /** For walks, which must not change it. */
    Node[] argArray() {
        return argArray;
    }

    public long immediate() {
        return immediate;
    }

    /** Whether scalar code can compute this once, before the loop. */
    public boolean isInvariant() {
        return invariant;
    }

    /** The {@linkplain InnerLoop#path path} of the inner loop outside which this has no value, or 0. */
    public int loops() {
        return loops;
    }

    public boolean is(Op other) {
        return op == other;
    }

    public boolean isRead() {
        return op == Op.LOAD || op == Op.ENTRY;
    }

    public boolean isConstant() {
        return op == Op.CONST;
    }

    public boolean isConstant(long value) {
        return op == Op.CONST && immediate == type.wrap(value);
    }

    /** The space of a LOAD or ENTRY. */
    public Space space() {
        return Graph.spaceOf(immediate);
    }

    /** How many of the iteration's stores come before this LOAD in program order. */
    public int storesBefore() {
        return (int) (immediate >> 32);
    }

    /** This LOAD as it would be after so many of the iteration's stores. Any other node is given back as it is. */
    public Node afterStores(int count) {
        return is(Op.LOAD) ? graph().load(type(), space(), arg(0), arg(1), count) : this;
    }

    /** The operation of a SCAN. */
    public Op scanned() {
        return Graph.opOf(immediate);
    }

    /** How many iterations a SCAN reaches back. */
    public int lag() {
        return args.size() - 1;
    }

    /** The number of a MEMBER's stream. */
    public int stream() {
        return (char) (immediate >> 32);
    }

    /** A MEMBER's byte offset in its stream. */
    public int offset() {
        return (int) immediate;
    }

    public Node withArgs(List<Node> newArgs) {
        return args.equals(newArgs) ? this : graph.make(op, type, newArgs, immediate);
    }

    /** A constant of this node's type. */
    public Node constant(long value) {
        return graph.constant(type, value);
    }

    /** This node as the first operand of an operation on its own type, or of a comparison. */
    public Node apply(Op operation, Node other) {
        return graph.make(operation, operation.isComparison() ? Type.BOOL : type, this, other);
    }

    public Node apply(Op operation, long constant) {
        return apply(operation, constant(constant));
    }

    public Node apply(Op operation) {
        return graph.make(operation, type, this);
    }

    /** A change of type by TRUNC, ZEXT, SEXT, CONVERT or REINTERPRET, or this node if it has that type already. */
    public Node to(Op conversion, Type target) {
        return graph.make(conversion, target, this);
    }

    public Node byteAt(int index) {
        return graph.make(Op.BYTE, Type.I8, List.of(this), index);
    }

    public Node select(Node ifTrue, Node ifFalse) {
        return graph.make(Op.SELECT, ifTrue.type, this, ifTrue, ifFalse);
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    /** By id, so that hashed collections iterate alike in every run. */
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return isConstant() ? Long.toString(immediate) : op.name().toLowerCase(Locale.ROOT) + id;
    }
}
