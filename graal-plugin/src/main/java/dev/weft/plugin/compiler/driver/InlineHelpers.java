package dev.weft.plugin.compiler.driver;

import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.InlineInvokePlugin;
import jdk.graal.compiler.phases.common.inlining.info.InlineInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/** Inlines, while parsing, the {@link HelperCalls} whose callee is known by then. */
final class InlineHelpers implements InlineInvokePlugin {
    private static final int DEEPEST = 10;
    private static final int MOST_NODES = 12_000;

    /** A helper of so few bytes that the method's own loop calls finds room even after a large one. */
    private static final int SMALL = 64;

    private final HelperCalls helpers;

    InlineHelpers(HelperCalls helpers) {
        this.helpers = helpers;
    }

    @Override
    public @Nullable InlineInfo shouldInlineInvoke(
            GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        boolean isSmallAndNear = caller.getDepth() == 0
                && callee.getCodeSize() <= SMALL
                && caller.getGraph().getNodeCount() < 2 * MOST_NODES;
        return (isSmallAndNear || hasRoom(caller.getGraph(), caller.getDepth()))
                        && helpers.mustInline(callee, HelperCalls.site(caller))
                ? InlineInfo.createStandardInlineInfo(callee)
                : null;
    }

    static boolean hasRoom(StructuredGraph graph, int depth) {
        return depth < DEEPEST && graph.getNodeCount() < MOST_NODES;
    }
}
