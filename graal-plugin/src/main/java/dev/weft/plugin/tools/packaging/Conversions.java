package dev.weft.plugin.tools.packaging;

import static java.lang.constant.ConstantDescs.CD_Character;
import static java.lang.constant.ConstantDescs.CD_Number;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;

/** The casting, boxing and widening between a functional interface and the method behind it. */
final class Conversions {
    private Conversions() {}

    /** Converts the value on top of the stack. One that is not wanted stays there, for a return to discard. */
    static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
        if (from.equals(to) || to.equals(CD_void)) {
            return;
        }
        if (from.isPrimitive() && to.isPrimitive()) {
            code.conversion(TypeKind.from(from), TypeKind.from(to));
        } else if (from.isPrimitive()) {
            code.invokestatic(boxOf(from), "valueOf", MethodTypeDesc.of(boxOf(from), from));
        } else if (to.isPrimitive()) {
            unbox(code, from.equals(CD_Character) ? CD_char : to, to);
        } else if (!to.equals(CD_Object)) {
            code.checkcast(to);
        }
    }

    private static void unbox(CodeBuilder code, ClassDesc held, ClassDesc wanted) {
        ClassDesc box = held.equals(CD_char) || held.equals(CD_boolean) ? boxOf(held) : CD_Number;
        code.checkcast(box).invokevirtual(box, held.displayName() + "Value", MethodTypeDesc.of(held));
        convert(code, held, wanted);
    }

    private static ClassDesc boxOf(ClassDesc primitive) {
        Class<?> box = MethodType.methodType(Class.forPrimitiveName(primitive.displayName()))
                .wrap()
                .returnType();
        return ClassDesc.of(box.getName());
    }
}
