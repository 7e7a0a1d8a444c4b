package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.carried.Result.Total;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A reduction spread over the lanes of some registers, which are combined once, at the end. */
final class Accumulator implements Carry {
    /** A term of {@code a[0] + a[1] + ...} is split up only so far: a shared DAG can have very many leaves. */
    private static final int MAX_DEPTH = 16;

    /** @param terms what an iteration contributes, in groups that are alike, such as the terms of a hand-unrolled sum */
    record Of(Result result, Op op, List<List<Node>> terms) implements Strategy {
        Of(Reduction reduction) {
            this(reduction, reduction.op(), grouped(leaves(reduction)));
        }

        Of(Total total) {
            this(total, total.op(), grouped(total.terms()));
        }

        @Override
        public Carry start(Start start) {
            return new Accumulator(start, this);
        }

        @Override
        public List<Need> needs() {
            return List.of(new Need(op, result.type()));
        }

        @Override
        public List<List<Node>> alike() {
            return terms;
        }

        @Override
        public boolean takesPartialSteps() {
            return true;
        }
    }

    private final Context context;
    private final Emitter emitter;
    private final Of reduction;
    private final List<List<Node>> terms;
    private final Op op;
    private final Type lane;
    private final List<Value.Variable> registers = new ArrayList<>();
    private int turn;

    private Accumulator(Strategy.Start start, Of reduction) {
        this.context = start.context();
        this.emitter = context.emitter();
        this.reduction = reduction;
        List<Node> first = reduction.terms().getFirst();
        Node term = first.getFirst();
        Op narrowOp = term.is(Op.ZEXT) ? unsigned(reduction.op()) : reduction.op();
        // The identity of a narrow maximum is not that of a wide one, so a step must have replaced it.
        boolean narrow = start.alwaysSteps()
                && reduction.terms().size() == 1
                && isExtension(term)
                && narrowOp != Op.ADD
                && narrowOp != Op.MUL
                && context.target().supports(narrowOp, term.arg(0).type());
        this.op = narrow ? narrowOp : reduction.op();
        this.lane = narrow ? term.arg(0).type() : term.type();
        this.terms = narrow ? List.of(first.stream().map(each -> each.arg(0)).toList()) : reduction.terms();
        // Integer operations take a cycle, so only floating point needs independent chains.
        for (int i = 0; i < (lane.isFloat() ? start.unroll() : 1); i++) {
            registers.add(context.kernel().variable(context.splat(lane, Arithmetic.identity(op, lane))));
        }
    }

    private static List<Node> leaves(Reduction reduction) {
        List<Node> leaves = new ArrayList<>();
        split(reduction.op(), reduction.term(), MAX_DEPTH, leaves);
        leaves.sort(Comparator.comparingInt(Node::id));
        return leaves;
    }

    private static List<List<Node>> grouped(List<Node> terms) {
        return List.copyOf(terms.stream()
                .collect(Collectors.groupingBy(
                        term -> List.of(
                                term.op(), isExtension(term) ? term.arg(0).type() : term.type()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    private static void split(Op op, Node term, int depth, List<Node> leaves) {
        boolean free = depth > 0
                && leaves.size() < MAX_DEPTH
                && !term.isInvariant()
                && (!term.type().isFloat() || Rounding.of(term) == Rounding.REORDER);
        if (free && term.is(op)) {
            term.args().forEach(arg -> split(op, arg, depth - 1, leaves));
        } else if (free && op == Op.ADD && term.is(Op.FMA)) {
            leaves.add(term.graph().make(Op.MUL, term.type(), term.args().subList(0, 2), term.immediate()));
            split(op, term.arg(2), depth - 1, leaves);
        } else {
            leaves.add(term);
        }
    }

    @Override
    public Runnable step(Step step) {
        List<Value> sums = new ArrayList<>(registers);
        for (List<Node> group : terms) {
            if (op == Op.ADD && group.stream().allMatch(Accumulator::isLoneProduct)) {
                addPairs(step, group, sums);
            } else if (!addNarrow(step, group, sums)) {
                addWide(step, group, sums);
            }
        }
        return () -> IntStream.range(0, sums.size())
                .filter(i -> !sums.get(i).equals(registers.get(i)))
                .forEach(i -> context.kernel().assign(registers.get(i), sums.get(i)));
    }

    /** A PAIR_MADD with one half idle. In a sum, that half may as well do another iteration's product. */
    private static boolean isLoneProduct(Node term) {
        return term.is(Op.PAIR_MADD)
                && term.type() == Type.I32
                && term.args().stream()
                        .allMatch(arg -> arg.is(Op.ZEXT) && arg.arg(0).type() == Type.I16);
    }

    private void addPairs(Step step, List<Node> group, List<Value> sums) {
        List<Value> left =
                lanes(step, group.stream().map(term -> term.arg(0).arg(0)).toList(), Type.I16);
        List<Value> right =
                lanes(step, group.stream().map(term -> term.arg(1).arg(0)).toList(), Type.I16);
        for (int i = 0; i < left.size(); i++) {
            Value pairs = emitter.apply(Op.PAIR_MADD, lane, left.get(i), right.get(i));
            sums.set(0, emitter.apply(op, lane, sums.getFirst(), pairs));
        }
    }

    private boolean addNarrow(Step step, List<Node> group, List<Value> sums) {
        Node leader = group.getFirst();
        if (op != Op.ADD || !isExtension(leader)) {
            return false;
        }
        List<Node> narrow = group.stream().map(term -> term.arg(0)).toList();
        Type from = narrow.getFirst().type();
        Optional<Value> sum = Optional.of(sums.getFirst());
        for (Value lanes : lanes(step, narrow, from)) {
            sum = sum.flatMap(value -> emitter.addAcross(lane, value, from, leader.is(Op.SEXT), lanes));
        }
        sum.ifPresent(value -> sums.set(0, value));
        return sum.isPresent();
    }

    private void addWide(Step step, List<Node> group, List<Value> sums) {
        boolean fuses = op == Op.ADD
                && lane.isFloat()
                && context.target().supports(Op.FMA, lane)
                && group.stream().allMatch(term -> term.is(Op.MUL) && Rounding.of(term) != Rounding.STRICT);
        if (!fuses) {
            for (Value lanes : lanes(step, group, lane)) {
                int next = turn++ % sums.size();
                sums.set(next, emitter.apply(op, lane, sums.get(next), lanes));
            }
            return;
        }
        // An idle lane adds -0 times +0, which changes no sum.
        List<Value> left = lanes(step, group.stream().map(term -> term.arg(0)).toList(), lane);
        List<Value> right = lanes(step, group.stream().map(term -> term.arg(1)).toList(), lane, 0);
        for (int i = 0; i < left.size(); i++) {
            int next = turn++ % sums.size();
            sums.set(next, emitter.apply(Op.FMA, lane, left.get(i), right.get(i), sums.get(next)));
        }
    }

    private List<Value> lanes(Step step, List<Node> nodes, Type type) {
        return lanes(step, nodes, type, Arithmetic.identity(op, type));
    }

    /** The nodes in every iteration that runs, and {@code idle} in all other lanes. */
    private List<Value> lanes(Step step, List<Node> nodes, Type type, long idle) {
        List<Value> values = new ArrayList<>();
        Lane filler = new Lane(nodes.getFirst().graph().constant(type, idle), 0);
        for (List<Lane> lanes : step.spread(nodes, type, filler)) {
            Value value = step.vector(lanes, type);
            Value running = step.running(type, nodes.size(), values.size());
            values.add(running == null ? value : emitter.select(type, running, value, context.splat(type, idle)));
        }
        return values;
    }

    @Override
    public Map<Result, Value> finish(Step step) {
        Value total = registers.getFirst();
        for (Value.Variable register : registers.subList(1, registers.size())) {
            total = emitter.apply(op, lane, total, register);
        }
        total = context.acrossLanes(op, lane, total);
        Result result = reduction.result();
        Type type = result.type();
        if (lane != type && reduction.terms().getFirst().getFirst().is(Op.SEXT)) {
            total = emitter.signExtend(
                    lane, type, firstBytes(total, lane.bytes(), context.vectorSize() / type.bytes() * lane.bytes()));
        } else if (lane != type) {
            List<Source> bytes = new ArrayList<>(firstBytes(total, lane.bytes(), context.vectorSize()));
            IntStream.range(lane.bytes(), type.bytes()).forEach(i -> bytes.set(i, Source.ZERO));
            total = emitter.gather(bytes);
        }
        Value initial = step.inFirstLane(result.initial(), 0);
        return Map.of(result, emitter.firstLane(type, emitter.apply(reduction.op(), type, total, initial)));
    }

    private static List<Source> firstBytes(Value value, int count, int size) {
        return IntStream.range(0, size)
                .mapToObj(i -> i < count ? new Source.Register(value, i) : Source.ANY)
                .toList();
    }

    private static Op unsigned(Op op) {
        return op == Op.MIN ? Op.UMIN : op == Op.MAX ? Op.UMAX : op;
    }

    private static boolean isExtension(Node node) {
        return node.is(Op.ZEXT) || node.is(Op.SEXT);
    }
}
