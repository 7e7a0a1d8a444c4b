package dev.weft.plugin.tables;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.vm.ci.hotspot.HotSpotJVMCIRuntime;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaField;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * {@code static final} fixes which array a field holds, but not what is in it. The contents are constant too if the
 * field is private, the class initializer allocates the array and its rows, nothing lets them escape, and nothing else
 * writes them.
 *
 * <p>The proof reads the JVM's own copy of the bytecode, so it sees what agents and class loaders made of the class
 * file. It cannot see reflection, method handles, native code or a later redefinition.
 */
public final class ConstantTables {
    /** Verdicts by field name. They refer to no class, and so keep no loader alive. */
    private static final ClassValue<Map<String, Boolean>> VERDICTS = new ClassValue<>() {
        @Override
        protected Map<String, Boolean> computeValue(Class<?> holder) {
            return new ConcurrentHashMap<>();
        }
    };

    private ConstantTables() {}

    /** Whether the field holds a primitive array, flat or jagged, of which no element or row can change any more. */
    public static boolean isConstant(ResolvedJavaField field) {
        boolean candidate = field.isStatic()
                && field.isFinal()
                && field.isPrivate()
                && ArrayRef.dimensionsOf(field.getType()) > 0
                && field.getDeclaringClass().isInitialized();
        if (!candidate) {
            return false;
        }
        Class<?> holder = HotSpotJVMCIRuntime.runtime().getMirror(field.getDeclaringClass());
        Map<String, Boolean> verdicts = VERDICTS.get(holder);
        String key = field.getName() + field.getType().getName();
        Boolean verdict = verdicts.get(key);
        if (verdict == null) {
            // Not computeIfAbsent: the proof may load classes, and must hold no lock while their loader runs.
            verdict = prove(field, holder);
            verdicts.put(key, verdict);
        }
        return verdict;
    }

    private static boolean prove(ResolvedJavaField field, Class<?> holder) {
        MetaAccessProvider meta =
                HotSpotJVMCIRuntime.runtime().getHostJVMCIBackend().getMetaAccess();
        TableUses uses = new TableUses(field);
        try {
            for (Class<?> nestmate : holder.getNestMembers()) {
                for (ResolvedJavaMethod method : meta.lookupJavaType(nestmate).getAllMethods(true)) {
                    if (uses.isNamedIn(method)) {
                        ArrayFlow.followFrom(method, uses);
                    }
                }
            }
        } catch (LinkageError unreadableNestmate) {
            return false;
        }
        return uses.leaveTableConstant();
    }
}
