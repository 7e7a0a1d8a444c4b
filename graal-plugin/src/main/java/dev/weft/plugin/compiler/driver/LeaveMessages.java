package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.lang.invoke.StringConcatFactory;
import jdk.graal.compiler.bytecode.Bytecodes;
import jdk.graal.compiler.bytecode.Bytes;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.InlineInvokePlugin;
import jdk.vm.ci.code.BytecodePosition;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the parser from inlining what builds an exception or its message. One concatenation brings hundreds of nodes, and
 * loops of its own.
 */
final class LeaveMessages implements InlineInvokePlugin {
    @Override
    public @Nullable InlineInfo shouldInlineInvoke(
            GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        return !caller.parsingIntrinsic() && isOne(callee, new BytecodePosition(null, caller.getMethod(), caller.bci()))
                ? InlineInfo.DO_NOT_INLINE_WITH_EXCEPTION
                : null;
    }

    static boolean isOne(ResolvedJavaMethod callee, @Nullable BytecodePosition site) {
        return makesException(callee)
                || (site != null && site.getBCI() >= 0 && concatenates(site.getMethod(), site.getBCI()));
    }

    private static boolean makesException(ResolvedJavaMethod callee) {
        return callee.isConstructor() && Jvmci.type(Throwable.class).isAssignableFrom(callee.getDeclaringClass());
    }

    private static boolean concatenates(ResolvedJavaMethod caller, int bci) {
        byte[] code = caller.getCode();
        return Byte.toUnsignedInt(code[bci]) == Bytecodes.INVOKEDYNAMIC
                && caller.getConstantPool()
                        .lookupBootstrapMethodInvocation(Bytes.beS4(code, bci + 1), Bytecodes.INVOKEDYNAMIC)
                        .getMethod()
                        .getDeclaringClass()
                        .equals(Jvmci.type(StringConcatFactory.class));
    }
}
