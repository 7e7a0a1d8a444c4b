package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.screen.BytecodeLoop;
import dev.weft.plugin.agent.screen.Helpers;
import dev.weft.plugin.agent.screen.Screen;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.graal.compiler.nodes.graphbuilderconf.GraphBuilderContext;
import jdk.vm.ci.code.BytecodePosition;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.jspecify.annotations.Nullable;

/**
 * Which calls must be inlined. Graal goes by how often a call is made, and by the callee's profile. But one call left in
 * a loop, however rare, keeps the whole loop from being vectorized, so every arithmetic helper that a loop or a cipher's
 * block calls has to go.
 */
final class HelperCalls {
    private final ResolvedJavaMethod root;
    private final boolean rootIsBlock;
    private final Map<ResolvedJavaMethod, List<BytecodeLoop>> loops = new HashMap<>();
    private final Map<ResolvedJavaMethod, Boolean> engines = new HashMap<>();
    private final Set<ResolvedJavaMethod> kernels = new HashSet<>();

    HelperCalls(HotSpotResolvedJavaMethod root) {
        this.root = root;
        this.rootIsBlock = Screen.isBlock(root);
    }

    /** Where the parser is. */
    static BytecodePosition site(GraphBuilderContext frame) {
        GraphBuilderContext parent = frame.getParent();
        return new BytecodePosition(parent == null ? null : site(parent), frame.getMethod(), frame.bci());
    }

    boolean mustInline(ResolvedJavaMethod callee, @Nullable BytecodePosition site) {
        return isHelper(callee)
                && callee.canBeInlined()
                && !isRecursive(callee, site)
                && isInKernel(site)
                && !isUnusedProcedure(callee, site)
                && !isEngineOfLoop(callee, site);
    }

    /** Whether a loop calls a cipher's block method. Such a call is rehearsed rather than inlined. */
    boolean isEngineOfLoop(ResolvedJavaMethod callee, @Nullable BytecodePosition site) {
        return isInLoop(site) && isEngine(callee);
    }

    /** This takes no notice of a ban on inlining, which Weft puts on the methods that it has compiled. */
    boolean mayRehearse(ResolvedJavaMethod callee, @Nullable BytecodePosition site) {
        return (isEngine(callee) || isHelper(callee)) && !isRecursive(callee, site);
    }

    /** Says that all of a method's code is about to become part of a loop. */
    void addKernel(ResolvedJavaMethod method) {
        kernels.add(method);
    }

    /** Whether a method is an engine or calls one, as a mode or a hash's feeder does. */
    boolean runsEngine(ResolvedJavaMethod method) {
        return isEngine(method) || Helpers.of(method).stream().anyMatch(this::isEngine);
    }

    boolean isEngine(ResolvedJavaMethod method) {
        return engines.computeIfAbsent(
                method,
                _ -> !method.isSynchronized()
                        && !method.isConstructor()
                        && method.getCodeSize() <= Screen.LARGEST_METHOD
                        && Screen.isDense((HotSpotResolvedJavaMethod) method));
    }

    /**
     * A call that has never been made, and computes no number for a select, is pruned anyway. What it calls in turn
     * could use up the room for the helpers that matter.
     */
    private static boolean isUnusedProcedure(ResolvedJavaMethod callee, @Nullable BytecodePosition site) {
        JavaKind result = callee.getSignature().getReturnKind();
        if (site == null
                || (result != JavaKind.Void && result != JavaKind.Object)
                || BytecodeLoop.of(callee).isEmpty()) {
            return false;
        }
        ProfilingInfo profile = site.getMethod().getProfilingInfo();
        return profile.isMature() && profile.getExecutionCount(site.getBCI()) == 0;
    }

    /** Whether a call is made from a loop or a cipher's block, directly or not. */
    boolean isInKernel(@Nullable BytecodePosition site) {
        if (site == null) {
            return false;
        }
        return (rootIsBlock && site.getMethod().equals(root))
                || kernels.contains(site.getMethod())
                || isInOwnLoop(site)
                || isInKernel(site.getCaller());
    }

    private boolean isInLoop(@Nullable BytecodePosition site) {
        return site != null && (isInOwnLoop(site) || isInLoop(site.getCaller()));
    }

    private boolean isInOwnLoop(BytecodePosition site) {
        return loops.computeIfAbsent(site.getMethod(), BytecodeLoop::of).stream()
                .anyMatch(loop -> loop.contains(site.getBCI()));
    }

    static boolean isRecursive(ResolvedJavaMethod callee, @Nullable BytecodePosition site) {
        return site != null && (site.getMethod().equals(callee) || isRecursive(callee, site.getCaller()));
    }

    /** A constructor, or a method that makes an object, is on the way to an exception or a message. */
    private static boolean isHelper(ResolvedJavaMethod method) {
        JavaType result = method.getSignature().getReturnType(method.getDeclaringClass());
        return method.hasBytecodes()
                && method.getCodeSize() <= Screen.LARGEST_HELPER
                && !method.isSynchronized()
                && !method.isConstructor()
                && !((HotSpotResolvedJavaMethod) method).isIntrinsicCandidate()
                && (result.getJavaKind().isPrimitive()
                        || result.isArray()
                        || result.getName().equals("V")
                        || isChainable(method, result));
    }

    /** Such a method returns its receiver, as a buffer's {@code put} does. Text is again on the way to a message. */
    private static boolean isChainable(ResolvedJavaMethod method, JavaType result) {
        ResolvedJavaType owner = method.getDeclaringClass();
        return !method.isStatic()
                && result instanceof ResolvedJavaType returned
                && !returned.isJavaLangObject()
                && returned.isAssignableFrom(owner)
                && !Jvmci.type(CharSequence.class).isAssignableFrom(owner)
                && !Jvmci.type(Throwable.class).isAssignableFrom(owner);
    }
}
