package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.List;

/**
 * A graph's nodes, by id and by what they compute. Every pass looks them up all the time, in C1's code, where a
 * {@code HashMap} would take a key object and several interface calls for each.
 */
final class NodeTable {
    private static final long MIXER = 0x9e3779b97f4a7c15L;

    private final List<Node> byId = new ArrayList<>();

    /** With linear probing. A slot has a node's hash in its upper half and its id plus one in the lower, or is zero. */
    private long[] slots = new long[64];

    /** The node with these parts, which is made if there is none yet. */
    Node intern(Graph graph, Op op, Type type, List<Node> args, long immediate) {
        Node[] argArray = new Node[args.size()];
        long mixed = (immediate * MIXER + 31L * op.name().hashCode() + type.bytes()) * MIXER;
        for (int i = 0; i < argArray.length; i++) {
            argArray[i] = args.get(i);
            mixed = (mixed + argArray[i].id()) * MIXER;
        }
        int hash = (int) (mixed >>> 32);
        int mask = slots.length - 1;
        int index = hash & mask;
        for (; slots[index] != 0; index = (index + 1) & mask) {
            if (hashIn(slots[index]) == hash) {
                Node known = byId.get((int) slots[index] - 1);
                if (known.is(op) && known.type() == type && known.immediate() == immediate && takes(known, argArray)) {
                    return known;
                }
            }
        }
        Node node = new Node(graph, byId.size(), op, type, argArray, immediate);
        byId.add(node);
        slots[index] = (long) hash << 32 | (node.id() + 1);
        if (2 * size() > slots.length) {
            grow();
        }
        return node;
    }

    Node get(int id) {
        return byId.get(id);
    }

    int size() {
        return byId.size();
    }

    private static boolean takes(Node node, Node[] args) {
        Node[] own = node.argArray();
        boolean isSame = own.length == args.length;
        for (int i = 0; isSame && i < own.length; i++) {
            isSame = own[i].equals(args[i]);
        }
        return isSame;
    }

    private void grow() {
        long[] larger = new long[2 * slots.length];
        int mask = larger.length - 1;
        for (long slot : slots) {
            if (slot != 0) {
                int index = hashIn(slot) & mask;
                while (larger[index] != 0) {
                    index = (index + 1) & mask;
                }
                larger[index] = slot;
            }
        }
        slots = larger;
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> 32);
    }
}
