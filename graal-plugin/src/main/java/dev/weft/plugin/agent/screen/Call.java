package dev.weft.plugin.agent.screen;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** One invocation in a method's bytecode. */
final class Call {
    private static final Set<String> SEGMENT_ACCESSES = Set.of("get", "getAtIndex", "set", "setAtIndex");
    private static final Set<String> TEXTS =
            Set.of("java.lang.String", "java.lang.StringBuilder", "java.lang.StringBuffer", "java.lang.CharSequence");

    /** A profile names two classes at most. If others got this share of the calls, those two say little. */
    private static final double MOSTLY = 0.75;

    /** What a call into the JDK comes to, where its bytecode would not show that. */
    enum Meaning {
        LOAD,
        STORE,
        COPY,
        /** Of a length, a position or the like. */
        QUERY,
        /** Works on a whole string. */
        TEXT,
        VECTOR_API,
        OTHER
    }

    private final ProfiledCode code;
    private final Instruction instruction;
    private final JavaMethod named;

    Call(ProfiledCode code, Instruction instruction) {
        this.code = code;
        this.instruction = instruction;
        this.named = code.method()
                .getConstantPool()
                .lookupMethod(instruction.poolIndex(), instruction.opcode().bytecode());
    }

    JavaMethod named() {
        return named;
    }

    Meaning meaning() {
        String owner = code.method()
                .getConstantPool()
                .lookupReferencedType(
                        instruction.poolIndex(), instruction.opcode().bytecode())
                .toJavaName();
        String name = named.getName();
        if (owner.equals("java.lang.invoke.VarHandle")
                || (owner.equals("java.lang.foreign.MemorySegment") && SEGMENT_ACCESSES.contains(name))) {
            return named.getSignature().getReturnKind() == JavaKind.Void ? Meaning.STORE : Meaning.LOAD;
        }
        if (owner.startsWith("java.nio.") && owner.endsWith("Buffer")) {
            if (parameters(named).stream().anyMatch(JavaType::isArray)) {
                return Meaning.COPY;
            }
            return name.startsWith("put") ? Meaning.STORE : name.startsWith("get") ? Meaning.LOAD : Meaning.QUERY;
        }
        if (TEXTS.contains(owner)) {
            return name.equals("charAt") ? Meaning.LOAD : name.equals("length") ? Meaning.QUERY : Meaning.TEXT;
        }
        if (owner.equals("java.lang.System") && name.equals("arraycopy")) {
            return Meaning.COPY;
        }
        return owner.startsWith("jdk.incubator.vector.") ? Meaning.VECTOR_API : Meaning.OTHER;
    }

    /** The few methods that it has reached, or none if they are many. */
    List<ResolvedJavaMethod> callees() {
        if (!(named instanceof ResolvedJavaMethod method)) {
            return List.of();
        }
        JavaTypeProfile receivers =
                method.canBeStaticallyBound() ? null : code.profile().getTypeProfile(instruction.bci());
        if (receivers == null || receivers.getTypes().length == 0) {
            return method.isAbstract() ? List.of() : List.of(method);
        }
        // Such a call dispatches tasks. One that is given arrays may reach a single engine for a whole run of its loop.
        if (receivers.getNotRecordedProbability() > MOSTLY
                && parameters(method).stream().noneMatch(JavaType::isArray)) {
            return List.of();
        }
        List<ResolvedJavaMethod> callees = new ArrayList<>();
        for (JavaTypeProfile.ProfiledType receiver : receivers.getTypes()) {
            ResolvedJavaMethod callee = receiver.getType()
                    .resolveConcreteMethod(method, code.method().getDeclaringClass());
            if (callee != null && !callees.contains(callee)) {
                callees.add(callee);
            }
        }
        return callees.size() <= 2 ? callees : List.of();
    }

    /** Whether a method takes and gives nothing but numbers and arrays of them. */
    static boolean takesOnlyNumbers(JavaMethod method) {
        return parameters(method).stream().allMatch(Call::holdsNumbers)
                && holdsNumbers(method.getSignature().getReturnType(null));
    }

    static boolean holdsNumbers(JavaType type) {
        return !type.getName().endsWith(";");
    }

    private static List<JavaType> parameters(JavaMethod method) {
        return List.of(method.getSignature().toParameterTypes(null));
    }
}
