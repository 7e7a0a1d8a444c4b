package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.CallTargetNode.InvokeKind;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.NodePlugin;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * Makes a loop's calls to a ByteBuffer direct, so that the parser inlines them to the bottom. A call that was never made
 * expects the class that the method's other calls have met, or else a buffer on the heap.
 */
final class ExpectBufferClasses implements NodePlugin {
    private final ResolvedJavaType anyBuffer = Jvmci.type(ByteBuffer.class);
    private final ResolvedJavaType heapBuffer =
            Jvmci.type(ByteBuffer.allocate(0).getClass());
    private final HelperCalls helpers;

    ExpectBufferClasses(HelperCalls helpers) {
        this.helpers = helpers;
    }

    @Override
    public boolean handleInvoke(GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        if (!callee.isAbstract()
                || !callee.getDeclaringClass().equals(anyBuffer)
                || !helpers.isInKernel(HelperCalls.site(caller))) {
            return false;
        }
        ProfilingInfo profile = caller.getMethod().getProfilingInfo();
        if (buffersMet(profile, caller.bci()).count() > 1) {
            return false;
        }
        ResolvedJavaType likely = IntStream.concat(
                        IntStream.of(caller.bci()), IntStream.range(0, profile.getCodeSize()))
                .boxed()
                .flatMap(bci -> buffersMet(profile, bci))
                .findFirst()
                .orElse(heapBuffer);
        caller.handleReplacedInvoke(
                InvokeKind.Special,
                likely.resolveConcreteMethod(callee, likely),
                Receivers.expect(likely, caller, arguments),
                false);
        return true;
    }

    private Stream<ResolvedJavaType> buffersMet(ProfilingInfo profile, int bci) {
        return Receivers.met(profile, bci).filter(anyBuffer::isAssignableFrom);
    }
}
