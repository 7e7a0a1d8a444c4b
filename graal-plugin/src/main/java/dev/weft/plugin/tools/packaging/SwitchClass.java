package dev.weft.plugin.tools.packaging;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.runtime.SwitchBootstraps;

/** Does what {@link SwitchBootstraps#typeSwitch} would for a switch whose labels are all classes. */
record SwitchClass(ClassDesc name, InvokeDynamicInstruction site) implements StandIn {
    static boolean canStandFor(InvokeDynamicInstruction site) {
        return !site.typeSymbol().parameterType(0).isPrimitive()
                && site.bootstrapArgs().stream().allMatch(ClassDesc.class::isInstance);
    }

    @Override
    public byte[] bytes(ClassDesc nestHost) {
        return ClassFile.of().build(name, type -> type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
                .with(NestHostAttribute.of(nestHost))
                .withMethodBody(METHOD, site.typeSymbol(), ACC_STATIC, this::firstMatch));
    }

    /** The arguments are the value, and the first label to try. */
    private void firstMatch(CodeBuilder code) {
        code.aload(0).ifThen(Opcode.IFNULL, isNull -> isNull.iconst_m1().ireturn());
        for (int i = 0; i < site.bootstrapArgs().size(); i++) {
            Label next = code.newLabel();
            code.iload(1).loadConstant(i).if_icmpgt(next);
            code.aload(0).instanceOf((ClassDesc) site.bootstrapArgs().get(i)).ifeq(next);
            code.loadConstant(i).ireturn().labelBinding(next);
        }
        code.loadConstant(site.bootstrapArgs().size()).ireturn();
    }
}
