package dev.weft.plugin.compiler.splice;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.plan.Plan;
import dev.weft.targets.graal.GraalTarget;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.graph.IterableNodeType;
import jdk.graal.compiler.graph.NodeClass;
import jdk.graal.compiler.graph.NodeInputList;
import jdk.graal.compiler.nodeinfo.InputType;
import jdk.graal.compiler.nodeinfo.NodeCycles;
import jdk.graal.compiler.nodeinfo.NodeInfo;
import jdk.graal.compiler.nodeinfo.NodeSize;
import jdk.graal.compiler.nodes.FixedWithNextNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.FloatingNode;
import jdk.graal.compiler.nodes.debug.ControlFlowAnchored;
import jdk.graal.compiler.nodes.memory.SingleMemoryKill;
import jdk.vm.ci.meta.JavaKind;
import org.graalvm.word.LocationIdentity;

/**
 * A whole kernel as one node, so that no optimization can put a safepoint or a deoptimization between its raw pointers
 * and their uses. Its value is the number of iterations done. {@link KernelExpansion} replaces it.
 */
@NodeInfo(
        allowedUsageTypes = InputType.Memory,
        cycles = NodeCycles.CYCLES_UNKNOWN,
        cyclesRationale = "a loop",
        size = NodeSize.SIZE_128)
public final class KernelNode extends FixedWithNextNode
        implements SingleMemoryKill, ControlFlowAnchored, IterableNodeType {
    public static final NodeClass<KernelNode> TYPE = NodeClass.create(KernelNode.class);

    /**
     * @param inputs the invariants that the kernel uses, in the order of the node's inputs
     * @param offsets for each stream, where it starts in its object
     * @param count the iterations on offer
     * @param outputs filled in by the expansion, and shared by the parts of one kernel, which are expanded in order
     */
    record Contents(
            Kernel kernel,
            GraalTarget target,
            List<Node> inputs,
            List<Node> offsets,
            Node count,
            Map<Value, ValueNode> outputs) {}

    private final Contents contents;

    @Input
    NodeInputList<ValueNode> arguments;

    KernelNode(Contents contents, List<ValueNode> arguments) {
        super(TYPE, StampFactory.forInteger(JavaKind.Int, 0, Plan.STRIP));
        this.contents = contents;
        this.arguments = new NodeInputList<>(this, arguments);
    }

    Contents contents() {
        return contents;
    }

    @Override
    public LocationIdentity getKilledLocationIdentity() {
        return LocationIdentity.any();
    }

    /** One of the kernel's results. */
    @NodeInfo(cycles = NodeCycles.CYCLES_0, size = NodeSize.SIZE_0)
    public static final class Result extends FloatingNode {
        public static final NodeClass<Result> TYPE = NodeClass.create(Result.class);

        private final int index;

        @Input
        KernelNode kernel;

        Result(KernelNode kernel, int index, JavaKind kind) {
            super(TYPE, StampFactory.forKind(kind));
            this.kernel = kernel;
            this.index = index;
        }

        int index() {
            return index;
        }
    }
}
