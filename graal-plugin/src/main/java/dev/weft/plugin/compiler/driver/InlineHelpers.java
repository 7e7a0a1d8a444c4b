package dev.weft.plugin.compiler.driver;

import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.InlineInvokePlugin;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/** Inlines, while parsing, the {@link HelperCalls} whose callee is known by then. */
final class InlineHelpers implements InlineInvokePlugin {
    private static final int DEEPEST = 10;
    private static final int MOST_NODES = 12_000;

    private final HelperCalls helpers;

    InlineHelpers(HelperCalls helpers) {
        this.helpers = helpers;
    }

    @Override
    public @Nullable InlineInfo shouldInlineInvoke(
            GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        return hasRoom(caller.getGraph(), caller.getDepth()) && helpers.mustInline(callee, HelperCalls.site(caller))
                ? InlineInfo.createStandardInlineInfo(callee)
                : null;
    }

    static boolean hasRoom(StructuredGraph graph, int depth) {
        return depth < DEEPEST && graph.getNodeCount() < MOST_NODES;
    }
}
