package dev.weft.plugin.compiler.safeguard;

import dev.weft.plugin.agent.bridge.ThrowDebts;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.compiler.splice.Cursor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import jdk.graal.compiler.core.common.memory.BarrierType;
import jdk.graal.compiler.core.common.memory.MemoryOrderMode;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.hotspot.meta.HotSpotHostForeignCallsProvider;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.FixedGuardNode;
import jdk.graal.compiler.nodes.GraphState;
import jdk.graal.compiler.nodes.NamedLocationIdentity;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.ConditionalNode;
import jdk.graal.compiler.nodes.calc.IntegerLessThanNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.extended.BytecodeExceptionNode;
import jdk.graal.compiler.nodes.extended.ForeignCallNode;
import jdk.graal.compiler.nodes.memory.ReadNode;
import jdk.graal.compiler.nodes.memory.SideEffectFreeWriteNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.graal.compiler.nodes.memory.address.OffsetAddressNode;
import jdk.graal.compiler.phases.BasePhase;
import jdk.graal.compiler.phases.tiers.HighTierContext;
import jdk.vm.ci.meta.DeoptimizationAction;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import org.graalvm.word.LocationIdentity;

/**
 * Makes a method give itself up once its null checks, bounds checks, casts or divisions fail very often. C2 then throws
 * a preallocated exception, which is a mere jump if it has inlined the method into the one that catches it. Weft's code
 * builds a stack trace and unwinds a frame, which no kernel makes up for.
 *
 * <pre>
 * paidUntil = max(paidUntil, now) + BEARABLE_INTERVAL;
 * if (paidUntil - now >= MOST_DEBT) deoptimize;
 * throw new ArrayIndexOutOfBoundsException(...);
 * </pre>
 */
public final class FrequentThrowsPhase extends BasePhase<HighTierContext> {
    /** A stack trace takes a few microseconds, so exceptions that are further apart cost a few percent at most. */
    private static final Duration BEARABLE_INTERVAL = Duration.ofNanos(100_000);

    /** Lets a burst of a thousand pass. */
    private static final Duration MOST_DEBT = Duration.ofMillis(100);

    /** Nothing else deoptimizes for this reason, so the method's profile remembers the verdict. */
    private static final DeoptimizationReason GIVEN_UP = DeoptimizationReason.Aliasing;

    private static final LocationIdentity PAID_UNTIL = NamedLocationIdentity.mutable("PaidUntil");

    public static boolean hasGivenUp(ResolvedJavaMethod method) {
        return method.getProfilingInfo().getDeoptimizationCount(GIVEN_UP) > 0;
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
        List<BytecodeExceptionNode> exceptions =
                graph.getNodes().filter(BytecodeExceptionNode.class).snapshot();
        if (exceptions.isEmpty() || !c2ThrowsCheaply()) {
            return;
        }
        var word = context.getSnippetReflection().forObject(ThrowDebts.of(graph.method()));
        AddressNode address = graph.addOrUniqueWithInputs(new OffsetAddressNode(
                ConstantNode.forConstant(word, context.getMetaAccess()),
                ConstantNode.forLong(context.getMetaAccess().getArrayBaseOffset(JavaKind.Long))));
        for (BytecodeExceptionNode exception : exceptions) {
            Cursor cursor = Cursor.before(exception);
            charge(address, cursor);
            cursor.finish(exception);
        }
    }

    private static boolean c2ThrowsCheaply() {
        return Jvmci.flag("OmitStackTraceInFastThrow", Boolean.class, true)
                || !Jvmci.flag("StackTraceInThrowable", Boolean.class, true);
    }

    /** Threads may lose each other's updates. */
    private static void charge(AddressNode address, Cursor cursor) {
        ValueNode now = cursor.append(new ForeignCallNode(HotSpotHostForeignCallsProvider.JAVA_TIME_NANOS));
        ValueNode paidUntil = cursor.append(new ReadNode(
                address, PAID_UNTIL, StampFactory.forKind(JavaKind.Long), BarrierType.NONE, MemoryOrderMode.PLAIN));
        ValueNode zero = ConstantNode.forLong(0, cursor.graph());
        ValueNode ahead = cursor.add(new SubNode(paidUntil, now));
        ValueNode debt = cursor.add(new AddNode(
                new ConditionalNode(new IntegerLessThanNode(ahead, zero), zero, ahead), nanos(BEARABLE_INTERVAL)));
        cursor.append(SideEffectFreeWriteNode.createWithoutSideEffect(
                address, PAID_UNTIL, cursor.add(new AddNode(now, debt))));
        cursor.append(new FixedGuardNode(
                new IntegerLessThanNode(debt, nanos(MOST_DEBT)), GIVEN_UP, DeoptimizationAction.InvalidateRecompile));
    }

    private static ValueNode nanos(Duration duration) {
        return ConstantNode.forLong(duration.toNanos());
    }
}
