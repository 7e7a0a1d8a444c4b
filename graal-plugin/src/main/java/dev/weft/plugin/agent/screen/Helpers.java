package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** The methods that a candidate has called, directly or not. Weft would inline them, though C2 may not have. */
public final class Helpers {
    private static final int DEEPEST = 4;
    private static final int MOST = 32;

    private Helpers() {}

    public static Set<ResolvedJavaMethod> of(ResolvedJavaMethod method) {
        Set<ResolvedJavaMethod> found = new LinkedHashSet<>();
        ProfiledCode code = new ProfiledCode(method);
        collect(code, code.reached(), 1, found);
        return found;
    }

    /** Those whose work could become part of a kernel. What is called outside a method's loops gains nothing with them. */
    public static Set<ResolvedJavaMethod> inKernels(HotSpotResolvedJavaMethod method) {
        ProfiledCode code = new ProfiledCode(method);
        if (code.loops().isEmpty() || Screen.isBlock(method)) {
            return of(method);
        }
        Set<ResolvedJavaMethod> found = new LinkedHashSet<>();
        code.loops().forEach(loop -> collect(code, code.reached(loop), 1, found));
        return found;
    }

    private static void collect(ProfiledCode code, List<Instruction> part, int depth, Set<ResolvedJavaMethod> found) {
        for (Instruction call : part) {
            if (call.opcode().kind() == Opcode.Kind.INVOKE) {
                for (ResolvedJavaMethod callee : new Call(code, call).callees()) {
                    if (mayBeInlined(callee) && found.size() < MOST && found.add(callee) && depth < DEEPEST) {
                        ProfiledCode inner = new ProfiledCode(callee);
                        collect(inner, inner.reached(), depth + 1, found);
                    }
                }
            }
        }
    }

    private static boolean mayBeInlined(ResolvedJavaMethod method) {
        return method.hasBytecodes() && method.getCodeSize() <= Screen.LARGEST_METHOD && !Screen.isCore(method);
    }
}
