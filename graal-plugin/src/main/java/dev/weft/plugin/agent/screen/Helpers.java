package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.util.LinkedHashSet;
import java.util.Set;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The methods that a candidate has called, directly or not. Weft would inline them, though C2 may not have. */
public final class Helpers {
    private static final int DEEPEST = 3;
    private static final int MOST = 32;

    private Helpers() {}

    public static Set<ResolvedJavaMethod> of(ResolvedJavaMethod method) {
        Set<ResolvedJavaMethod> found = new LinkedHashSet<>();
        collect(method, 1, found);
        return found;
    }

    private static void collect(ResolvedJavaMethod caller, int depth, Set<ResolvedJavaMethod> found) {
        ProfiledCode code = new ProfiledCode(caller);
        for (Instruction call : code.reached()) {
            if (call.opcode().kind() == Opcode.Kind.INVOKE) {
                for (ResolvedJavaMethod callee : new Call(code, call).callees()) {
                    if (mayBeInlined(callee) && found.size() < MOST && found.add(callee) && depth < DEEPEST) {
                        collect(callee, depth + 1, found);
                    }
                }
            }
        }
    }

    private static boolean mayBeInlined(ResolvedJavaMethod method) {
        return method.hasBytecodes() && method.getCodeSize() <= Screen.LARGEST_METHOD && !Screen.isCore(method);
    }
}
