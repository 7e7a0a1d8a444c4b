package dev.weft.tests.generated;

import static java.lang.constant.ConstantDescs.CD_List;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** A fault that a Java agent writes into the compiler's classes as they load. The product has no switch for it. */
public enum PlantedBug {
    /** Arrays are taken never to overlap. */
    NO_OVERLAP_CHECKS("dev/weft/lowering/stream/Entry"),
    /** The lifter widens every integer with zeros. */
    NO_SIGN_EXTENSION("dev/weft/plugin/compiler/lift/"),
    /** The lifter reads {@code >>} as {@code >>>}. */
    UNSIGNED_SHIFTS("dev/weft/plugin/compiler/lift/");

    private final String classPrefix;

    PlantedBug(String classPrefix) {
        this.classPrefix = classPrefix;
    }

    /** The JVM option that plants this bug. It names a jar, which is written to {@code directory}. */
    String agentOption(Path directory) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", PlantedBug.class.getName());
        Path jar = directory.resolve("planted-bug.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar + "=" + name();
    }

    public static void premain(String name, Instrumentation instrumentation) {
        PlantedBug bug = valueOf(name);
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte @Nullable [] transform(
                    ClassLoader loader, String className, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
                if (!className.startsWith(bug.classPrefix)) {
                    return null;
                }
                ClassFile classFile = ClassFile.of(
                        ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
                return classFile.transformClass(classFile.parse(bytes), bug.rewrite());
            }
        });
    }

    private ClassTransform rewrite() {
        return switch (this) {
            case NO_OVERLAP_CHECKS -> returnEmptyList("overlapChecks");
            case NO_SIGN_EXTENSION -> replaceConstant("SEXT", "ZEXT");
            case UNSIGNED_SHIFTS -> replaceConstant("SHR", "USHR");
        };
    }

    private static ClassTransform returnEmptyList(String methodName) {
        return ClassTransform.transformingMethodBodies(
                method -> method.methodName().equalsString(methodName), (code, element) -> {
                    if (element instanceof ReturnInstruction) {
                        code.pop().invokestatic(CD_List, "of", MethodTypeDesc.of(CD_List), true);
                    }
                    code.with(element);
                });
    }

    private static ClassTransform replaceConstant(String from, String to) {
        return ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof FieldInstruction field && field.name().equalsString(from)) {
                code.getstatic(field.owner().asSymbol(), to, field.typeSymbol());
            } else {
                code.with(element);
            }
        });
    }
}
