package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.screen.Screen;
import jdk.graal.compiler.nodes.CallTargetNode.InvokeKind;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.NodePlugin;
import jdk.vm.ci.code.BytecodePosition;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.jspecify.annotations.Nullable;

/**
 * Inlines a cipher's block method into a loop that calls it, so that the blocks can run side by side, and into a method
 * that only chooses between such blocks. This takes force: if Weft has compiled the block method on its own, it has also
 * marked it as not to be inlined.
 */
final class InlineBlocks implements NodePlugin {
    private final ResolvedJavaMethod root;
    private final HelperCalls helpers;

    /** The parser offers the replacement call to this plugin too, and then the calls in the callee. */
    private @Nullable GraphBuilderContext replacing;

    InlineBlocks(ResolvedJavaMethod root, HelperCalls helpers) {
        this.root = root;
        this.helpers = helpers;
    }

    @Override
    public boolean handleInvoke(GraphBuilderContext caller, ResolvedJavaMethod named, ValueNode[] arguments) {
        BytecodePosition site = HelperCalls.site(caller);
        if (caller.equals(replacing) || !caller.getGraph().method().equals(root) || !helpers.isInKernel(site)) {
            return false;
        }
        ResolvedJavaType receiver = named.canBeStaticallyBound() ? null : Receivers.only(caller);
        ResolvedJavaMethod callee = receiver == null
                ? named
                : receiver.resolveConcreteMethod(named, caller.getMethod().getDeclaringClass());
        if ((receiver == null && !named.canBeStaticallyBound())
                || callee == null
                || HelperCalls.isRecursive(callee, site)
                || helpers.isEngineOfLoop(callee, site)
                || !isBlock(callee, caller.getDepth() == 0)) {
            return false;
        }
        GraphBuilderContext outer = replacing;
        replacing = caller;
        try {
            caller.handleReplacedInvoke(
                    callee.isStatic() ? InvokeKind.Static : InvokeKind.Special,
                    callee,
                    receiver == null ? arguments : Receivers.expect(receiver, caller, arguments),
                    true);
        } finally {
            replacing = outer;
        }
        return true;
    }

    /**
     * The direction that a running program has not used is left as a call. Code without a jump has no profile to show that
     * it is used, and a helper that chooses among such blocks may have dozens.
     */
    private boolean isBlock(ResolvedJavaMethod callee, boolean isCalledByRoot) {
        return !callee.isSynchronized()
                && !callee.isConstructor()
                && callee.getCodeSize() <= Screen.LARGEST_METHOD
                && (callee.getProfilingInfo().isMature()
                        || (isCalledByRoot && ((HotSpotResolvedJavaMethod) callee).hasCompiledCode())
                        || !root.getProfilingInfo().isMature())
                && callee instanceof HotSpotResolvedJavaMethod method
                && Screen.isBlock(method);
    }
}
