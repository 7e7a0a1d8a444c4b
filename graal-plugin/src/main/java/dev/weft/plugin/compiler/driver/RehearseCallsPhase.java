package dev.weft.plugin.compiler.driver;

import dev.weft.plugin.agent.hotspot.Subtypes;
import dev.weft.plugin.compiler.lift.Region;
import dev.weft.plugin.compiler.lift.RehearsalNode;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.core.common.type.TypeReference;
import jdk.graal.compiler.nodes.AbstractBeginNode;
import jdk.graal.compiler.nodes.CallTargetNode.InvokeKind;
import jdk.graal.compiler.nodes.FixedGuardNode;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.Invoke;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.PiNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.cfg.ControlFlowGraph;
import jdk.graal.compiler.nodes.cfg.HIRBlock;
import jdk.graal.compiler.nodes.java.InstanceOfNode;
import jdk.graal.compiler.nodes.java.MethodCallTargetNode;
import jdk.graal.compiler.nodes.type.StampTool;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.common.CanonicalizerPhase;
import jdk.graal.compiler.phases.common.inlining.InliningUtil;
import jdk.graal.compiler.phases.common.inlining.info.elem.InlineableGraph;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.ResolvedJavaType;

/**
 * Shows the lifter what a loop's remaining calls do, for each class of receiver that matters. The calls themselves stay,
 * so an engine that gets no kernel, and every block that a kernel leaves over, runs the code that it would have run.
 *
 * <pre>
 * engine.block(in, i)    =&gt;    if (!rehearsal) engine.block(in, i);
 *                              else if (engine is an A) { A's code } else { B's code, if it is a B }
 * </pre>
 */
final class RehearseCallsPhase extends BasePhase<HighTierContext> {
    private static final int MOST_NODES = 24_000;
    private static final int MOST_RECEIVERS = 4;

    /** The cost model is to see the code that kernels replace. */
    private static final double REHEARSED = 0.999;

    /** A call that fewer iterations make is no part of a kernel. */
    private static final double RAREST = 0.001;

    private record Receiver(ResolvedJavaType type, ResolvedJavaMethod method, double share) {}

    private final HelperCalls helpers;

    RehearseCallsPhase(HelperCalls helpers) {
        this.helpers = helpers;
    }

    @Override
    public Optional<NotApplicable> notApplicableTo(GraphState state) {
        return NotApplicable.unlessRunBefore(this, GraphState.StageFlag.HIGH_TIER_LOWERING, state);
    }

    @Override
    public boolean checkContract() {
        return false;
    }

    @Override
    protected void run(StructuredGraph graph, HighTierContext context) {
        List<Invoke> calls = callsIn(graph);
        if (calls.isEmpty() || !graph.hasLoops()) {
            return;
        }
        ControlFlowGraph cfg = Region.controlFlow(graph);
        Deque<Invoke> work = new ArrayDeque<>();
        for (Invoke call : calls.stream()
                .filter(each -> isUsualInLoop(cfg.blockFor(each.asNode())) && isWanted(each))
                .toList()) {
            work.add(Fork.of(call, graph.addWithoutUnique(new RehearsalNode()), REHEARSED)
                    .ifTrue());
        }
        if (work.isEmpty()) {
            return;
        }
        // Where a loop serves several modes, each gets its likeliest engine before the room is used up.
        Deque<Invoke> otherEngines = new ArrayDeque<>();
        while (!(work.isEmpty() && otherEngines.isEmpty()) && graph.getNodeCount() < MOST_NODES) {
            Invoke call = (work.isEmpty() ? otherEngines : work).remove();
            if (!call.asNode().isAlive() || !isWanted(call)) {
                continue;
            }
            if (call.getInvokeKind().isDirect()) {
                work.addAll(inline(call, context));
            } else {
                List<Invoke> direct = dispatch(call);
                work.add(direct.getFirst());
                direct.subList(1, direct.size())
                        .forEach(other -> (helpers.isEngine(other.getTargetMethod()) ? otherEngines : work).add(other));
            }
        }
        CanonicalizerPhase.create().apply(graph, context);
    }

    private static boolean isUsualInLoop(HIRBlock block) {
        return block.getLoop() != null
                && block.getRelativeFrequency()
                        > RAREST * block.getLoop().getHeader().getRelativeFrequency();
    }

    private boolean isWanted(Invoke call) {
        call.setUseForInlining(true); // The inliner, from which it may have been hidden, is done.
        return InliningUtil.checkInvokeConditions(call) == null
                && (call.getInvokeKind().isDirect()
                        ? isWanted(call.getTargetMethod(), call)
                        : !receivers(call).isEmpty());
    }

    private boolean isWanted(ResolvedJavaMethod callee, Invoke call) {
        return helpers.mayRehearse(callee, call.asNode().getNodeSourcePosition());
    }

    /** Those in the profile, and then the engines that it may have had no room for. */
    private List<Receiver> receivers(Invoke call) {
        JavaTypeProfile profile = ((MethodCallTargetNode) call.callTarget()).getTypeProfile();
        if (profile == null) {
            return List.of();
        }
        Map<ResolvedJavaType, Double> shares = new LinkedHashMap<>();
        Arrays.stream(profile.getTypes()).forEach(met -> shares.put(met.getType(), met.getProbability()));
        if (profile.getNotRecordedProbability() > RAREST) {
            ResolvedJavaType known = StampTool.typeOrNull(call.getReceiver());
            // A mode's engine is not another mode.
            boolean takesEngines = mayBeInMode(call)
                    && shares.keySet().stream()
                            .allMatch(type ->
                                    callee(type, call).filter(helpers::isEngine).isPresent());
            List<ResolvedJavaType> others = Subtypes.of(call.getTargetMethod().getDeclaringClass()).stream()
                    .filter(type -> !shares.containsKey(type) && (known == null || known.isAssignableFrom(type)))
                    .filter(type -> callee(type, call)
                            .filter(method -> method.getProfilingInfo().isMature())
                            .filter(takesEngines ? helpers::isEngine : helpers::runsEngine)
                            .isPresent())
                    .toList();
            others.forEach(type -> shares.put(type, profile.getNotRecordedProbability() / others.size()));
        }
        return shares.entrySet().stream()
                .flatMap(met ->
                        callee(met.getKey(), call)
                                .map(method -> new Receiver(met.getKey(), method, met.getValue()))
                                .stream())
                .limit(MOST_RECEIVERS)
                .toList();
    }

    /** A program's own loop may be given modes as well as engines, though its profile had room only for the engines. */
    private static boolean mayBeInMode(Invoke call) {
        return !call.getContextMethod().equals(call.asNode().graph().method())
                || call.getTargetMethod().getDeclaringClass().isAssignableFrom(call.getContextType());
    }

    private Optional<ResolvedJavaMethod> callee(ResolvedJavaType type, Invoke call) {
        return Optional.ofNullable(type.resolveConcreteMethod(call.getTargetMethod(), call.getContextType()))
                .filter(method -> isWanted(method, call));
    }

    /** Gives a direct call for each receiver. */
    private List<Invoke> dispatch(Invoke call) {
        StructuredGraph graph = call.asNode().graph();
        List<Receiver> receivers = receivers(call);
        Deque<Invoke> direct = new ArrayDeque<>();
        double left = receivers.stream().mapToDouble(Receiver::share).sum();
        Invoke rest = call;
        for (Receiver receiver : receivers) {
            ValueNode object = rest.getReceiver();
            TypeReference exact = TypeReference.createExactTrusted(receiver.type());
            LogicNode isExact = graph.addOrUniqueWithInputs(InstanceOfNode.create(exact, object));
            Invoke own = rest;
            ValueNode guard;
            if (receiver.equals(receivers.getLast())) {
                FixedGuardNode check = graph.add(new FixedGuardNode(
                        isExact,
                        DeoptimizationReason.TypeCheckedInliningViolated,
                        DeoptimizationAction.InvalidateReprofile));
                graph.addBeforeFixed(own.asFixedNode(), check);
                guard = check;
            } else {
                // However few its calls, a class gets a version: its messages may be the long ones.
                Fork fork = Fork.of(rest, isExact, Math.clamp(receiver.share() / left, 0.2, 0.8));
                own = fork.ifTrue();
                rest = fork.ifFalse();
                guard = AbstractBeginNode.prevBegin(own.asFixedNode());
            }
            left -= receiver.share();
            own.callTarget()
                    .replaceFirstInput(
                            object,
                            graph.addOrUniqueWithInputs(
                                    PiNode.create(object, StampFactory.objectNonNull(exact), guard)));
            InliningUtil.replaceInvokeCallTarget(own, graph, InvokeKind.Special, receiver.method());
            direct.add(own);
        }
        return List.copyOf(direct);
    }

    /** Gives the calls that the callee makes, but for those that the program has not reached. */
    private List<Invoke> inline(Invoke call, HighTierContext context) {
        ResolvedJavaMethod callee = call.getTargetMethod();
        helpers.addKernel(callee);
        StructuredGraph body = new InlineableGraph(callee, call, context, CanonicalizerPhase.create(), true).getGraph();
        ControlFlowGraph cfg = Region.controlFlow(body);
        List<Invoke> usual = callsIn(body).stream()
                .filter(each -> cfg.blockFor(each.asNode()).getRelativeFrequency() > Region.NEVER)
                .toList();
        var copies = InliningUtil.inline(call, body, true, callee, "for the lifter", "RehearseCallsPhase");
        return usual.stream().map(each -> (Invoke) copies.get(each.asNode())).toList();
    }

    static List<Invoke> callsIn(StructuredGraph graph) {
        return graph.getNodes(MethodCallTargetNode.TYPE).stream()
                .map(MethodCallTargetNode::invoke)
                .filter(Objects::nonNull) // A call that was inlined may leave its target behind.
                .toList();
    }
}
