package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.graal.compiler.core.common.type.IntegerStamp;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ParameterNode;
import jdk.graal.compiler.nodes.PhiNode;
import jdk.graal.compiler.nodes.PiNode;
import jdk.graal.compiler.nodes.ProxyNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.extended.LoadHubNode;
import jdk.graal.compiler.nodes.java.ArrayLengthNode;
import jdk.graal.compiler.nodes.type.StampTool;
import jdk.vm.ci.meta.ConstantReflectionProvider;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaType;

/** The IR node for each Graal value. The executor binds fixed nodes and phis; floating nodes follow on demand. */
final class Values {
    private final Hosts hosts;
    private final Guards guards;
    private final Region region;
    private final Operations operations;
    private final boolean readsRows;
    private final Map<ValueNode, Node> bound = new HashMap<>();
    private final Map<ValueNode, Node> derived = new HashMap<>();

    Values(Hosts hosts, Guards guards, Region region, ConstantReflectionProvider constants, boolean readsRows) {
        this.readsRows = readsRows;
        this.hosts = hosts;
        this.guards = guards;
        this.region = region;
        this.operations = new Operations(hosts, this::of, constants);
    }

    void bind(ValueNode value, Node node) {
        bound.put(value, guards.specialize(node));
    }

    /** To be called when an inner loop's phis are about to change. */
    void forgetDerived() {
        derived.clear();
    }

    List<Node> of(List<ValueNode> values) {
        return values.stream().map(this::of).toList();
    }

    Node of(ValueNode value) {
        Node node = bound.containsKey(value) ? bound.get(value) : derived.get(value);
        if (node == null) {
            node = guards.specialize(derive(value));
            derived.put(value, node);
        }
        return node;
    }

    Node hasExactType(LoadHubNode hub, ResolvedJavaType type) {
        return operations.hasExactType(hub, type);
    }

    /** Whether a kernel can load this reference for itself: it is a row of a jagged array. */
    boolean mayVary(ValueNode reference) {
        ResolvedJavaType type = StampTool.typeOrNull(reference);
        return readsRows && type != null && type.isArray();
    }

    private Node derive(ValueNode value) {
        Node node =
                switch (value) {
                    case PiNode pi -> of(pi.object());
                    case RehearsalNode _ -> hosts.graph().bool(true);
                    case ArrayLengthNode length -> hosts.length(of(length.array()));
                    case FixedNode _, PhiNode _, ProxyNode _ -> null;
                    default -> operations.translate(value);
                };
        if (node == null) {
            if (!isOutside(value, new HashSet<>())) {
                throw Unliftable.operation(value);
            }
            return outside(value);
        }
        if (node.type() == Type.REF && !node.isInvariant() && !(hosts.meaning(node) instanceof Host.Row)) {
            throw Unliftable.varyingObject();
        }
        return node;
    }

    /** A value that Graal knows to be small is spelled so that the passes know it too. */
    private Node outside(ValueNode value) {
        Type type = value instanceof LogicNode ? Type.BOOL : Kinds.of(value);
        Node node = hosts.node(new Host.Outside(value), type);
        if (type == Type.I32 && value.stamp(NodeView.DEFAULT) instanceof IntegerStamp range) {
            for (JavaKind kind : List.of(JavaKind.Byte, JavaKind.Short)) {
                Node narrow = Kinds.demote(node, kind);
                if (range.lowerBound() >= 0 && range.upperBound() >> kind.getBitCount() == 0) {
                    return narrow.to(Op.ZEXT, type);
                }
                if (range.lowerBound() >= kind.getMinValue() && range.upperBound() <= kind.getMaxValue()) {
                    return narrow.to(Op.SEXT, type);
                }
            }
        }
        return node;
    }

    private boolean isOutside(ValueNode value, Set<ValueNode> seen) {
        return switch (value) {
            case ParameterNode _ -> true;
            case FixedNode fixed -> !region.entry().dominates(region.cfg().blockFor(fixed));
            case PhiNode phi -> isOutside(phi.merge(), seen);
            case ProxyNode proxy -> isOutside(proxy.proxyPoint(), seen);
            default ->
                !seen.add(value)
                        || value.inputs().filter(ValueNode.class).stream().allMatch(input -> isOutside(input, seen));
        };
    }
}
