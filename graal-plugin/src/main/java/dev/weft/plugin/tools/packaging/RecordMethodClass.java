package dev.weft.plugin.tools.packaging;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.List;
import java.util.Objects;

/** Does what {@link ObjectMethods#bootstrap} would for a record's {@code equals} or {@code hashCode}. */
record RecordMethodClass(ClassDesc name, InvokeDynamicInstruction site) implements StandIn {
    private static final ClassDesc OBJECTS = ClassDesc.of(Objects.class.getName());

    static boolean canStandFor(InvokeDynamicInstruction site) {
        return !site.name().equalsString("toString");
    }

    @Override
    public byte[] bytes(ClassDesc nestHost) {
        boolean compares = site.name().equalsString("equals");
        return ClassFile.of().build(name, type -> type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
                .with(NestHostAttribute.of(nestHost))
                .withMethodBody(METHOD, site.typeSymbol(), ACC_STATIC, compares ? this::compare : this::hash));
    }

    private void compare(CodeBuilder code) {
        Label differs = code.newLabel();
        code.aload(1).instanceOf(record()).ifeq(differs);
        for (DirectMethodHandleDesc getter : getters()) {
            ClassDesc type = getter.invocationType().returnType();
            code.aload(0).getfield(record(), getter.methodName(), type);
            code.aload(1).checkcast(record()).getfield(record(), getter.methodName(), type);
            if (type.isPrimitive()) {
                code.invokestatic(box(type), "compare", MethodTypeDesc.of(CD_int, type, type))
                        .ifne(differs);
            } else {
                code.invokestatic(OBJECTS, "equals", MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object))
                        .ifeq(differs);
            }
        }
        code.iconst_1().ireturn().labelBinding(differs).iconst_0().ireturn();
    }

    private void hash(CodeBuilder code) {
        code.iconst_0();
        for (DirectMethodHandleDesc getter : getters()) {
            ClassDesc type = getter.invocationType().returnType();
            code.bipush(31).imul().aload(0).getfield(record(), getter.methodName(), type);
            code.invokestatic(
                    type.isPrimitive() ? box(type) : OBJECTS,
                    "hashCode",
                    MethodTypeDesc.of(CD_int, type.isPrimitive() ? type : CD_Object));
            code.iadd();
        }
        code.ireturn();
    }

    private ClassDesc record() {
        return site.typeSymbol().parameterType(0);
    }

    /** They come after the record's class and its components' names. */
    private List<DirectMethodHandleDesc> getters() {
        return site.bootstrapArgs().stream()
                .skip(2)
                .map(DirectMethodHandleDesc.class::cast)
                .toList();
    }

    private static ClassDesc box(ClassDesc primitive) {
        return ClassDesc.of(MethodType.methodType(Class.forPrimitiveName(primitive.displayName()))
                .wrap()
                .returnType()
                .getName());
    }
}
