package dev.weft.plugin.compiler.tables;

import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.hotspot.Nests;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
 * file. It cannot see reflection, method handles or native code, so it is used only where the user asked for it. It
 * loads no class, and its verdicts last for one compilation.
 */
public final class ConstantTables {
    private final Consumer<ResolvedJavaMethod> reliedOn;
    private final Map<ResolvedJavaField, List<ResolvedJavaField>> verdicts = new HashMap<>();

    /** @param reliedOn is told of methods whose redefinition must discard all code that counts on a verdict */
    public ConstantTables(Consumer<ResolvedJavaMethod> reliedOn) {
        this.reliedOn = reliedOn;
    }

    /** Whether the field holds a primitive array, flat or jagged, of which no element or row can change any more. */
    public boolean isConstant(ResolvedJavaField field) {
        return field.isStatic() && field.isFinal() && !originals(field).isEmpty();
    }

    /**
     * The constant tables of its class of which an instance field holds a clone, if it holds nothing else but null, and no
     * clone is written or escapes. Otherwise none.
     */
    public List<ResolvedJavaField> copiedInto(ResolvedJavaField field) {
        // Deserialization and handles fill fields that no bytecode names.
        boolean candidate = !field.isStatic()
                && !field.isVolatile()
                && !Serializable.class.isAssignableFrom(Jvmci.mirror(field.getDeclaringClass()))
                && ArrayRef.dimensionsOf(field.getType()) == 1
                && isInitializedUnseen(field.getDeclaringClass());
        List<ResolvedJavaField> originals = candidate ? originals(field) : List.of();
        return Arrays.stream(field.getDeclaringClass().getStaticFields())
                .filter(originals::contains)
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

    private List<ResolvedJavaField> originals(ResolvedJavaField field) {
        if (!field.isPrivate()
                || ArrayRef.dimensionsOf(field.getType()) == 0
                || !field.getDeclaringClass().isInitialized()) {
            return List.of();
        }
        // Not computeIfAbsent: the proof for a clone asks for those of its originals.
        List<ResolvedJavaField> verdict = verdicts.get(field);
        if (verdict == null) {
            verdict = Nests.of(field.getDeclaringClass())
                    .map(nest -> prove(field, nest))
                    .orElse(List.of());
            verdicts.put(field, verdict);
        }
        return verdict;
    }

    private List<ResolvedJavaField> prove(ResolvedJavaField field, List<ResolvedJavaType> nest) {
        TableUses uses = new TableUses(field, this);
        for (ResolvedJavaType nestmate : nest) {
            for (ResolvedJavaMethod method : nestmate.getAllMethods(false)) {
                uses.read(method);
                if (uses.isNamedIn(method)) {
                    ArrayFlow.followFrom(method, uses);
                }
            }
        }
        List<ResolvedJavaField> originals = uses.originals();
        if (!originals.isEmpty()) {
            uses.oneMethodOfEachClassRead().forEach(reliedOn);
        }
        return originals;
    }
}
