package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaMethod;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.jspecify.annotations.Nullable;

/** Counts what some bytecodes do, with the helpers that they call, and notes the first thing that no vector unit does. */
final class Census {
    private static final int DEEPEST_HELPER = 6;
    private static final int MOST_CALLS = 200;
    private static final Set<String> SCALAR_MATH =
            Set.of("sin", "cos", "tan", "tanh", "exp", "log", "log10", "pow", "cbrt");

    private static final Set<String> SEGMENT_ACCESSES = Set.of("get", "getAtIndex", "set", "setAtIndex");

    private final boolean isLoop;

    /** The code has no array work of its own, like an engine's method that checks its arguments and picks a direction. */
    private final boolean isWrapper;

    private final long mostRuns;
    private int loads;
    private int stores;
    private int xors;
    private int calls;
    private boolean hasOwnAccess;
    private boolean hasDirectAccess;
    private boolean computes;
    private boolean usesVectorApi;
    private boolean callsLargeHelper;
    private @Nullable String obstacle;

    Census(ProfiledCode code, List<Instruction> instructions) {
        isLoop = instructions.stream().allMatch(code::isInLoop);
        isWrapper = code.loops().isEmpty() && instructions.stream().noneMatch(Census::touchesElement);
        mostRuns = instructions.stream().mapToLong(code::runs).max().orElse(0);
        for (Instruction instruction : instructions) {
            count(code, instruction, 0, true);
        }
    }

    /** Reads of a primitive array's or a buffer's elements. */
    int loads() {
        return loads;
    }

    int stores() {
        return stores;
    }

    /** Whether all that the code does is to store one value. */
    boolean isFill() {
        return loads == 0 && stores == 1 && !computes;
    }

    int xors() {
        return xors;
    }

    /**
     * Whether some element is touched other than in a helper's own loop, which is that helper's business. Code with an
     * obstacle must touch one itself, or nobody would think of it as array code.
     */
    boolean hasOwnAccess() {
        return obstacle == null ? hasOwnAccess : hasDirectAccess;
    }

    boolean callsLargeHelper() {
        return callsLargeHelper;
    }

    boolean usesVectorApi() {
        return usesVectorApi;
    }

    /** The end of a sentence that begins "the loop". */
    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    private void count(ProfiledCode code, Instruction instruction, int depth, boolean own) {
        computes |= instruction.opcode().kind() == Opcode.Kind.OPERATOR && instruction.opcode() != Opcode.ARRAYLENGTH;
        switch (instruction.opcode()) {
            case BALOAD, CALOAD, SALOAD, IALOAD, LALOAD, FALOAD, DALOAD -> access(false, depth, own);
            case BASTORE, CASTORE, SASTORE, IASTORE, LASTORE, FASTORE, DASTORE -> access(true, depth, own);
            case IXOR, LXOR -> xors++;
            case NEW, NEWARRAY, ANEWARRAY, MULTIANEWARRAY, INVOKEDYNAMIC -> block("allocates");
            case AASTORE -> block("stores objects");
            case INSTANCEOF -> block("tests the types of objects");
            case MONITORENTER -> block("takes a lock");
            case INVOKESTATIC, INVOKESPECIAL, INVOKEVIRTUAL, INVOKEINTERFACE -> call(code, instruction, depth, own);
            default -> {}
        }
    }

    private static boolean touchesElement(Instruction instruction) {
        return instruction.opcode().kind() == Opcode.Kind.ARRAY_LOAD
                || instruction.opcode().kind() == Opcode.Kind.ARRAY_STORE;
    }

    private void access(boolean isStore, int depth, boolean own) {
        hasDirectAccess |= depth == 0;
        loads += isStore ? 0 : 1;
        stores += isStore ? 1 : 0;
        hasOwnAccess |= own;
    }

    private void block(String what) {
        if (obstacle == null) {
            obstacle = what;
        }
    }

    private void call(ProfiledCode code, Instruction call, int depth, boolean own) {
        var pool = code.method().getConstantPool();
        String owner = pool.lookupReferencedType(call.poolIndex(), call.opcode().bytecode())
                .toJavaName();
        JavaMethod named = pool.lookupMethod(call.poolIndex(), call.opcode().bytecode());
        boolean isVoid = named.getSignature().getReturnKind() == JavaKind.Void;
        if (owner.equals("java.lang.invoke.VarHandle")
                || (owner.equals("java.lang.foreign.MemorySegment") && SEGMENT_ACCESSES.contains(named.getName()))) {
            access(isVoid, depth, own);
        } else if (owner.startsWith("java.nio.") && owner.endsWith("Buffer") && !takesArray(named)) {
            if (named.getName().startsWith("get") || named.getName().startsWith("put")) {
                access(named.getName().startsWith("put"), depth, own);
            }
        } else if (owner.startsWith("jdk.incubator.vector.")) {
            usesVectorApi = true;
        } else if (owner.startsWith("java.lang.String") && !named.getName().equals("length")) {
            block("works on a string, not an array");
        } else if (obstacle == null && named instanceof ResolvedJavaMethod resolved) {
            List<ResolvedJavaMethod> callees = callees(resolved, code, call);
            if (callees.isEmpty()) {
                block("calls " + resolved.format("%h.%n") + " on objects of many classes");
            }
            if (isLoop && depth == 0 && callees.size() == 1 && isBlockOfEachTrip(callees.getFirst(), code, call)) {
                access(false, 1, own);
                access(true, 1, own);
            } else {
                callees.forEach(callee -> helper((HotSpotResolvedJavaMethod) callee, depth + 1, own));
            }
        }
    }

    private boolean isBlockOfEachTrip(ResolvedJavaMethod callee, ProfiledCode code, Instruction call) {
        return 2 * code.runs(call) >= mostRuns
                && !callee.equals(code.method())
                && !callee.isSynchronized()
                && Screen.isBlock((HotSpotResolvedJavaMethod) callee);
    }

    private void helper(HotSpotResolvedJavaMethod callee, int depth, boolean own) {
        String name = callee.format("%h.%n");
        int largest = isWrapper && depth == 1 ? Screen.LARGEST_METHOD : Screen.LARGEST_HELPER;
        if (callee.isIntrinsicCandidate()) {
            if (takesArray(callee) || SCALAR_MATH.contains(callee.getName())) {
                block("calls " + name);
            }
        } else if (!callee.hasBytecodes() || callee.isSynchronized()) {
            block("calls " + name);
        } else if (callee.getCodeSize() > largest || depth > DEEPEST_HELPER || ++calls > MOST_CALLS) {
            block("calls " + name + ", which is too much to inline");
        } else {
            callsLargeHelper |= callee.getCodeSize() > Screen.LARGEST_HELPER;
            ProfiledCode code = new ProfiledCode(callee);
            for (Instruction instruction : code.reached()) {
                count(code, instruction, depth, own && !code.isInLoop(instruction));
            }
        }
    }

    private static boolean takesArray(JavaMethod method) {
        for (JavaType type : method.getSignature().toParameterTypes(null)) {
            if (type.isArray() || type.getName().equals("Ljava/lang/Object;")) {
                return true;
            }
        }
        return false;
    }

    /** The few methods that a call has reached, or none if they are many. */
    static List<ResolvedJavaMethod> callees(ResolvedJavaMethod named, ProfiledCode code, Instruction call) {
        JavaTypeProfile receivers =
                named.canBeStaticallyBound() ? null : code.profile().getTypeProfile(call.bci());
        if (receivers == null || receivers.getTypes().length == 0) {
            return named.isAbstract() ? List.of() : List.of(named);
        }
        List<ResolvedJavaMethod> callees = new ArrayList<>();
        for (JavaTypeProfile.ProfiledType receiver : receivers.getTypes()) {
            ResolvedJavaMethod callee = receiver.getType()
                    .resolveConcreteMethod(named, code.method().getDeclaringClass());
            if (callee != null && !callees.contains(callee)) {
                callees.add(callee);
            }
        }
        return callees.size() <= 2 ? callees : List.of();
    }
}
