package dev.weft.plugin.compiler.splice;

import dev.weft.plugin.agent.bridge.Bursts;
import dev.weft.plugin.agent.bridge.Stopwatch;
import dev.weft.plugin.compiler.lift.LiftedLoop;
import java.util.List;
import java.util.function.Supplier;
import jdk.graal.compiler.core.common.memory.BarrierType;
import jdk.graal.compiler.core.common.memory.MemoryOrderMode;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.hotspot.meta.HotSpotHostForeignCallsProvider;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LogicNegationNode;
import jdk.graal.compiler.nodes.LogicNode;
import jdk.graal.compiler.nodes.LoopBeginNode;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.NamedLocationIdentity;
import jdk.graal.compiler.nodes.ReturnNode;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.AndNode;
import jdk.graal.compiler.nodes.calc.ConditionalNode;
import jdk.graal.compiler.nodes.calc.IntegerBelowNode;
import jdk.graal.compiler.nodes.calc.IntegerEqualsNode;
import jdk.graal.compiler.nodes.calc.IntegerTestNode;
import jdk.graal.compiler.nodes.calc.LeftShiftNode;
import jdk.graal.compiler.nodes.calc.NarrowNode;
import jdk.graal.compiler.nodes.calc.OrNode;
import jdk.graal.compiler.nodes.calc.RightShiftNode;
import jdk.graal.compiler.nodes.calc.SubNode;
import jdk.graal.compiler.nodes.extended.ForeignCallNode;
import jdk.graal.compiler.nodes.memory.ReadNode;
import jdk.graal.compiler.nodes.memory.SideEffectFreeWriteNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.graal.compiler.nodes.memory.address.OffsetAddressNode;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.meta.JavaKind;
import org.graalvm.word.LocationIdentity;

/**
 * A method's side of its {@link Stopwatch}. Between trials it costs a load and a few branches.
 *
 * <pre>
 * ticket = callsLeft == 0 ? 0 : (now, timed, lap of --callsLeft);
 * ... if (!(ticket &amp; SCALAR)) kernel ...
 * if (ticket != 0) laps[lap] += (now - then, one call);
 * </pre>
 */
public final class StopwatchCode {
    private static final LocationIdentity WORDS = NamedLocationIdentity.mutable("Stopwatch");
    private static final double UNTIMED = 0.99999;
    /** A ticket's low bits hold the lap, then a bit that is always set, and then the time. */
    private static final int TIMED = Stopwatch.MOST_LAPS;

    private static final int TIME_SHIFT = Integer.numberOfTrailingZeros(2 * TIMED);

    private final StructuredGraph graph;
    private final CoreProviders providers;
    private final ValueNode words;
    private final ValueNode ticket;

    /** Times each call of a method that returns. */
    public static StopwatchCode around(StructuredGraph graph, CoreProviders providers, Stopwatch stopwatch) {
        StopwatchCode code = new StopwatchCode(
                graph.start().next(), graph.start().stateAfter().duplicate(), providers, stopwatch);
        for (ReturnNode exit : graph.getNodes(ReturnNode.TYPE).snapshot()) {
            Cursor untimed = Cursor.before(exit);
            code.stop(untimed).finish(new ReturnNode(exit.result()));
            untimed.finish(exit);
        }
        return code;
    }

    /** Times each run of a loop, as if it were a call. */
    public static StopwatchCode around(LiftedLoop lifted, CoreProviders providers, Stopwatch stopwatch) {
        LoopBeginNode loop = lifted.begin();
        StopwatchCode code = new StopwatchCode(loop.forwardEnd(), LoopStates.onEntry(loop), providers, stopwatch);
        for (LoopExitNode exit : loop.loopExits().snapshot()) {
            FixedNode next = exit.next();
            Cursor untimed = Cursor.before(next);
            Cursor timed = code.stop(untimed);
            List<ValueNode> unused =
                    untimed.merge(List.of(untimed.end(List.of()), timed.end(List.of())), _ -> exit.stateAfter()
                            .duplicateWithVirtualState());
            untimed.finish(next);
        }
        return code;
    }

    /** Times the way from one arrival at a node to a later one, for a stopwatch that times {@link Bursts}. */
    public static StopwatchCode before(
            FixedNode first, FrameState state, CoreProviders providers, Stopwatch stopwatch) {
        return new StopwatchCode(first, state, providers, stopwatch);
    }

    private StopwatchCode(FixedNode first, FrameState state, CoreProviders providers, Stopwatch stopwatch) {
        this.graph = first.graph();
        this.providers = providers;
        words = ConstantNode.forConstant(
                providers.getSnippetReflection().forObject(stopwatch.words()), providers.getMetaAccess(), graph);
        ticket = start(first, state, stopwatch.timesBursts());
    }

    /** Has a loop that is not timed say that it runs. It writes only now and then, so threads do not fight over the word. */
    public void noteRunsOf(LoopBeginNode loop) {
        EndNode entry = loop.forwardEnd();
        FrameState state = LoopStates.onEntry(loop);
        Cursor known = Cursor.before(entry);
        ValueNode ran = read(constant(Stopwatch.OTHER_LOOP_RAN), known);
        Cursor news = known.require(known.add(LogicNegationNode.create(isZero(ran))), UNTIMED);
        write(constant(Stopwatch.OTHER_LOOP_RAN), constant(1), news);
        List<ValueNode> unused = known.merge(List.of(known.end(List.of()), news.end(List.of())), _ -> state);
        known.finish(entry);
    }

    /** Continues where this call may use kernels, and gives the path on which it may not. */
    public Cursor requireKernels(Cursor cursor, Supplier<FrameState> state) {
        Cursor scalar = cursor.require(cursor.add(new IntegerTestNode(ticket, constant(Stopwatch.SCALAR))), UNTIMED);
        ValueNode maySkip = scalar.append(new ReadNode(
                address(constant(Stopwatch.MAY_SKIP)),
                WORDS,
                StampFactory.forKind(JavaKind.Long),
                BarrierType.NONE,
                MemoryOrderMode.OPAQUE));
        Cursor revoked = scalar.require(scalar.add(LogicNegationNode.create(isZero(maySkip))), UNTIMED);
        List<ValueNode> unused = cursor.merge(List.of(cursor.end(List.of()), revoked.end(List.of())), _ -> state.get());
        return scalar;
    }

    private ValueNode start(FixedNode next, FrameState state, boolean inBursts) {
        Cursor untimed = Cursor.before(next);
        ValueNode callsLeft = read(constant(Stopwatch.CALLS_LEFT), untimed);
        Cursor timed = untimed.require(isZero(callsLeft), UNTIMED);

        ValueNode call = timed.add(new SubNode(callsLeft, constant(1)));
        write(constant(Stopwatch.CALLS_LEFT), call, timed);
        ValueNode lapShift = new NarrowNode(read(constant(Stopwatch.LAP_SHIFT), timed), Integer.SIZE);
        ValueNode lap = timed.add(lapIn(new RightShiftNode(call, lapShift)));
        ValueNode then = inBursts ? endBurst(call, lap, timed, state) : startOfCall(timed);
        ValueNode issued = timed.add(new OrNode(shiftLeft(then, TIME_SHIFT), new OrNode(lap, constant(TIMED))));

        ValueNode merged = untimed.merge(
                        List.of(untimed.end(List.of(constant(0))), timed.end(List.of(issued))), _ -> state)
                .getFirst();
        untimed.finish(next);
        return merged;
    }

    /** Reading the clock takes as long as a short call does, so the start is put off by one more reading. */
    private ValueNode startOfCall(Cursor cursor) {
        ValueNode first = now(cursor);
        ValueNode second = now(cursor);
        return new AddNode(second, new SubNode(second, first));
    }

    /** Every so many calls, adds the time since it last did. The ticket needs none. */
    private ValueNode endBurst(ValueNode call, ValueNode lap, Cursor cursor, FrameState state) {
        Cursor within = cursor.require(isZero(new AndNode(call, constant((1 << Bursts.SHIFT) - 1))), 0.5);
        ValueNode now = now(cursor);
        ValueNode elapsed = cursor.add(new SubNode(now, read(constant(Stopwatch.BURST_START), cursor)));
        ValueNode longest = read(constant(Stopwatch.LONGEST_BURST), cursor);
        write(constant(Stopwatch.BURST_START), now, cursor);
        ValueNode counted = new ConditionalNode(cursor.add(new IntegerBelowNode(elapsed, longest)), elapsed, longest);
        ValueNode oneBurst = new AddNode(shiftLeft(counted, Stopwatch.CALL_BITS), constant(1));
        write(lap, cursor.add(new AddNode(read(lap, cursor), oneBurst)), cursor);
        List<ValueNode> unused = cursor.merge(
                List.of(cursor.end(List.of()), within.end(List.of())), _ -> state.duplicateWithVirtualState());
        return constant(0);
    }

    /** Continues where the call was not timed, and gives the path on which it was, after its time has been added. */
    private Cursor stop(Cursor untimed) {
        Cursor timed = untimed.require(isZero(ticket), UNTIMED);

        ValueNode then = new AndNode(ticket, constant(-1L << TIME_SHIFT));
        ValueNode elapsed = new SubNode(shiftLeft(now(timed), TIME_SHIFT), then);
        ValueNode oneCall = new AddNode(shiftLeft(elapsed, Stopwatch.CALL_BITS - TIME_SHIFT), constant(1));
        ValueNode lap = timed.add(lapIn(ticket));
        write(lap, timed.add(new AddNode(read(lap, timed), oneCall)), timed);
        return timed;
    }

    private ValueNode now(Cursor cursor) {
        return cursor.append(new ForeignCallNode(HotSpotHostForeignCallsProvider.JAVA_TIME_NANOS));
    }

    private ValueNode read(ValueNode index, Cursor cursor) {
        return cursor.append(new ReadNode(
                address(index), WORDS, StampFactory.forKind(JavaKind.Long), BarrierType.NONE, MemoryOrderMode.PLAIN));
    }

    /** The interpreter need not know of it, so it takes no frame state. */
    private void write(ValueNode index, ValueNode value, Cursor cursor) {
        cursor.append(SideEffectFreeWriteNode.createWithoutSideEffect(address(index), WORDS, value));
    }

    private AddressNode address(ValueNode index) {
        ValueNode first = constant(providers.getMetaAccess().getArrayBaseOffset(JavaKind.Long));
        ValueNode offset = new AddNode(shiftLeft(index, Integer.numberOfTrailingZeros(Long.BYTES)), first);
        return graph.addOrUniqueWithInputs(new OffsetAddressNode(words, offset));
    }

    private ValueNode lapIn(ValueNode value) {
        return new AndNode(value, constant(Stopwatch.MOST_LAPS - 1));
    }

    private LogicNode isZero(ValueNode value) {
        return graph.addOrUniqueWithInputs(new IntegerEqualsNode(value, constant(0)));
    }

    private static ValueNode shiftLeft(ValueNode value, int bits) {
        return new LeftShiftNode(value, ConstantNode.forInt(bits));
    }

    private ValueNode constant(long value) {
        return ConstantNode.forLong(value, graph);
    }
}
