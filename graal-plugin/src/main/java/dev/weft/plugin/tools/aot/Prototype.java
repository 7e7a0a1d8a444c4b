package dev.weft.plugin.tools.aot;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Type;
import dev.weft.plugin.compiler.lift.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.Local;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** A method as C sees it: an array is a pointer and then a length, and a last pointer takes the result, if any. */
public record Prototype(String javaName, List<Parameter> parameters, JavaKind result) {

    /**
     * One of the Java method's parameters.
     *
     * @param kind of the value, or of an array's elements
     * @param argument its position among the C function's arguments
     */
    public record Parameter(String name, JavaKind kind, boolean isArray, int argument) {}

    static Outcome<Prototype> of(ResolvedJavaMethod method) {
        if (!method.isStatic() || method.isSynchronized()) {
            return Outcome.declined(0, "it must be static, and not synchronized");
        }
        if (method.getSignature().getReturnKind() == JavaKind.Object) {
            return new Outcome.Declined<>(0, "it returns an object", "write the results to an array parameter");
        }
        List<Parameter> parameters = new ArrayList<>();
        int slot = 0;
        int argument = 0;
        for (JavaType type : method.toParameterTypes()) {
            JavaKind kind = JavaKind.fromTypeString(type.getName().substring(type.isArray() ? 1 : 0));
            String name = name(method, slot).orElse("arg" + (parameters.size() + 1));
            if (!kind.isPrimitive()) {
                return new Outcome.Declined<>(
                        0,
                        "its parameter %s is of type %s".formatted(name, type.toJavaName()),
                        "pass only primitives and one-dimensional arrays of them");
            }
            parameters.add(new Parameter(name, kind, type.isArray(), argument));
            slot += type.getJavaKind().getSlotCount();
            argument += type.isArray() ? 2 : 1;
        }
        return Outcome.done(new Prototype(
                method.format("%H.%n(%p)"), parameters, method.getSignature().getReturnKind()));
    }

    private static Optional<String> name(ResolvedJavaMethod method, int slot) {
        return Optional.ofNullable(method.getLocalVariableTable())
                .map(table -> table.getLocal(slot, 0))
                .map(Local::getName);
    }

    List<Type> arguments() {
        List<Type> types = new ArrayList<>();
        for (Parameter parameter : parameters) {
            types.addAll(
                    parameter.isArray()
                            ? List.of(Type.REF, Type.I32)
                            : List.of(Kinds.stored(parameter.kind().getStackKind())));
        }
        if (result != JavaKind.Void) {
            types.add(Type.REF);
        }
        return types;
    }
}
