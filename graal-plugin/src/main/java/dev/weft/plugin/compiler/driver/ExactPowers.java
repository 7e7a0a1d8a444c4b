package dev.weft.plugin.compiler.driver;

import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.extended.OpaqueValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.graphbuilderconf.NodePlugin;
import jdk.graal.compiler.replacements.nodes.BinaryMathIntrinsicNode;
import jdk.graal.compiler.replacements.nodes.BinaryMathIntrinsicNode.BinaryOperation;
import jdk.vm.ci.meta.JavaConstant;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Hides the exponent of {@code Math.pow} from Graal, unless it is 2. Graal would turn -1 into a division, which rounds
 * differently, and 0.5 into a square root, which keeps the sign of -0.0.
 */
final class ExactPowers implements NodePlugin {
    @Override
    public boolean handleInvoke(GraphBuilderContext caller, ResolvedJavaMethod callee, ValueNode[] arguments) {
        if (!callee.getName().equals("pow")
                || !callee.getDeclaringClass().getName().equals("Ljava/lang/Math;")) {
            return false;
        }
        ValueNode base = arguments[0];
        ValueNode exponent = arguments[1];
        if (JavaConstant.forDouble(2).equals(exponent.asJavaConstant())
                || (base.isConstant() && exponent.isConstant())) {
            return false;
        }
        ValueNode hidden = caller.add(new OpaqueValueNode(exponent));
        caller.addPush(JavaKind.Double, BinaryMathIntrinsicNode.create(base, hidden, BinaryOperation.POW));
        return true;
    }
}
