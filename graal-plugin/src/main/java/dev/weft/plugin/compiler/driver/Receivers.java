package dev.weft.plugin.compiler.driver;

import java.util.Arrays;
import java.util.stream.Stream;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.core.common.type.TypeReference;
import jdk.graal.compiler.nodes.FixedGuardNode;
import jdk.graal.compiler.nodes.PiNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.graal.compiler.nodes.java.InstanceOfNode;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.jspecify.annotations.Nullable;

/** Makes a virtual call direct while it is being parsed, earlier than Graal would. */
final class Receivers {
    private Receivers() {}

    /** The classes that a call has met. */
    static Stream<ResolvedJavaType> met(ProfilingInfo profile, int bci) {
        return Stream.ofNullable(profile.getTypeProfile(bci))
                .flatMap(types -> Arrays.stream(types.getTypes()))
                .map(JavaTypeProfile.ProfiledType::getType);
    }

    /** The class of the call that is being parsed, if it has met no other. */
    static @Nullable ResolvedJavaType only(GraphBuilderContext caller) {
        JavaTypeProfile types = caller.getMethod().getProfilingInfo().getTypeProfile(caller.bci());
        return types == null ? null : types.asSingleType();
    }

    /** Deoptimizes unless the receiver is of one class, and gives arguments that say so. */
    static ValueNode[] expect(ResolvedJavaType type, GraphBuilderContext caller, ValueNode[] arguments) {
        TypeReference expected = TypeReference.createExactTrusted(type);
        FixedGuardNode guard = caller.add(new FixedGuardNode(
                caller.add(InstanceOfNode.create(expected, arguments[0])),
                DeoptimizationReason.TypeCheckedInliningViolated,
                DeoptimizationAction.InvalidateReprofile));
        ValueNode[] narrowed = arguments.clone();
        narrowed[0] = caller.add(PiNode.create(arguments[0], StampFactory.objectNonNull(expected), guard));
        return narrowed;
    }
}
