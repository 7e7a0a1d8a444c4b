package dev.weft.lowering.cost;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.Set;

/**
 * How often scalar code computes each node of a loop. A kernel computes both sides of every branch, but scalar code
 * only the side that it takes.
 *
 * <p>This plays through a sample of iterations, in which the branches go each way as often as the profile says, and
 * independently of each other. A set of those iterations is a set of bits.
 */
final class Demand {
    private static final int SAMPLE = 512;

    private final Origin origin;
    private final Set<Node> nodes;
    private final Map<Node, Optional<BitSet>> truths = new HashMap<>();
    private final Map<Node, BitSet> needed = new HashMap<>();

    /** Seeded, so that one profile always gives one decision. */
    private final Random random = new Random(1);

    /** @param nodes all that vary, with arguments before their users */
    Demand(Loop loop, List<Node> nodes) {
        this.origin = loop.origin();
        this.nodes = Set.copyOf(nodes);
        loop.carried().forEach(carried -> need(carried.next(), always()));
        for (Loop.Guard guard : loop.guards()) {
            need(guard.mask(), always());
            need(guard.condition(), where(guard.mask(), true));
        }
        for (Loop.Store store : loop.stores()) {
            need(store.mask(), always());
            need(store.position(), where(store.mask(), true));
            need(store.value(), where(store.mask(), true));
        }
        nodes.reversed().forEach(this::passOn);
    }

    boolean has(Node node) {
        return nodes.contains(node);
    }

    /** The share of iterations that compute a node. */
    double of(Node node) {
        return share(neededIn(node));
    }

    /** The share of iterations that make a store. */
    double of(Loop.Store store) {
        return share(where(store.mask(), true));
    }

    private void passOn(Node node) {
        BitSet when = neededIn(node);
        if (node.is(Op.SELECT)) {
            need(node.arg(0), when);
            need(node.arg(1), both(when, where(node.arg(0), true)));
            need(node.arg(2), both(when, where(node.arg(0), false)));
        } else if (node.type() == Type.BOOL && (node.is(Op.AND) || node.is(Op.OR))) {
            // The older condition comes first in the source, and may settle the matter.
            List<Node> inOrder = node.args().stream()
                    .sorted(Comparator.comparingInt(Demand::age))
                    .toList();
            need(inOrder.getFirst(), when);
            need(inOrder.getLast(), both(when, where(inOrder.getFirst(), node.is(Op.AND))));
        } else {
            node.args().forEach(arg -> need(arg, when));
        }
    }

    private static int age(Node condition) {
        return Logic.atoms(List.of(condition)).stream().mapToInt(Node::id).max().orElse(0);
    }

    private void need(Node node, BitSet when) {
        neededIn(node).or(when);
    }

    private BitSet neededIn(Node node) {
        return needed.computeIfAbsent(node, _ -> new BitSet(SAMPLE));
    }

    /** The iterations in which a condition may have a value. Without a profile, that is all of them. */
    private BitSet where(Node condition, boolean value) {
        if (condition.is(Op.NOT)) {
            return where(condition.arg(0), !value);
        }
        Optional<BitSet> truth = truths.computeIfAbsent(condition, this::draw);
        if (truth.isPresent()) {
            BitSet iterations = (BitSet) truth.get().clone();
            iterations.flip(0, value ? 0 : SAMPLE);
            return iterations;
        }
        if (!condition.is(Op.AND) && !condition.is(Op.OR)) {
            return always();
        }
        BitSet iterations = where(condition.arg(0), value);
        if (condition.is(Op.AND) == value) {
            iterations.and(where(condition.arg(1), value));
        } else {
            iterations.or(where(condition.arg(1), value));
        }
        return iterations;
    }

    private Optional<BitSet> draw(Node condition) {
        OptionalDouble probability = origin.probability(condition);
        if (probability.isEmpty()) {
            return Optional.empty();
        }
        BitSet holds = new BitSet(SAMPLE);
        long left = Math.round(probability.getAsDouble() * SAMPLE);
        for (int i = 0; i < SAMPLE; i++) {
            if (random.nextInt(SAMPLE - i) < left) {
                holds.set(i);
                left--;
            }
        }
        return Optional.of(holds);
    }

    private static BitSet always() {
        BitSet all = new BitSet(SAMPLE);
        all.set(0, SAMPLE);
        return all;
    }

    private static BitSet both(BitSet a, BitSet b) {
        BitSet common = (BitSet) a.clone();
        common.and(b);
        return common;
    }

    private static double share(BitSet iterations) {
        return (double) iterations.cardinality() / SAMPLE;
    }
}
