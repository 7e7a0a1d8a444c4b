package dev.weft.lowering.branches;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Shortens the conditions that nested branches leave behind, and the chains of selects that their merges do.
 *
 * <pre>
 * (a &amp; b) | (a &amp; !b)                     =>    a
 * !a &amp; b ? y : !a &amp; !b ? z : x           =>    a ? x : b ? y : z
 * </pre>
 */
public final class Masks {
    private static final int MAX_SELECTS = 8;

    private Masks() {}

    public static Loop run(Loop loop) {
        UnaryOperator<Node> shorten = Nodes.rewriter(Masks::shorten);
        Loop shortened = loop.map(shorten);
        List<Loop.Guard> guards = new ArrayList<>();
        Set<Node> established = new HashSet<>();
        for (Loop.Guard guard : shortened.guards()) {
            Node mask = without(guard.mask(), established);
            guards.add(new Loop.Guard(guard.kind(), guard.condition(), mask, guard.line()));
            if (mask.isConstant(1)) {
                established.addAll(Logic.conjuncts(guard.condition()));
            }
        }
        List<Loop.Store> stores = shortened.stores().stream()
                .map(s -> new Loop.Store(
                        s.space(), s.memory(), s.position(), s.value(), without(s.mask(), established), s.line()))
                .toList();
        return shortened.withGuards(guards).withStores(stores);
    }

    /** An equal condition or select that is no longer than this one. Any other node stays as it is. */
    public static Node shorten(Node node) {
        if (node.is(Op.SELECT)) {
            return shorten(node, node.graph().bool(true));
        }
        if (node.type() != Type.BOOL || Logic.connectives(List.of(node)).size() < 2) {
            return node;
        }
        return Logic.over(List.of(node))
                .map(logic -> logic.express(
                        logic.table(node), logic.table(node.graph().bool(true)).andNot(logic.table(node))))
                .filter(shorter -> size(shorter) < size(node))
                .orElse(node);
    }

    /** A value that equals this one wherever a mask is true. */
    public static Node shorten(Node value, Node mask) {
        List<Node> selects = selects(value);
        List<Node> conditions = new ArrayList<>(List.of(mask));
        selects.forEach(select -> conditions.add(select.arg(0)));
        if (selects.isEmpty() || selects.size() > MAX_SELECTS) {
            return value;
        }
        return Logic.over(conditions)
                .map(logic -> chain(logic, cases(logic, value, logic.table(mask))))
                .filter(shorter -> size(shorter) < size(value))
                .orElse(value);
    }

    private static Node without(Node mask, Set<Node> established) {
        List<Node> conjuncts = Logic.conjuncts(mask);
        if (conjuncts.stream().noneMatch(established::contains)) {
            return mask;
        }
        return conjuncts.stream()
                .filter(conjunct -> !established.contains(conjunct))
                .reduce(mask.graph().bool(true), (a, b) -> a.apply(Op.AND, b));
    }

    /** The selects of a tree of them, up to one more than is worth looking at. */
    private static List<Node> selects(Node root) {
        List<Node> selects = new ArrayList<>();
        Deque<Node> work = new ArrayDeque<>(List.of(root));
        while (!work.isEmpty() && selects.size() <= MAX_SELECTS) {
            Node node = work.pop();
            if (node.is(Op.SELECT)) {
                selects.add(node);
                work.addAll(node.args().subList(1, 3));
            }
        }
        return selects;
    }

    /** Each value that a tree of selects can have, and when. */
    private static Map<Node, BigInteger> cases(Logic logic, Node value, BigInteger where) {
        Map<Node, BigInteger> cases = new LinkedHashMap<>();
        if (value.is(Op.SELECT)) {
            BigInteger condition = logic.table(value.arg(0));
            cases.putAll(cases(logic, value.arg(1), where.and(condition)));
            cases(logic, value.arg(2), where.andNot(condition))
                    .forEach((leaf, when) -> cases.merge(leaf, when, BigInteger::or));
        } else {
            cases.put(value, where);
        }
        return cases;
    }

    /** Tests first for the value whose condition is shortest. */
    private static Node chain(Logic logic, Map<Node, BigInteger> cases) {
        if (cases.size() == 1) {
            return cases.keySet().iterator().next();
        }
        BigInteger all = cases.values().stream().reduce(BigInteger.ZERO, BigInteger::or);
        Map<Node, Node> tests = new LinkedHashMap<>();
        cases.forEach((leaf, when) -> tests.put(leaf, logic.express(when, all.andNot(when))));
        Map.Entry<Node, Node> first =
                Collections.min(tests.entrySet(), Comparator.comparingInt(test -> size(test.getValue())));
        cases.remove(first.getKey());
        return first.getValue().select(first.getKey(), chain(logic, cases));
    }

    private static int size(Node node) {
        List<Node> selects = selects(node);
        List<Node> conditions = node.type() == Type.BOOL
                ? List.of(node)
                : selects.stream().map(select -> select.arg(0)).toList();
        int size = selects.size() + Logic.atoms(conditions).size();
        for (Node connective : Logic.connectives(conditions)) {
            size += connective.equals(node) && node.is(Op.NOT) ? 0 : 1;
        }
        return size;
    }
}
