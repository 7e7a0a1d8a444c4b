package dev.weft.plugin.agent.report;

import java.util.List;
import jdk.vm.ci.meta.LineNumberTable;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Words decisions about JVMCI's methods. */
public final class Decisions {
    private Decisions() {}

    /** As {@code pkg.Class#name}. */
    public static String name(ResolvedJavaMethod method) {
        return method.getDeclaringClass().toClassName() + "#" + method.getName();
    }

    public static int line(ResolvedJavaMethod method, int bci) {
        LineNumberTable lines = method.getLineNumberTable();
        return lines == null ? 0 : Math.max(0, lines.getLineNumber(bci));
    }

    public static Decision about(ResolvedJavaMethod method, int line, Decision.Verdict verdict) {
        return new Decision(name(method), line, verdict);
    }

    public static Decision declined(ResolvedJavaMethod method, int bci, String reason) {
        return new Decision(name(method), line(method, bci), new Decision.Declined(reason, ""));
    }

    public static Decision failed(ResolvedJavaMethod method, Throwable failure) {
        return new Decision(name(method), line(method, 0), new Decision.Failed(describe(failure)));
    }

    /** One line that says what went wrong first, and where. */
    public static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        List<StackTraceElement> trace = List.of(root.getStackTrace());
        String where = trace.isEmpty()
                ? ""
                : " (" + trace.getFirst().getFileName() + ":" + trace.getFirst().getLineNumber() + ")";
        return root.toString().lines().findFirst().orElse("") + where;
    }
}
