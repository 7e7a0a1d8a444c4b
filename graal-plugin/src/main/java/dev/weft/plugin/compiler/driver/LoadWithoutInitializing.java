package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.options.JdkClasses;
import java.util.function.Supplier;
import jdk.graal.compiler.bytecode.Bytecodes;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.graphbuilderconf.ClassInitializationPlugin;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.vm.ci.meta.ConstantPool;
import jdk.vm.ci.meta.ResolvedJavaType;

/** Makes the parser do {@link Linking#LOAD}. */
final class LoadWithoutInitializing implements ClassInitializationPlugin {
    @Override
    public boolean supportsLazyInitialization(ConstantPool pool) {
        return true;
    }

    @Override
    public void loadReferencedType(GraphBuilderContext builder, ConstantPool pool, int index, int bytecode) {
        // Linking an invokedynamic would run its bootstrap method.
        if (bytecode != Bytecodes.INVOKEDYNAMIC) {
            pool.loadReferencedType(index, bytecode, false);
        }
    }

    @Override
    public boolean apply(GraphBuilderContext builder, ResolvedJavaType type, Supplier<FrameState> state) {
        if (JdkClasses.contains(type.toClassName())) {
            type.initialize();
        } else {
            type.link();
        }
        return false;
    }
}
