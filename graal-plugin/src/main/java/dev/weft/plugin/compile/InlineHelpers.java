package dev.weft.plugin.compile;

import dev.weft.plugin.screen.BytecodeLoop;
import dev.weft.plugin.screen.Screen;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.InlineInvokePlugin;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/**
 * Graal inlines a call by how often it is made. But one call left in a loop, however rare, keeps the whole loop from
 * being vectorized, so this inlines every arithmetic helper that a loop or a cipher's block calls.
 */
final class InlineHelpers implements InlineInvokePlugin {
    private static final int DEEPEST = 10;
    private static final int MOST_NODES = 12_000;

    private final ResolvedJavaMethod root;
    private final boolean rootIsBlock;
    private final Map<ResolvedJavaMethod, List<BytecodeLoop>> loops = new HashMap<>();

    InlineHelpers(HotSpotResolvedJavaMethod root) {
        this.root = root;
        this.rootIsBlock = Screen.isBlock(root);
    }

    @Override
    public @Nullable InlineInfo shouldInlineInvoke(
            GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        boolean fits = caller.getDepth() < DEEPEST && caller.getGraph().getNodeCount() < MOST_NODES;
        return fits && isHelper(callee) && isWanted(caller, callee)
                ? InlineInfo.createStandardInlineInfo(callee)
                : null;
    }

    /** A constructor, or a method that makes an object, is on the way to an exception or a message. */
    private static boolean isHelper(ResolvedJavaMethod method) {
        JavaType result = method.getSignature().getReturnType(null);
        return method.hasBytecodes()
                && method.getCodeSize() <= Screen.LARGEST_HELPER
                && method.canBeInlined()
                && !method.isSynchronized()
                && !method.isConstructor()
                && !((HotSpotResolvedJavaMethod) method).isIntrinsicCandidate()
                && (result.getJavaKind().isPrimitive()
                        || result.isArray()
                        || result.getName().equals("V"));
    }

    private boolean isWanted(GraphBuilderContext caller, ResolvedJavaMethod callee) {
        boolean wanted = false;
        for (GraphBuilderContext frame = caller; frame != null; frame = frame.getParent()) {
            if (frame.getMethod().equals(callee)) {
                return false;
            }
            int bci = frame.bci();
            wanted |= (rootIsBlock && frame.getMethod().equals(root))
                    || loops.computeIfAbsent(frame.getMethod(), BytecodeLoop::of).stream()
                            .anyMatch(loop -> loop.contains(bci));
        }
        return wanted;
    }
}
