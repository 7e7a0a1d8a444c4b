package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A family of SCANs over one step. Each register is scanned on its own, first inside its blocks and then across them.
 * The totals so far come in last, so that one register waits for another for a single operation.
 *
 * <pre>
 * x0 x1 x2 x3  | x4 x5 x6 x7       += itself, one lane on; and again, two lanes on
 * x0 .. x0..3  | x4 .. x4..7       += the last lane of the earlier block
 * x0 .. x0..3  | x0..4 .. x0..7    += the totals, which then gain the last lane
 * </pre>
 */
final class StepScan {
    private static final int NONE = -1;

    private final Context context;
    private final Step step;
    private final Channels channels;
    private final Op op;
    private final Type type;
    private final boolean reversed;
    private final Value[] registers;

    /** In the lanes that {@link Channels#inTotals} gives. */
    private Value totals;

    /** Where a channel has a later total than that. */
    private final Map<Integer, Source.Register> latest = new HashMap<>();

    StepScan(Context context, Step step, Channels channels, Value totalsBefore) {
        this.context = context;
        this.step = step;
        this.channels = channels;
        this.op = channels.family().getFirst().scanned();
        this.type = channels.type();
        this.reversed = step.recipe().layout().reversed();
        this.totals = totalsBefore;
        List<List<Lane>> lanes = step.spread(channels.family(), type, step.free());
        this.registers = new Value[lanes.size()];
        for (int turn = 0; turn < registers.length; turn++) {
            int register = reversed ? registers.length - 1 - turn : turn;
            registers[register] = scan(lanes.get(register));
        }
    }

    Value register(int register) {
        return registers[register];
    }

    Value nextTotals() {
        return gather(lane -> totalOf(channels.before(channels.inTotals(lane)), lane));
    }

    private Value scan(List<Lane> lanes) {
        int[] channelOf = lanes.stream().mapToInt(lane -> lane.equals(step.free()) ? NONE : channels.of(lane)).toArray();
        Value alone = scanAlone(
                step.vector(
                        lanes.stream()
                                .map(lane -> lane.equals(step.free()) ? lane : new Lane(lane.node().arg(0), lane.iteration()))
                                .toList(),
                        type),
                channelOf);
        Value whole = combine(alone, gather(lane -> channelOf[lane] == NONE ? Source.ANY : totalOf(channelOf[lane], lane)));
        if (channels.keepTheirLanes()) {
            totals = combine(totals, gather(lane -> laneOrIdentity(alone, lastOf(channels.inTotals(lane), channelOf, 0, channelOf.length), lane)));
        } else {
            for (int channel = 0; channel < channels.count(); channel++) {
                int last = lastOf(channel, channelOf, 0, channelOf.length);
                if (last != NONE) {
                    latest.put(channel, new Source.Register(whole, last * type.bytes()));
                }
            }
        }
        return whole;
    }

    private Value scanAlone(Value terms, int[] channelOf) {
        int block = Layout.BLOCK / type.bytes();
        Value value = terms;
        for (int distance = channels.count(); distance < block; distance *= 2) {
            int back = reversed ? distance : -distance;
            value = absorb(value, channelOf, lane -> Math.floorDiv(lane + back, block) == lane / block ? lane + back : NONE);
        }
        for (int size = block; size < channelOf.length; size *= 2) {
            int half = size;
            value = absorb(value, channelOf, lane -> {
                boolean inLaterHalf = ((lane & half) == 0) == reversed;
                int other = (lane ^ half) & -half;
                return inLaterHalf ? lastOf(channelOf[lane], channelOf, other, other + half) : NONE;
            });
        }
        return value;
    }

    /** Combines each lane with an earlier one, if it has one that is in use. */
    private Value absorb(Value value, int[] channelOf, IntUnaryOperator earlier) {
        int[] from = IntStream.range(0, channelOf.length)
                .map(lane -> channelOf[lane] == NONE ? NONE : earlier.applyAsInt(lane))
                .map(lane -> lane == NONE || channelOf[lane] == NONE ? NONE : lane)
                .toArray();
        return Arrays.stream(from).allMatch(lane -> lane == NONE)
                ? value
                : combine(value, gather(lane -> channelOf[lane] == NONE ? Source.ANY : laneOrIdentity(value, from[lane], lane)));
    }

    /** The lane of a channel's latest iteration, among some lanes. */
    private int lastOf(int channel, int[] channelOf, int from, int to) {
        return IntStream.range(from, to)
                .filter(lane -> channelOf[lane] == channel)
                .reduce((lower, higher) -> reversed ? lower : higher)
                .orElse(NONE);
    }

    /** From the same lane if possible, which takes no shuffle. */
    private Source totalOf(int channel, int lane) {
        int holder = channels.inTotals(lane) == channel
                ? lane
                : IntStream.range(0, channels.count()).filter(other -> channels.inTotals(other) == channel).findFirst().orElseThrow();
        return latest.getOrDefault(channel, new Source.Register(totals, holder * type.bytes()));
    }

    private Source laneOrIdentity(Value value, int from, int to) {
        if (from != NONE) {
            return new Source.Register(value, from * type.bytes());
        }
        long identity = Arithmetic.identity(op, type);
        return identity == 0 ? Source.ZERO : new Source.Register(context.splat(type, identity), to * type.bytes());
    }

    /** A register, given where the first byte of each lane is. */
    private Value gather(IntFunction<Source> startOfLane) {
        List<Source> bytes = new ArrayList<>();
        for (int lane = 0; lane < channels.laneCount(); lane++) {
            Source first = startOfLane.apply(lane);
            for (int i = 0; i < type.bytes(); i++) {
                bytes.add(first instanceof Source.Register(Value value, int index) ? new Source.Register(value, index + i) : first);
            }
        }
        return step.gather(bytes);
    }

    private Value combine(Value a, Value b) {
        return context.emitter().apply(op, type, a, b);
    }
}
