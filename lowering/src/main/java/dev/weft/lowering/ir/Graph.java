package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the nodes of one loop: simplified, and each distinct computation once. */
public final class Graph {
    private static final List<Space> SPACES = List.of(Space.values());
    private static final List<Op> OPS = List.of(Op.values());

    /** Ids are small and close together, so a list's own hash would put many keys in one bucket. */
    private record Key(Op op, Type type, List<Node> args, long immediate) {
        private static final long MIXER = 0x9e3779b97f4a7c15L;

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key
                    && op == key.op
                    && type == key.type
                    && immediate == key.immediate
                    && args.equals(key.args);
        }

        @Override
        public int hashCode() {
            long hash = (immediate * MIXER + 31L * op.name().hashCode() + type.bytes()) * MIXER;
            for (int i = 0; i < args.size(); i++) {
                hash = (hash + args.get(i).id()) * MIXER;
            }
            return (int) (hash >>> 32);
        }
    }

    private final Map<Key, Node> nodes = new HashMap<>();
    private final List<Node> byId = new ArrayList<>();

    /** A node that computes this, though perhaps by a simpler operation. Constants end up as the second operand. */
    public Node make(Op op, Type type, List<Node> args, long immediate) {
        List<Node> ordered = op.isCommutative() && comesAfter(args.get(0), args.get(1)) ? args.reversed() : args;
        Node simpler = Simplifier.simplify(this, op, type, ordered, immediate);
        if (simpler != null) {
            return simpler;
        }
        return intern(new Key(op, type, List.copyOf(ordered), immediate));
    }

    public Node make(Op op, Type type, Node... args) {
        return make(op, type, List.of(args), 0);
    }

    /** An integer operation that is kept though it changes nothing. The number tells its copies apart. */
    public Node unsimplified(Op op, Node x, Node y, int number) {
        return intern(new Key(op, x.type(), List.of(x, y), number));
    }

    private Node intern(Key key) {
        Node node = nodes.get(key);
        if (node == null) {
            node = new Node(this, byId.size(), key.op(), key.type(), key.args(), key.immediate());
            byId.add(node);
            nodes.put(key, node);
        }
        return node;
    }

    Node node(int id) {
        return byId.get(id);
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
