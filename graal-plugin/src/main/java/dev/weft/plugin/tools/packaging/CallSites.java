package dev.weft.plugin.tools.packaging;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces lambdas, pattern switches and records' methods with classes that were made beforehand. Weft's first
 * compilation meets over 600 of them. The JVM would generate classes for each, and its JIT would then compile the
 * generator, all while a hot loop waits.
 */
final class CallSites {
    private static final String SUFFIX = ".class";

    /** The code keeps its own stack maps, since working them out again would need every class that it names. */
    private static final ClassFile CLASS_FILE = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

    /** By the host of their nest, whose private methods they call. */
    private final Map<ClassDesc, List<StandIn>> made = new HashMap<>();

    private CallSites() {}

    /** Takes and gives files by their paths in a jar. Those that are no classes stay as they are. */
    static Map<String, byte[]> asClasses(Map<String, byte[]> files) {
        CallSites sites = new CallSites();
        Map<String, byte[]> result = new LinkedHashMap<>(files);
        result.replaceAll((path, bytes) -> path.endsWith(SUFFIX) ? sites.replaceIn(CLASS_FILE.parse(bytes)) : bytes);
        sites.made.forEach((host, members) -> {
            result.computeIfPresent(pathOf(host), (_, bytes) -> withMembers(CLASS_FILE.parse(bytes), members));
            members.forEach(member -> result.put(pathOf(member.name()), member.bytes(host)));
        });
        return result;
    }

    private byte[] replaceIn(ClassModel owner) {
        ClassDesc host = owner.findAttribute(Attributes.nestHost())
                .map(attribute -> attribute.nestHost().asSymbol())
                .orElse(owner.thisClass().asSymbol());
        MethodTransform methods = (method, element) -> {
            if (element instanceof CodeModel code) {
                method.withCode(builder -> replaceIn(code, host, builder));
            } else {
                method.with(element);
            }
        };
        return CLASS_FILE.transformClass(owner, ClassTransform.transformingMethods(methods));
    }

    private void replaceIn(CodeModel code, ClassDesc host, CodeBuilder builder) {
        code.forEach(element -> {
            if (element instanceof InvokeDynamicInstruction site) {
                call(site, host, builder);
            } else {
                builder.with(element);
            }
        });
        code.findAttribute(Attributes.stackMapTable()).ifPresent(builder::with);
    }

    private void call(InvokeDynamicInstruction site, ClassDesc host, CodeBuilder builder) {
        List<StandIn> nest = made.computeIfAbsent(host, _ -> new ArrayList<>());
        StandIn.of(host.nested("$Lambda" + nest.size()), site)
                .ifPresentOrElse(
                        standIn -> {
                            nest.add(standIn);
                            builder.invokestatic(standIn.name(), StandIn.METHOD, site.typeSymbol());
                        },
                        () -> builder.with(site));
    }

    private static byte[] withMembers(ClassModel host, List<StandIn> standIns) {
        List<ClassDesc> members = new ArrayList<>();
        host.findAttribute(Attributes.nestMembers())
                .ifPresent(old ->
                        old.nestMembers().stream().map(ClassEntry::asSymbol).forEach(members::add));
        standIns.forEach(standIn -> members.add(standIn.name()));
        return CLASS_FILE.transformClass(
                host,
                ClassTransform.dropping(NestMembersAttribute.class::isInstance)
                        .andThen(
                                ClassTransform.endHandler(type -> type.with(NestMembersAttribute.ofSymbols(members)))));
    }

    private static String pathOf(ClassDesc type) {
        String descriptor = type.descriptorString();
        return descriptor.substring(1, descriptor.length() - 1) + SUFFIX;
    }
}
