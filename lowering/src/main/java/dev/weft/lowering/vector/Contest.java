package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Candidate;
import dev.weft.lowering.carried.Result.Leader;
import dev.weft.lowering.carried.Result.Position;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Keeps a leader and its position. Each lane of a few registers has a leader of its own, among the candidates that come
 * to it, in their order. It notes only the step in which it took the lead, since the lane says the rest.
 */
final class Contest implements Carry {
    /** Enough to hide the latency of a comparison and a select, and few enough to stay in registers. */
    private static final int MOST_HEATS = 4;

    private static final double LATENCY = 4;

    record Of(Position position) implements Strategy {
        @Override
        public Carry start(Start start) {
            return new Contest(start, position);
        }

        @Override
        public List<Need> needs() {
            Leader leader = position.leader();
            Type bits = Type.integer(leader.type().bytes());
            return List.of(
                    new Need(leader.op(), leader.type()),
                    new Need(leader.less(), leader.type()),
                    new Need(Op.EQ, leader.type()),
                    new Need(Op.EQ, bits),
                    new Need(Op.ADD, bits),
                    new Need(earliestOrLatest(leader), bits));
        }

        @Override
        public List<List<Node>> alike() {
            List<Candidate> candidates = position.leader().candidates();
            return List.of(
                    candidates.stream().map(Candidate::key).toList(),
                    candidates.stream().map(Candidate::enters).toList());
        }

        @Override
        public double latency(Recipe recipe) {
            return LATENCY;
        }

        @Override
        public int longStep(int vectorSize) {
            Leader leader = position.leader();
            return MOST_HEATS
                    * vectorSize
                    / leader.type().bytes()
                    / leader.candidates().size();
        }
    }

    /** A candidate in one of a step's iterations. */
    private record Entrant(int iteration, int number) {}

    /**
     * The leaders of one register.
     *
     * @param since their positions, less {@code offsets}
     * @param offsets the positions that come to the register in the first full step
     */
    private record Heat(Value.Variable keys, Value.Variable since, List<Long> offsets) {}

    private final Context context;
    private final Emitter emitter;
    private final Position position;
    private final Leader leader;
    private final Type lane;
    private final Type bits;
    private final int laneCount;
    private final List<Heat> heats = new ArrayList<>();

    /** In every lane, the position at which the next step starts. */
    private final Value.Variable now;

    private Contest(Strategy.Start start, Position position) {
        this.context = start.context();
        this.emitter = context.emitter();
        this.position = position;
        this.leader = position.leader();
        this.lane = leader.type();
        this.bits = Type.integer(lane.bytes());
        this.laneCount = context.vectorSize() / lane.bytes();
        this.now = context.kernel().variable(context.splat(bits, 0));
        Value initial = start.step().vector(Collections.nCopies(laneCount, new Lane(leader.initial(), 0)), lane);
        List<List<Entrant>> registers = registers(start.recipe());
        for (List<Entrant> entrants : registers.subList(0, Math.min(MOST_HEATS, registers.size()))) {
            List<Long> offsets = offsets(entrants);
            heats.add(new Heat(
                    context.kernel().variable(initial),
                    context.kernel().variable(constant(at -> -1 - offsets.get(at))),
                    offsets));
        }
    }

    /** A step's entrants, a register at a time and in order. Inside a register they lie as they do in memory. */
    private List<List<Entrant>> registers(Recipe recipe) {
        int candidates = leader.candidates().size();
        List<Entrant> all = IntStream.range(0, recipe.iterations() * candidates)
                .mapToObj(i -> new Entrant(i / candidates, i % candidates))
                .toList();
        return IntStream.range(0, Math.ceilDiv(all.size(), laneCount))
                .mapToObj(i -> all.subList(i * laneCount, Math.min(all.size(), (i + 1) * laneCount)))
                .map(entrants -> recipe.layout().reversed() ? entrants.reversed() : entrants)
                .toList();
    }

    private List<Long> offsets(List<Entrant> entrants) {
        return IntStream.range(0, laneCount)
                .mapToObj(at -> at < entrants.size() ? entrants.get(at) : new Entrant(0, 0))
                .map(each -> (long) each.iteration() << leader.candidateBits() | each.number())
                .toList();
    }

    @Override
    public Runnable step(Step step) {
        List<Value> keys = new ArrayList<>(heats.stream().map(Heat::keys).toList());
        List<Value> since = new ArrayList<>(heats.stream().map(Heat::since).toList());
        List<List<Entrant>> registers = registers(step.recipe());
        for (int register = 0; register < registers.size(); register++) {
            int heat = register % heats.size();
            List<Entrant> entrants = registers.get(register);
            Value challengers = step.vector(lanes(entrants, Candidate::key, step.free()), lane);
            List<Lane> enter = lanes(
                    entrants,
                    Candidate::enters,
                    new Lane(leader.initial().graph().bool(false), 0));
            boolean allEnter = enter.stream().allMatch(each -> each.node().isConstant(1));
            Value wins = wins(challengers, keys.get(heat));
            wins = allEnter ? wins : emitter.combineMasks(Op.AND, lane, wins, step.mask(enter, lane));
            keys.set(
                    heat,
                    allEnter && lane == Type.I32
                            ? emitter.apply(leader.op(), lane, keys.get(heat), challengers)
                            : emitter.select(lane, wins, challengers, keys.get(heat)));
            since.set(heat, emitter.select(bits, wins, stamps(entrants, heats.get(heat)), since.get(heat)));
        }
        Value later = emitter.apply(
                Op.ADD, bits, now, context.splat(bits, (long) step.recipe().iterations() << leader.candidateBits()));
        return () -> {
            for (int heat = 0; heat < Math.min(heats.size(), registers.size()); heat++) {
                context.kernel().assign(heats.get(heat).keys(), keys.get(heat));
                context.kernel().assign(heats.get(heat).since(), since.get(heat));
            }
            context.kernel().assign(now, later);
        };
    }

    private List<Lane> lanes(List<Entrant> entrants, Function<Candidate, Node> part, Lane filler) {
        return IntStream.range(0, laneCount)
                .mapToObj(at -> at < entrants.size()
                        ? new Lane(
                                part.apply(
                                        leader.candidates().get(entrants.get(at).number())),
                                entrants.get(at).iteration())
                        : filler)
                .toList();
    }

    private Value wins(Value challengers, Value keys) {
        Value lower = leader.prefersGreater() ? keys : challengers;
        Value higher = leader.prefersGreater() ? challengers : keys;
        if (!leader.yieldsToTies()) {
            return emitter.apply(leader.less(), lane, lower, higher);
        }
        return lane.isFloat()
                ? emitter.apply(Op.LE, lane, lower, higher)
                : emitter.combineMasks(Op.NOT, lane, emitter.apply(leader.less(), lane, higher, lower));
    }

    /** What the winners among some entrants note. */
    private Value stamps(List<Entrant> entrants, Heat heat) {
        List<Long> offsets = offsets(entrants);
        return offsets.subList(0, entrants.size()).equals(heat.offsets().subList(0, entrants.size()))
                ? now
                : emitter.apply(
                        Op.ADD,
                        bits,
                        now,
                        constant(at -> offsets.get(at) - heat.offsets().get(at)));
    }

    /** Of the lanes that have the best key, the earliest or the latest wins. Its key may be the other zero. */
    @Override
    public Map<Result, Value> finish(Step step) {
        Function<Heat, Value> positions = heat -> emitter.apply(
                Op.ADD, bits, heat.since(), constant(at -> heat.offsets().get(at)));
        Value best = combined(leader.op(), lane, Heat::keys);
        Value bestEverywhere = everywhere(best);
        Value winner = combined(
                earliestOrLatest(leader),
                bits,
                heat -> emitter.select(
                        bits,
                        emitter.apply(Op.EQ, lane, heat.keys(), bestEverywhere),
                        positions.apply(heat),
                        context.splat(bits, -1)));
        if (lane.isFloat()) {
            Value winnerEverywhere = everywhere(winner);
            best = combined(
                    Op.OR,
                    bits,
                    heat -> emitter.select(
                            bits,
                            emitter.apply(Op.EQ, bits, positions.apply(heat), winnerEverywhere),
                            heat.keys(),
                            context.splat(bits, 0)));
        }
        return Map.of(leader, emitter.firstLane(lane, best), position, emitter.firstLane(Type.I32, winner));
    }

    /** Either way, -1 loses to every position. */
    private static Op earliestOrLatest(Leader leader) {
        return leader.yieldsToTies() ? Op.MAX : Op.UMIN;
    }

    private Value combined(Op op, Type type, Function<Heat, Value> lanes) {
        return context.acrossLanes(
                op,
                type,
                heats.stream()
                        .map(lanes)
                        .reduce((a, b) -> emitter.apply(op, type, a, b))
                        .orElseThrow());
    }

    private Value everywhere(Value firstLane) {
        return emitter.gather(IntStream.range(0, context.vectorSize())
                .<Source>mapToObj(at -> new Source.Register(firstLane, at % lane.bytes()))
                .toList());
    }

    private Value constant(IntToLongFunction valueOfLane) {
        return emitter.constant(Bytes.of(context.vectorSize(), bits, valueOfLane));
    }
}
