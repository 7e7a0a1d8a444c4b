package dev.weft.plugin.compiler.safeguard;

import java.util.Optional;
import jdk.graal.compiler.core.common.type.PrimitiveStamp;
import jdk.graal.compiler.graph.NodeClass;
import jdk.graal.compiler.nodeinfo.InputType;
import jdk.graal.compiler.nodeinfo.NodeCycles;
import jdk.graal.compiler.nodeinfo.NodeInfo;
import jdk.graal.compiler.nodeinfo.NodeSize;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.NodeView;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.FloatingNode;
import jdk.graal.compiler.nodes.memory.AddressableMemoryAccess;
import jdk.graal.compiler.nodes.memory.FloatingReadNode;
import jdk.graal.compiler.nodes.memory.ReadNode;
import jdk.graal.compiler.nodes.spi.LIRLowerable;
import jdk.graal.compiler.nodes.spi.NodeLIRBuilderTool;
import jdk.graal.compiler.nodes.type.StampTool;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.LowTierContext;

/**
 * Keeps each scalar read that may reach a mapped file in a plain load of its own. HotSpot skips an instruction that
 * faults there. On x86 it aborts at some that Graal would fold the read into, such as {@code movsxd} and {@code testb}.
 * And on any CPU, a skipped load that also extends would leave garbage in an index whose bounds check is gone.
 *
 * <pre>
 * i = movzx byte [p]; table[i]    =>    x = mov byte [p]; i = movzx x; table[i]
 * </pre>
 */
public final class IsolateRawReadsPhase extends BasePhase<LowTierContext> {
    /** Its input, which no pattern of Graal's can see through. */
    @NodeInfo(cycles = NodeCycles.CYCLES_0, size = NodeSize.SIZE_0)
    private static final class Isolated extends FloatingNode implements LIRLowerable {
        static final NodeClass<Isolated> TYPE = NodeClass.create(Isolated.class);

        @Input
        ValueNode read;

        Isolated(ValueNode read) {
            super(TYPE, read.stamp(NodeView.DEFAULT));
            this.read = read;
        }

        @Override
        public void generate(NodeLIRBuilderTool lir) {
            lir.setResult(this, lir.operand(read));
        }
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.FIXED_READS, state);
    }

    @Override
    public boolean checkContract() {
        return false;
    }

    @Override
    protected void run(StructuredGraph graph, LowTierContext context) {
        if (!graph.hasUnsafeAccess()) {
            return;
        }
        for (ValueNode node : graph.getNodes().filter(ValueNode.class).snapshot()) {
            if (mayReadOutsideHeap(node)) {
                Isolated isolated = graph.addWithoutUnique(new Isolated(node));
                node.replaceAtUsages(isolated, usage -> usage != isolated, InputType.Value);
            }
        }
    }

    private static boolean mayReadOutsideHeap(ValueNode node) {
        if (!(node instanceof ReadNode || node instanceof FloatingReadNode)
                || !(node.stamp(NodeView.DEFAULT) instanceof PrimitiveStamp)) {
            return false;
        }
        ValueNode base = ((AddressableMemoryAccess) node).getAddress().getBase();
        return base == null || !StampTool.isPointerNonNull(base);
    }
}
