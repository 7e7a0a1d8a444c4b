package dev.weft.plugin.tools.packaging;

import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.Optional;

/** A class whose static method does what an {@code invokedynamic} would. */
sealed interface StandIn permits LambdaClass, SwitchClass, RecordMethodClass {
    /** The method's name. Its type is the call site's. */
    String METHOD = "$call";

    ClassDesc name();

    byte[] bytes(ClassDesc nestHost);

    /** Nothing for a kind of call site that is left to the JVM. */
    static Optional<StandIn> of(ClassDesc name, InvokeDynamicInstruction site) {
        return Optional.ofNullable(
                switch (site.bootstrapMethod().owner().displayName() + "."
                        + site.bootstrapMethod().methodName()) {
                    case "LambdaMetafactory.metafactory" -> new LambdaClass(name, site);
                    case "SwitchBootstraps.typeSwitch" ->
                        SwitchClass.canStandFor(site) ? new SwitchClass(name, site) : null;
                    case "ObjectMethods.bootstrap" ->
                        RecordMethodClass.canStandFor(site) ? new RecordMethodClass(name, site) : null;
                    default -> null;
                });
    }
}
