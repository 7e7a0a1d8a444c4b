package dev.weft.plugin.compiler.tables;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.graal.compiler.bytecode.BytecodeStream;
import jdk.graal.compiler.bytecode.Bytecodes;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * {@code static final} fixes which array a field holds, but not what is in it. The contents are constant too if the
 * field is private, the class initializer allocates the array and its rows, nothing lets them escape, and nothing else
 * writes them.
 *
 * <p>The proof reads the JVM's own copy of the bytecode, so it sees what agents and class loaders made of the class
 * file. It cannot see reflection, method handles, native code or a later redefinition.
 */
public final class ConstantTables {
    /** For each field, the constant tables whose elements it may hold. These names keep no loader alive. */
    private static final ClassValue<Map<String, List<String>>> VERDICTS = new ClassValue<>() {
        @Override
        protected Map<String, List<String>> computeValue(Class<?> holder) {
            return new ConcurrentHashMap<>();
        }
    };

    private ConstantTables() {}

    /** Whether the field holds a primitive array, flat or jagged, of which no element or row can change any more. */
    public static boolean isConstant(ResolvedJavaField field) {
        return field.isStatic() && field.isFinal() && !originals(field).isEmpty();
    }

    /**
     * The constant tables of its class of which an instance field holds a clone, if it holds nothing else but null, and no
     * clone is written or escapes. Otherwise none.
     */
    public static List<ResolvedJavaField> copiedInto(ResolvedJavaField field) {
        // Deserialization and handles fill fields that no bytecode names.
        boolean candidate = !field.isStatic()
                && !field.isVolatile()
                && !Serializable.class.isAssignableFrom(holderOf(field))
                && ArrayRef.dimensionsOf(field.getType()) == 1
                && isInitializedUnseen(field.getDeclaringClass());
        List<String> originals = candidate ? originals(field) : List.of();
        return Arrays.stream(field.getDeclaringClass().getStaticFields())
                .filter(table -> originals.contains(key(table)))
                .toList();
    }

    /** Whether a class's initializer runs no other code, which could clone a table that is not yet finished. */
    private static boolean isInitializedUnseen(ResolvedJavaType type) {
        ResolvedJavaMethod initializer = type.getClassInitializer();
        if (initializer == null || !type.isInitialized()) {
            return false;
        }
        for (var at = new BytecodeStream(initializer.getCode()); at.currentBCI() < at.endBCI(); at.next()) {
            int opcode = at.currentBC();
            boolean initializesAnother = (opcode == Bytecodes.GETSTATIC || opcode == Bytecodes.PUTSTATIC)
                    && !initializer
                            .getConstantPool()
                            .lookupField(at.readCPI(), initializer, opcode)
                            .getDeclaringClass()
                            .equals(type);
            if (initializesAnother || opcode == Bytecodes.NEW || Bytecodes.isInvoke(opcode)) {
                return false;
            }
        }
        return true;
    }

    private static List<String> originals(ResolvedJavaField field) {
        if (!field.isPrivate()
                || ArrayRef.dimensionsOf(field.getType()) == 0
                || !field.getDeclaringClass().isInitialized()) {
            return List.of();
        }
        Map<String, List<String>> verdicts = VERDICTS.get(holderOf(field));
        List<String> verdict = verdicts.get(key(field));
        if (verdict == null) {
            // Not computeIfAbsent: the proof may load classes, and must hold no lock while their loader runs.
            verdict = prove(field).stream().map(ConstantTables::key).toList();
            verdicts.put(key(field), verdict);
        }
        return verdict;
    }

    private static List<ResolvedJavaField> prove(ResolvedJavaField field) {
        TableUses uses = new TableUses(field);
        try {
            for (Class<?> nestmate : holderOf(field).getNestMembers()) {
                for (ResolvedJavaMethod method : Jvmci.type(nestmate).getAllMethods(true)) {
                    if (uses.isNamedIn(method)) {
                        ArrayFlow.followFrom(method, uses);
                    }
                }
            }
        } catch (LinkageError unreadableNestmate) {
            return List.of();
        }
        return uses.originals();
    }

    private static Class<?> holderOf(ResolvedJavaField field) {
        return Jvmci.mirror(field.getDeclaringClass());
    }

    private static String key(ResolvedJavaField field) {
        return field.getName() + field.getType().getName();
    }
}
