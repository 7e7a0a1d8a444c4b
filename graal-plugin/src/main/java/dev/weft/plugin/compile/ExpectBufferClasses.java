package dev.weft.plugin.compile;

import dev.weft.plugin.hotspot.Jvmci;
import java.nio.ByteBuffer;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.core.common.type.TypeReference;
import jdk.graal.compiler.nodes.CallTargetNode.InvokeKind;
import jdk.graal.compiler.nodes.FixedGuardNode;
import jdk.graal.compiler.nodes.PiNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.NodePlugin;
import jdk.graal.compiler.nodes.java.InstanceOfNode;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Stands in for the type profile of a method that has never run: a ByteBuffer is expected to be on the heap. */
final class ExpectHeapBuffers implements NodePlugin {
    private final ResolvedJavaType anyBuffer = Jvmci.type(ByteBuffer.class);
    private final ResolvedJavaType heapBuffer =
            Jvmci.type(ByteBuffer.allocate(0).getClass());

    @Override
    public boolean handleInvoke(GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        if (!callee.isAbstract() || !callee.getDeclaringClass().equals(anyBuffer)) {
            return false;
        }
        TypeReference expected = TypeReference.createExactTrusted(heapBuffer);
        FixedGuardNode guard = caller.add(new FixedGuardNode(
                caller.add(InstanceOfNode.create(expected, arguments[0])),
                DeoptimizationReason.TypeCheckedInliningViolated,
                DeoptimizationAction.InvalidateReprofile));
        ValueNode[] narrowed = arguments.clone();
        narrowed[0] = caller.add(PiNode.create(arguments[0], StampFactory.objectNonNull(expected), guard));
        caller.handleReplacedInvoke(
                InvokeKind.Special, heapBuffer.resolveConcreteMethod(callee, heapBuffer), narrowed, false);
        return true;
    }
}
