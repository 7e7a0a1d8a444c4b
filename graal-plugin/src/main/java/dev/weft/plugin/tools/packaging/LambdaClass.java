package dev.weft.plugin.tools.packaging;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.LambdaMetafactory;
import java.util.List;

/** The class that {@link LambdaMetafactory#metafactory} would make for a call site, and a static method that creates it. */
record LambdaClass(ClassDesc name, InvokeDynamicInstruction site) implements StandIn {
    @Override
    public byte[] bytes(ClassDesc nestHost) {
        return ClassFile.of().build(name, type -> {
            type.withFlags(ACC_FINAL | ACC_SYNTHETIC)
                    .withInterfaceSymbols(site.typeSymbol().returnType())
                    .with(NestHostAttribute.of(nestHost))
                    .withMethodBody(METHOD, site.typeSymbol(), ACC_STATIC, this::create)
                    .withMethodBody(INIT_NAME, constructor(), ACC_PRIVATE, this::initialize)
                    .withMethodBody(site.name().stringValue(), erased(), ACC_PUBLIC, this::forward);
            for (int i = 0; i < captured().size(); i++) {
                type.withField(field(i), captured().get(i), ACC_PRIVATE | ACC_FINAL);
            }
        });
    }

    private void create(CodeBuilder code) {
        code.new_(name).dup();
        for (int i = 0; i < captured().size(); i++) {
            code.loadLocal(TypeKind.from(captured().get(i)), code.parameterSlot(i));
        }
        code.invokespecial(name, INIT_NAME, constructor()).areturn();
    }

    private void initialize(CodeBuilder code) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
        for (int i = 0; i < captured().size(); i++) {
            code.aload(0)
                    .loadLocal(TypeKind.from(captured().get(i)), code.parameterSlot(i))
                    .putfield(name, field(i), captured().get(i));
        }
        code.return_();
    }

    private void forward(CodeBuilder code) {
        var target = (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
        var generic = (MethodTypeDesc) site.bootstrapArgs().get(2);
        if (target.kind() == Kind.CONSTRUCTOR) {
            code.new_(target.owner()).dup();
        }
        for (int i = 0; i < captured().size(); i++) {
            code.aload(0).getfield(name, field(i), captured().get(i));
        }
        for (int i = 0; i < generic.parameterCount(); i++) {
            code.loadLocal(TypeKind.from(erased().parameterType(i)), code.parameterSlot(i));
            Conversions.convert(code, erased().parameterType(i), generic.parameterType(i));
            Conversions.convert(
                    code,
                    generic.parameterType(i),
                    target.invocationType().parameterType(captured().size() + i));
        }
        code.invoke(
                opcode(target.kind()),
                target.owner(),
                target.methodName(),
                MethodTypeDesc.ofDescriptor(target.lookupDescriptor()),
                target.isOwnerInterface());
        Conversions.convert(code, target.invocationType().returnType(), erased().returnType());
        code.return_(TypeKind.from(erased().returnType()));
    }

    private static Opcode opcode(Kind kind) {
        return switch (kind) {
            case STATIC, INTERFACE_STATIC -> Opcode.INVOKESTATIC;
            case VIRTUAL -> Opcode.INVOKEVIRTUAL;
            case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
            case CONSTRUCTOR -> Opcode.INVOKESPECIAL;
            default -> throw new IllegalArgumentException("javac 25 makes no lambda of a handle of kind " + kind);
        };
    }

    private List<ClassDesc> captured() {
        return site.typeSymbol().parameterList();
    }

    private MethodTypeDesc constructor() {
        return site.typeSymbol().changeReturnType(CD_void);
    }

    /** The type of the interface's method. */
    private MethodTypeDesc erased() {
        return (MethodTypeDesc) site.bootstrapArgs().getFirst();
    }

    private static String field(int number) {
        return "captured" + number;
    }
}
