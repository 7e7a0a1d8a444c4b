package dev.weft.plugin.compile;

import dev.weft.plugin.screen.BytecodeLoop;
import dev.weft.plugin.screen.Screen;
import jdk.graal.compiler.nodes.CallTargetNode.InvokeKind;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.NodePlugin;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Inlines a cipher's block method into a loop that calls it, so that the blocks can run side by side. This takes force:
 * if Weft has compiled the block method on its own, it has also marked it as not to be inlined.
 */
final class InlineBlocks implements NodePlugin {
    private final ResolvedJavaMethod root;
    /** The parser offers the replacement call to this plugin too. */
    private boolean isReplacing;

    InlineBlocks(ResolvedJavaMethod root) {
        this.root = root;
    }

    @Override
    public boolean handleInvoke(GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        if (isReplacing || !caller.getMethod().equals(root) || !isBlock(callee) || !isInLoop(caller.bci())) {
            return false;
        }
        isReplacing = true;
        try {
            caller.handleReplacedInvoke(
                    callee.isStatic() ? InvokeKind.Static : InvokeKind.Special, callee, arguments, true);
        } finally {
            isReplacing = false;
        }
        return true;
    }

    private boolean isBlock(ResolvedJavaMethod callee) {
        return !callee.equals(root)
                && callee.canBeStaticallyBound()
                && !callee.isSynchronized()
                && !callee.isConstructor()
                && callee.getCodeSize() <= Screen.LARGEST_METHOD
                && callee instanceof HotSpotResolvedJavaMethod method
                && !method.isIntrinsicCandidate()
                && Screen.isBlock(method);
    }

    private boolean isInLoop(int bci) {
        return BytecodeLoop.of(root).stream().anyMatch(loop -> loop.contains(bci));
    }
}
