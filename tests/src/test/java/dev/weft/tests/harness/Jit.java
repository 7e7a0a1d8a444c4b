package dev.weft.tests.harness;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Verdict.Status;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCI;

/** Controls compilation from inside a JVM that {@link Jvm#onRequest} set up. */
public final class Jit {
    private static final Pattern PASSES = Pattern.compile("(?m)^optimized \\S+ line \\d+: (.*) \\(estimated");
    private static final Pattern FAILURE = Pattern.compile("(?m)^failed ");
    private static final Pattern THROWING_HELPER = Pattern.compile("check.*|.*Exact|floor(Div|Mod)");
    private static final int MAX_WARM_UP_CALLS = 1500;

    static {
        // The first reading makes Weft count.
        long unused = vectorIterations();
    }

    private Jit() {}

    /** Profiles a method by running {@code call}, and then insists that Weft takes it. */
    public static void optimize(Class<?> owner, String name, Runnable call) {
        Verdict verdict = profileAndInstall(owner, name, call);
        if (verdict.status() != Status.INSTALLED) {
            throw new AssertionError(name + ": " + verdict);
        }
    }

    /** The same for a method that Weft is free to decline. Gives the passes that changed it, if any. */
    public static List<String> offer(Class<?> owner, String name, Runnable call) {
        Verdict verdict = profileAndInstall(owner, name, call);
        if (verdict.status().isFault()) {
            throw new AssertionError(name + ": " + verdict);
        }
        return verdict.passes();
    }

    private static Verdict profileAndInstall(Class<?> owner, String name, Runnable call) {
        Method method = methodsNamed(owner, name).getFirst();
        startProfiling(method);
        warmUp(List.of(method), call);
        return install(method);
    }

    /** Runs {@code call}, and insists that it spent iterations in a vector kernel. */
    public static void runVectorized(Runnable call) {
        long before = vectorIterations();
        call.run();
        if (vectorIterations() == before) {
            // A caller that C1 has compiled makes one more call through the interpreter, which then mends the call
            // site.
            call.run();
        }
        if (vectorIterations() == before) {
            throw new AssertionError("no vector kernel ran");
        }
    }

    /** Throws away a method's code, and its profile. */
    public static void discard(Class<?> owner, String name) {
        methodsNamed(owner, name).forEach(method -> resolved(method).reprofile());
    }

    static long vectorIterations() {
        return Weft.vectorIterations();
    }

    /** Whether the next call of a method runs Weft's code. */
    public static boolean isInstalled(Class<?> owner, String name) {
        return isInstalled(methodsNamed(owner, name).getFirst());
    }

    static boolean isInstalled(Method method) {
        return Weft.isInstalled(method);
    }

    static Verdict install(Method method) {
        String log = Weft.optimize(method).strip();
        if (FAILURE.matcher(log).find()) {
            return Verdict.of(Status.FAILED, log);
        }
        List<String> passes = PASSES.matcher(log)
                .results()
                .flatMap(match -> Arrays.stream(match.group(1).split(", ")))
                .toList();
        return new Verdict(passes.isEmpty() ? Status.DECLINED : Status.INSTALLED, passes, log);
    }

    /** Lets the interpreter profile a method's class at once, so that warming up needs neither C1 nor C2. */
    static void startProfiling(Method method) {
        Arrays.stream(methodsOf(method.getDeclaringClass()))
                .filter(m -> m.hasBytecodes() && m.getProfilingInfo().getCodeSize() == 0)
                .forEach(ResolvedJavaMethod::reprofile);
    }

    /** Some overloads are never called, so one mature profile is enough. */
    static void warmUp(List<Method> methods, Runnable call) {
        for (int calls = 0; calls < MAX_WARM_UP_CALLS; calls++) {
            if (calls >= 4 && methods.stream().anyMatch(Jit::hasMatureProfile)) {
                return;
            }
            call.run();
        }
    }

    static boolean hasMatureProfile(Method method) {
        return resolved(method).getProfilingInfo().isMature();
    }

    /** The JDK's checks have one profile for all their callers, and earlier cases have made them throw. */
    static void forgetFailedChecks() {
        Stream.of(Objects.class, Math.class)
                .flatMap(owner -> Arrays.stream(methodsOf(owner)))
                .filter(method -> THROWING_HELPER.matcher(method.getName()).matches())
                .forEach(ResolvedJavaMethod::reprofile);
    }

    static ResolvedJavaMethod resolved(Method method) {
        return metaAccess().lookupJavaMethod(method);
    }

    static List<Method> methodsNamed(Class<?> owner, String name) {
        List<Method> methods = Arrays.stream(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .toList();
        if (methods.isEmpty()) {
            throw new IllegalArgumentException(owner.getName() + " has no method " + name);
        }
        return methods;
    }

    /** Keeps every compiler from compiling a method, and from inlining it. */
    public static void keepInterpreted(Class<?> owner, String name) {
        methodsNamed(owner, name).forEach(Jit::keepInterpreted);
    }

    static void keepInterpreted(Class<?> type) {
        Arrays.stream(methodsOf(type)).forEach(Jit::keepInterpreted);
    }

    static void keepInterpreted(Method method) {
        keepInterpreted(resolved(method));
    }

    private static void keepInterpreted(ResolvedJavaMethod method) {
        ((HotSpotResolvedJavaMethod) method).setNotInlinableOrCompilable();
    }

    private static ResolvedJavaMethod[] methodsOf(Class<?> type) {
        return metaAccess().lookupJavaType(type).getDeclaredMethods(false);
    }

    private static MetaAccessProvider metaAccess() {
        return JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess();
    }
}
