package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import java.util.List;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.graph.NodeClass;
import jdk.graal.compiler.nodeinfo.NodeCycles;
import jdk.graal.compiler.nodeinfo.NodeInfo;
import jdk.graal.compiler.nodeinfo.NodeSize;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.BinaryNode;
import jdk.graal.compiler.nodes.calc.MulNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.spi.CanonicalizerTool;

/**
 * A floating-point sum, difference or product written in a class that opted out of strict rounding. Being a node of
 * its own, it can be neither merged with a strict twin nor mistaken for one.
 */
@NodeInfo(cycles = NodeCycles.CYCLES_2, size = NodeSize.SIZE_1)
public final class RelaxedNode extends BinaryNode {
    public static final NodeClass<RelaxedNode> TYPE = NodeClass.create(RelaxedNode.class);

    private final Op op;
    private final Rounding rounding;

    public RelaxedNode(Op op, Rounding rounding, ValueNode x, ValueNode y) {
        super(TYPE, x.stamp(NodeView.DEFAULT).unrestricted(), x, y);
        this.op = op;
        this.rounding = rounding;
    }

    /** The same operation in the IR. */
    public Node toNode(Node x, Node y) {
        return x.graph().make(op, x.type(), List.of(x, y), rounding.immediate());
    }

    /** The same operation, rounded as Java says. */
    public ValueNode strict() {
        return strict(getX(), getY());
    }

    private ValueNode strict(ValueNode x, ValueNode y) {
        return switch (op) {
            case ADD -> AddNode.create(x, y, NodeView.DEFAULT);
            case SUB -> SubNode.create(x, y, NodeView.DEFAULT);
            default -> MulNode.create(x, y, NodeView.DEFAULT);
        };
    }

    @Override
    public Stamp foldStamp(Stamp stampX, Stamp stampY) {
        return stampX.unrestricted();
    }

    @Override
    public ValueNode canonical(CanonicalizerTool tool, ValueNode forX, ValueNode forY) {
        return forX.isConstant() && forY.isConstant() ? strict(forX, forY) : this;
    }
}
