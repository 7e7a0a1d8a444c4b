package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.core.common.type.ObjectStamp;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.type.StampTool;
import org.jspecify.annotations.Nullable;

/** The guards of one execution so far, and what follows from them. */
final class Guards {
    private final Hosts hosts;
    private final Graph graph;
    private final Map<Node, Node> constants;
    private final List<Guard> guards = new ArrayList<>();
    private final Set<Node> facts = new HashSet<>();
    private final Map<Node, Stamp> stamps = new HashMap<>();
    private Mask mask = Mask.ALWAYS;
    private @Nullable Node maskNode;
    private int line;

    Guards(Hosts hosts, Map<Node, Node> constants) {
        this.hosts = hosts;
        this.graph = hosts.graph();
        this.constants = constants;
    }

    /** Says where the execution is now. */
    void moveTo(Mask newMask, int newLine) {
        if (!newMask.equals(mask)) {
            mask = newMask;
            maskNode = null;
        }
        line = newLine;
    }

    Node mask() {
        if (maskNode == null) {
            maskNode = mask.toNode(graph);
        }
        return maskNode;
    }

    Mask path() {
        return mask;
    }

    int line() {
        return line;
    }

    /** Of the constant indices into one array, the first is checked in place of the highest, and no other. */
    List<Guard> all() {
        Map<Node, Node> highest = new HashMap<>();
        for (Guard guard : guards) {
            if (isConstantIndex(guard)) {
                highest.merge(guard.condition().arg(1), guard.condition().arg(0), (a, b) -> a.apply(Op.UMAX, b));
            }
        }
        List<Guard> merged = new ArrayList<>();
        for (Guard guard : guards) {
            if (!isConstantIndex(guard)) {
                merged.add(guard);
                continue;
            }
            Node index = highest.remove(guard.condition().arg(1));
            if (index != null) {
                merged.add(Guard.check(index.apply(Op.ULT, guard.condition().arg(1)), guard.line()));
            }
        }
        return List.copyOf(merged);
    }

    private static boolean isConstantIndex(Guard guard) {
        Node test = guard.condition();
        return guard.kind() == Guard.Kind.CHECK
                && test.is(Op.ULT)
                && test.arg(0).isConstant()
                && test.arg(1).is(Op.LENGTH);
    }

    /** Removes the guards after the first so many, and gives them. What they show stays known. */
    List<Guard> takeFrom(int first) {
        List<Guard> taken = List.copyOf(guards.subList(first, guards.size()));
        guards.subList(first, guards.size()).clear();
        return taken;
    }

    /** Adds guards that take the place of some that were taken. */
    void putBack(List<Guard> replacements) {
        for (Guard guard : replacements) {
            if (guard.condition().isConstant(0) && guard.mask().isConstant(1)) {
                throw Unliftable.neverCompletes();
            }
            if (!guard.condition().isConstant(1)) {
                guards.add(guard);
            }
        }
    }

    void check(Node condition) {
        add(Guard.Kind.CHECK, condition);
    }

    void checkNotNull(Node object) {
        check(object.apply(Op.EQ, 0).apply(Op.NOT));
    }

    /** An invariant condition is required on every path, so that the reads that it protects are safe up front. */
    void add(Guard.Kind kind, Node condition) {
        Node folded = fold(condition);
        if (folded.isConstant(0)) {
            throw Unliftable.neverCompletes();
        }
        if (folded.isConstant(1)) {
            return;
        }
        Node where = folded.isInvariant() ? graph.bool(true) : mask();
        if (facts.add(where.apply(Op.NOT).apply(Op.OR, folded))) {
            guards.add(new Guard(kind, folded, where, line));
        }
        if (hosts.meaning(folded) instanceof Host.TypeTest(ObjectStamp tested)) {
            stamps.put(folded.arg(0), stampOf(folded.arg(0)).join(tested));
        }
    }

    /** A value, or the constant that this version is specialized for. */
    Node specialize(Node value) {
        Node constant = constants.get(value);
        if (constant == null) {
            return value;
        }
        Optional<Node> left = Sizes.leftOfMessage(value);
        if (left.isEmpty()) {
            add(Guard.Kind.ASSUMPTION, value.apply(Op.EQ, constant));
            return constant;
        }
        // On every path, since each will see the constant.
        Node isWhole = left.get().apply(Op.LT, constant).apply(Op.NOT);
        if (facts.add(isWhole)) {
            guards.add(Guard.check(isWhole, line));
        }
        return constant;
    }

    /** A condition, or a constant if the guards so far decide it. */
    Node fold(Node condition) {
        if (facts.contains(condition) || facts.contains(condition.apply(Op.NOT))) {
            return graph.bool(facts.contains(condition));
        }
        if (condition.is(Op.NOT)) {
            return fold(condition.arg(0)).apply(Op.NOT);
        }
        if (hosts.meaning(condition) instanceof Host.TypeTest(ObjectStamp tested)) {
            Stamp known = stampOf(condition.arg(0));
            if (tested.join(known).isEmpty()) {
                return graph.bool(false);
            }
            return tested.meet(known).equals(tested) ? graph.bool(true) : condition;
        }
        if (condition.is(Op.EQ)
                && condition.args().stream().anyMatch(hosts::isFresh)
                && condition.args().stream().allMatch(arg -> arg.args().isEmpty() || arg.is(Op.HOST))) {
            return graph.bool(false);
        }
        boolean isNullTest = condition.is(Op.EQ)
                && condition.arg(0).type() == Type.REF
                && condition.arg(1).isConstant();
        return isNullTest && StampTool.isPointerNonNull(stampOf(condition.arg(0))) ? graph.bool(false) : condition;
    }

    private Stamp stampOf(Node object) {
        Stamp declared = hosts.meaning(object) instanceof Host.Outside(ValueNode value)
                ? value.stamp(NodeView.DEFAULT)
                : StampFactory.object();
        return stamps.getOrDefault(object, declared);
    }
}
