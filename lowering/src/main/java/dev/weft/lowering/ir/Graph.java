package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.List;

/** Makes the nodes of one loop: simplified, and each distinct computation once. */
public final class Graph {
    private static final List<Space> SPACES = List.of(Space.values());
    private static final List<Op> OPS = List.of(Op.values());

    private final NodeTable nodes = new NodeTable();

    /** A node that computes this, though perhaps by a simpler operation. Constants end up as the second operand. */
    public Node make(Op op, Type type, List<Node> args, long immediate) {
        List<Node> ordered = op.isCommutative() && comesAfter(args.get(0), args.get(1)) ? args.reversed() : args;
        Node simpler = Simplifier.simplify(this, op, type, ordered, immediate);
        if (simpler != null) {
            return simpler;
        }
        return nodes.intern(this, op, type, ordered, immediate);
    }

    public Node make(Op op, Type type, Node... args) {
        return make(op, type, List.of(args), 0);
    }

    /** An integer operation that is kept though it changes nothing. The number tells its copies apart. */
    public Node unsimplified(Op op, Node x, Node y, int number) {
        return nodes.intern(this, op, x.type(), List.of(x, y), number);
    }

    Node node(int id) {
        return nodes.get(id);
    }

    public Node leaf(Op op, Type type, long immediate) {
        return make(op, type, List.of(), immediate);
    }

    public Node constant(Type type, long value) {
        return leaf(Op.CONST, type, type.wrap(value));
    }

    public Node int32(int value) {
        return constant(Type.I32, value);
    }

    public Node bool(boolean value) {
        return constant(Type.BOOL, value ? 1 : 0);
    }

    public Node iteration() {
        return leaf(Op.ITERATION, Type.I32, 0);
    }

    /** A read that follows the first {@code storesBefore} stores of its iteration, and so may see them. */
    public Node load(Type type, Space space, Node memory, Node position, int storesBefore) {
        return make(Op.LOAD, type, List.of(memory, position), (long) storesBefore << 32 | SPACES.indexOf(space));
    }

    /** Whoever makes one also adds the guards that keep it inside its array. */
    public Node entry(Type type, Space space, Node memory, Node position) {
        return make(Op.ENTRY, type, List.of(memory, position), SPACES.indexOf(space));
    }

    public Node member(Type type, int stream, int offset) {
        return member(type, stream, offset, 0);
    }

    /** Of a stream that moves with the rounds of an inner loop, whose {@linkplain InnerLoop#path path} is given. */
    public Node member(Type type, int stream, int offset, int loops) {
        return leaf(Op.MEMBER, type, (long) loops << 48 | (long) stream << 32 | Integer.toUnsignedLong(offset));
    }

    /** The operation is ADD, AND, OR, XOR, or an integer minimum or maximum. */
    public Node scan(Op op, Node term, List<Node> starts) {
        List<Node> args = new ArrayList<>(List.of(term));
        args.addAll(starts);
        return make(Op.SCAN, term.type(), args, OPS.indexOf(op));
    }

    public Node concat(List<Node> bytes) {
        return make(Op.CONCAT, Type.integer(bytes.size()), bytes, 0);
    }

    public int size() {
        return nodes.size();
    }

    static Op opOf(long immediate) {
        return OPS.get((int) immediate);
    }

    static Space spaceOf(long immediate) {
        return SPACES.get((int) immediate);
    }

    private static boolean comesAfter(Node a, Node b) {
        return a.isConstant() == b.isConstant() ? a.id() > b.id() : a.isConstant();
    }
}
