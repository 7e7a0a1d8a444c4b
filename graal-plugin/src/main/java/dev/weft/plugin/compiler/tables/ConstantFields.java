package dev.weft.plugin.compiler.tables;

import dev.weft.plugin.agent.hotspot.Jvmci;
import jdk.graal.compiler.core.common.spi.ConstantFieldProvider;
import jdk.graal.compiler.nodes.spi.CanonicalizerTool;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.ResolvedJavaField;
import org.jspecify.annotations.Nullable;

/**
 * Folds only those of the program's fields that C2 folds. Graal also trusts every final instance field, and the elements
 * of the arrays behind {@code values()} and a switch on an enum, though reflection can write them all.
 */
public record ConstantFields(ConstantFieldProvider graal) implements ConstantFieldProvider {
    @Override
    public <T> @Nullable T readConstantField(ResolvedJavaField field, ConstantFieldTool<T> tool) {
        Class<?> holder = Jvmci.mirror(field.getDeclaringClass());
        if (holder.getClassLoader() == null || holder.getModule().equals(ConstantFieldProvider.class.getModule())) {
            return graal.readConstantField(field, tool);
        }
        boolean isFixed =
                field.isStatic() ? field.getDeclaringClass().isInitialized() : holder.isRecord() || holder.isHidden();
        JavaConstant value = field.isFinal() && isFixed ? tool.readValue() : null;
        return value == null ? null : tool.foldConstant(value);
    }

    @Override
    public boolean maybeFinal(ResolvedJavaField field) {
        return graal.maybeFinal(field);
    }

    @Override
    public boolean isTrustedFinal(CanonicalizerTool tool, ResolvedJavaField field) {
        return graal.isTrustedFinal(tool, field);
    }
}
