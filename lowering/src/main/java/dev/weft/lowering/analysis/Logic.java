package dev.weft.lowering.analysis;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Truth tables of conditions. The comparisons that they are built from count as independent, which is enough for masks
 * that come from branches. A table has one bit for each combination of those comparisons.
 */
public final class Logic {
    private static final int MAX_ATOMS = 10;

    private final Graph graph;
    private final List<Node> atoms;
    private final BigInteger always;
    private final Map<Node, BigInteger> tables = new HashMap<>();

    private Logic(Graph graph, List<Node> atoms, List<Node> connectives) {
        this.graph = graph;
        this.atoms = atoms;
        this.always = BigInteger.ONE.shiftLeft(1 << atoms.size()).subtract(BigInteger.ONE);
        for (int i = 0; i < atoms.size(); i++) {
            // Dividing all ones by 0..01 0..01 leaves alternating runs of that length.
            BigInteger whereFalse =
                    always.divide(BigInteger.ONE.shiftLeft(1 << i).add(BigInteger.ONE));
            tables.put(atoms.get(i), always.andNot(whereFalse));
        }
        connectives.forEach(node -> tables.put(node, combine(node)));
    }

    /** Empty if the conditions, of which there is at least one, have too many comparisons. */
    public static Optional<Logic> over(List<Node> conditions) {
        List<Node> atoms = atoms(conditions);
        return atoms.size() > MAX_ATOMS
                ? Optional.empty()
                : Optional.of(new Logic(conditions.getFirst().graph(), atoms, connectives(conditions)));
    }

    /** The comparisons and other tests that conditions are built from, in the order of their ids. */
    public static List<Node> atoms(List<Node> conditions) {
        List<Node> parts = new ArrayList<>(conditions);
        connectives(conditions).forEach(node -> parts.addAll(node.args()));
        return parts.stream()
                .filter(node -> !isConnective(node) && !node.isConstant())
                .distinct()
                .sorted(Comparator.comparingInt(Node::id))
                .toList();
    }

    /** The ANDs, ORs, XORs and NOTs that conditions are built with. */
    public static List<Node> connectives(List<Node> conditions) {
        return Nodes.reachable(conditions, Logic::isConnective);
    }

    /** Conditions that all hold exactly if this one does. */
    public static List<Node> conjuncts(Node condition) {
        Set<Node> seen = new LinkedHashSet<>();
        List<Node> found = new ArrayList<>();
        Deque<Node> work = new ArrayDeque<>(List.of(condition));
        while (!work.isEmpty()) {
            Node node = work.pop();
            if (!seen.add(node) || node.isConstant(1)) {
                continue;
            }
            if (node.is(Op.AND)) {
                node.args().reversed().forEach(work::push);
            } else if (node.is(Op.NOT) && node.arg(0).is(Op.OR)) {
                node.arg(0).args().reversed().forEach(arg -> work.push(arg.apply(Op.NOT)));
            } else {
                found.add(node);
            }
        }
        return found;
    }

    public BigInteger table(Node condition) {
        if (condition.isConstant()) {
            return condition.isConstant(0) ? BigInteger.ZERO : always;
        }
        return Objects.requireNonNull(tables.get(condition));
    }

    /** A short condition that is true in the cases of {@code on}, and false in those of {@code off}. */
    public Node express(BigInteger on, BigInteger off) {
        if (on.signum() == 0 || off.signum() == 0) {
            return graph.bool(on.signum() != 0);
        }
        BigInteger wideOn = on;
        BigInteger wideOff = off;
        List<Node> needed = new ArrayList<>();
        for (int i = atoms.size() - 1; i >= 0; i--) {
            if (ignoring(i, wideOn).and(ignoring(i, wideOff)).signum() == 0) {
                wideOn = ignoring(i, wideOn);
                wideOff = ignoring(i, wideOff);
            } else {
                needed.addFirst(atoms.get(i));
            }
        }
        return split(needed, wideOn, wideOff);
    }

    /** Branches on an atom, if possible on one that settles the matter on one side. */
    private Node split(List<Node> needed, BigInteger on, BigInteger off) {
        Node atom = needed.stream()
                .filter(candidate -> isOneSided(candidate, on) || isOneSided(candidate, off))
                .findFirst()
                .orElse(needed.getFirst());
        BigInteger where = table(atom);
        Node ifTrue = express(on.and(where), off.and(where));
        Node ifFalse = express(on.andNot(where), off.andNot(where));
        if (ifTrue.isConstant(1)) {
            return atom.apply(Op.OR, ifFalse);
        }
        return ifFalse.isConstant(1) ? atom.apply(Op.NOT).apply(Op.OR, ifTrue) : atom.select(ifTrue, ifFalse);
    }

    private boolean isOneSided(Node atom, BigInteger cases) {
        return cases.and(table(atom)).signum() == 0 || cases.andNot(table(atom)).signum() == 0;
    }

    /** The cases, and those that differ from one of them only in this atom. */
    private BigInteger ignoring(int atom, BigInteger cases) {
        BigInteger where = table(atoms.get(atom));
        return cases.or(cases.and(where).shiftRight(1 << atom))
                .or(cases.andNot(where).shiftLeft(1 << atom));
    }

    private BigInteger combine(Node node) {
        BigInteger first = table(node.arg(0));
        return switch (node.op()) {
            case AND -> first.and(table(node.arg(1)));
            case OR -> first.or(table(node.arg(1)));
            case XOR -> first.xor(table(node.arg(1)));
            default -> always.andNot(first);
        };
    }

    private static boolean isConnective(Node node) {
        return node.type() == Type.BOOL && (node.is(Op.AND) || node.is(Op.OR) || node.is(Op.XOR) || node.is(Op.NOT));
    }
}
