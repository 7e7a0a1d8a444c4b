package dev.weft.plugin.compiler.floats;

import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import dev.weft.plugin.compiler.lift.RelaxedNode;
import jdk.graal.compiler.hotspot.HotSpotBytecodeParser;
import jdk.graal.compiler.hotspot.HotSpotGraphBuilderInstance;
import jdk.graal.compiler.hotspot.HotSpotGraphBuilderPhase;
import jdk.graal.compiler.java.BytecodeParser;
import jdk.graal.compiler.java.GraphBuilderPhase;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderConfiguration;
import jdk.graal.compiler.nodes.graphbuilderconf.IntrinsicContext;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.graal.compiler.phases.OptimisticOptimizations;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** A bytecode parser that marks floating-point arithmetic with the freedom of the class in which it is written. */
public final class RelaxingParser extends HotSpotGraphBuilderPhase {
    private final Settings settings;

    public RelaxingParser(GraphBuilderConfiguration configuration, Settings settings) {
        super(configuration);
        this.settings = settings;
    }

    @Override
    public GraphBuilderPhase copyWithConfig(GraphBuilderConfiguration configuration) {
        return new RelaxingParser(configuration, settings);
    }

    @Override
    protected Instance createInstance(
            CoreProviders providers,
            GraphBuilderConfiguration configuration,
            OptimisticOptimizations optimism,
            IntrinsicContext root) {
        return new HotSpotGraphBuilderInstance(providers, configuration, optimism, root) {
            @Override
            protected BytecodeParser createBytecodeParser(
                    StructuredGraph graph,
                    BytecodeParser parent,
                    ResolvedJavaMethod method,
                    int entryBci,
                    IntrinsicContext intrinsic) {
                Rounding rounding =
                        settings.rounding().apply(method.getDeclaringClass().toJavaName());
                return rounding == Rounding.STRICT
                        ? super.createBytecodeParser(graph, parent, method, entryBci, intrinsic)
                        : new HotSpotBytecodeParser(this, graph, parent, method, entryBci, intrinsic) {
                            @Override
                            protected ValueNode genFloatAdd(ValueNode x, ValueNode y) {
                                return new RelaxedNode(Op.ADD, rounding, x, y);
                            }

                            @Override
                            protected ValueNode genFloatSub(ValueNode x, ValueNode y) {
                                return new RelaxedNode(Op.SUB, rounding, x, y);
                            }

                            @Override
                            protected ValueNode genFloatMul(ValueNode x, ValueNode y) {
                                return new RelaxedNode(Op.MUL, rounding, x, y);
                            }
                        };
            }
        };
    }
}
