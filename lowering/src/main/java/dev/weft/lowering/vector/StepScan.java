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

    /** The lanes in a block. */
    private final int block;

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
        this.block = Layout.BLOCK / type.bytes();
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
        int[] channelOf = lanes.stream()
                .mapToInt(lane -> lane.equals(step.free()) ? NONE : channels.of(lane))
                .toArray();
        Value terms = step.vector(
                lanes.stream()
                        .map(lane -> lane.equals(step.free())
                                ? lane
                                : new Lane(lane.node().arg(0), lane.iteration()))
                        .toList(),
                type);
        Value blocks = scanBlocks(terms, channelOf);
        boolean isFull = Arrays.stream(channelOf).noneMatch(channel -> channel == NONE);
        boolean likeTotals = isFull
                && IntStream.range(0, channelOf.length).allMatch(lane -> channelOf[lane] == channels.inTotals(lane));
        return channels.keepTheirLanes() && likeTotals && context.vectorSize() == 2 * Layout.BLOCK
                ? joinTwoBlocks(blocks, channelOf)
                : addTotals(joinBlocks(blocks, channelOf), channelOf);
    }

    private Value addTotals(Value alone, int[] channelOf) {
        Value whole =
                combine(alone, gather(lane -> channelOf[lane] == NONE ? Source.ANY : totalOf(channelOf[lane], lane)));
        if (channels.keepTheirLanes()) {
            totals = combine(
                    totals,
                    gather(lane -> laneOrIdentity(
                            alone, lastOf(channels.inTotals(lane), channelOf, 0, channelOf.length), lane)));
        } else {
            for (int channel = 0; channel < channels.count(); channel++) {
                int last = lastOf(channel, channelOf, 0, channelOf.length);
                if (last != NONE) {
                    latest.put(channel, laneOf(whole, last));
                }
            }
        }
        return whole;
    }

    /** Shuffles across blocks are the dear ones, and one swap serves both the later block and the totals. */
    private Value joinTwoBlocks(Value blocks, int[] channelOf) {
        Value before = totals;
        Value own = gather(
                lane -> laneOf(blocks, lastOf(channelOf[lane], channelOf, lane & -block, (lane & -block) + block)));
        Value withOther = combine(before, gather(lane -> laneOf(own, lane ^ block)));
        totals = combine(withOther, own);
        return combine(blocks, gather(lane -> laneOf(isInLaterHalf(lane, block) ? withOther : before, lane)));
    }

    private Value scanBlocks(Value terms, int[] channelOf) {
        Value value = terms;
        for (int distance = channels.count(); distance < block; distance *= 2) {
            int back = reversed ? distance : -distance;
            value = absorb(
                    value, channelOf, lane -> Math.floorDiv(lane + back, block) == lane / block ? lane + back : NONE);
        }
        return value;
    }

    private Value joinBlocks(Value blocks, int[] channelOf) {
        Value value = blocks;
        for (int size = block; size < channelOf.length; size *= 2) {
            int half = size;
            value = absorb(value, channelOf, lane -> {
                int other = (lane ^ half) & -half;
                return isInLaterHalf(lane, half) ? lastOf(channelOf[lane], channelOf, other, other + half) : NONE;
            });
        }
        return value;
    }

    private boolean isInLaterHalf(int lane, int half) {
        return ((lane & half) == 0) == reversed;
    }

    /** Combines each lane with an earlier one, if it has one that is in use. */
    private Value absorb(Value value, int[] channelOf, IntUnaryOperator earlier) {
        int[] from = IntStream.range(0, channelOf.length)
                .map(lane -> channelOf[lane] == NONE ? NONE : earlier.applyAsInt(lane))
                .map(lane -> lane == NONE || channelOf[lane] == NONE ? NONE : lane)
                .toArray();
        return Arrays.stream(from).allMatch(lane -> lane == NONE)
                ? value
                : combine(
                        value,
                        gather(lane -> channelOf[lane] == NONE ? Source.ANY : laneOrIdentity(value, from[lane], lane)));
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
        int holder = channels.inTotals(lane) == channel ? lane : channels.laneInTotals(channel);
        return latest.getOrDefault(channel, laneOf(totals, holder));
    }

    private Source laneOrIdentity(Value value, int from, int to) {
        if (from != NONE) {
            return laneOf(value, from);
        }
        long identity = Arithmetic.identity(op, type);
        return identity == 0 ? Source.ZERO : laneOf(context.splat(type, identity), to);
    }

    private Source.Register laneOf(Value value, int lane) {
        return new Source.Register(value, lane * type.bytes());
    }

    /** A register, given where the first byte of each lane is. */
    private Value gather(IntFunction<Source> startOfLane) {
        List<Source> bytes = new ArrayList<>();
        for (int lane = 0; lane < channels.laneCount(); lane++) {
            Source first = startOfLane.apply(lane);
            for (int i = 0; i < type.bytes(); i++) {
                bytes.add(
                        first instanceof Source.Register(Value value, int index)
                                ? new Source.Register(value, index + i)
                                : first);
            }
        }
        return step.gather(bytes);
    }

    private Value combine(Value a, Value b) {
        return context.emitter().apply(op, type, a, b);
    }
}
