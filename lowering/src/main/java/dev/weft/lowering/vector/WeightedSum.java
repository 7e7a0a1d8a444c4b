package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result.Term;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds up some nodes over a step, each times a constant that depends on its iteration. Only the total of the lanes has
 * a meaning, so narrow products may be added in pairs.
 *
 * @param groups of nodes that are alike
 */
record WeightedSum(Type lane, List<List<Node>> groups) {
    /** Two products of a byte and such a weight add up to a short. */
    private static final int HEAVIEST_PAIRED_BYTE = 64;

    interface Weights {
        long of(Node node, int iteration);
    }

    /** Lanes whose total is wanted. */
    private record Part(Type type, boolean signed, boolean neverNegative, Value lanes) {}

    static WeightedSum of(Type lane, List<Term> terms) {
        return new WeightedSum(
                lane,
                List.copyOf(terms.stream()
                        .map(Term::node)
                        .distinct()
                        .sorted(Comparator.comparingLong(WeightedSum::address))
                        .collect(Collectors.groupingBy(
                                node -> List.of(
                                        node.op(),
                                        node.isInvariant(),
                                        narrow(node).type()),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values()));
    }

    static long weightOf(Node node, List<Term> terms) {
        return terms.stream()
                .filter(term -> term.node().equals(node))
                .mapToLong(Term::weight)
                .sum();
    }

    List<Strategy.Need> needs() {
        return Stream.of(Op.ADD, Op.SHL, Op.MUL)
                .map(op -> new Strategy.Need(op, lane))
                .toList();
    }

    /** How many nodes an iteration has, and at least one. */
    int size() {
        return Math.max(1, groups.stream().mapToInt(List::size).sum());
    }

    Value addTo(Value sum, Context context, Step step, Weights weights) {
        Value total = sum;
        for (List<Node> group : groups) {
            LongSummaryStatistics range = group.stream()
                    .flatMapToLong(node -> IntStream.range(0, step.recipe().iterations())
                            .mapToLong(iteration -> lane.wrap(weights.of(node, iteration))))
                    .summaryStatistics();
            if (range.getMin() != 0 || range.getMax() != 0) {
                total = new Group(context, step, lane, group, weights, range.getMin(), range.getMax()).addTo(total);
            }
        }
        return total;
    }

    /** What a node extends, or else the node. */
    private static Node narrow(Node node) {
        return (node.is(Op.ZEXT) || node.is(Op.SEXT)) && !node.isInvariant() ? node.arg(0) : node;
    }

    private static long address(Node node) {
        return narrow(node).is(Op.MEMBER) ? narrow(node).immediate() : Long.MAX_VALUE;
    }

    /** One group in one step, with the range of its weights. */
    private record Group(
            Context context, Step step, Type lane, List<Node> nodes, Weights weights, long lightest, long heaviest) {

        Value addTo(Value sum) {
            Optional<Value> total = Optional.empty();
            List<Part> parts = narrowParts();
            if (!parts.isEmpty()) {
                total = Optional.of(sum);
                for (Part part : parts) {
                    total = total.flatMap(value -> add(lane, value, part));
                }
            }
            // The products are added up first, so that the next step waits for one addition only.
            return total.orElseGet(() -> apply(
                    Op.ADD,
                    lane,
                    sum,
                    products(lane, node -> node, Op.MUL, lane).stream()
                            .reduce((a, b) -> apply(Op.ADD, lane, a, b))
                            .orElseThrow()));
        }

        /** The products in lanes that are narrower than the sum's, if they fit any. */
        private List<Part> narrowParts() {
            Type from = narrow(nodes.getFirst()).type();
            boolean signed = nodes.getFirst().is(Op.SEXT);
            if (from == lane || lightest < 0) {
                return List.of();
            }
            if (isUnweighted()) {
                return parts(from, signed, products(from, WeightedSum::narrow, Op.MUL, from));
            }
            Type wider = Type.integer(2 * from.bytes());
            boolean pairs = from == Type.I8 ? heaviest <= HEAVIEST_PAIRED_BYTE : signed && heaviest <= Short.MAX_VALUE;
            if (pairs && context.target().supports(Op.PAIR_MADD, wider)) {
                return parts(wider, true, products(from, WeightedSum::narrow, Op.PAIR_MADD, wider));
            }
            if (wider != lane && heaviest <= from.maxValue() && context.target().supports(Op.MUL, wider)) {
                return parts(wider, true, products(wider, node -> narrow(node).to(node.op(), wider), Op.MUL, wider));
            }
            return List.of();
        }

        private List<Part> parts(Type type, boolean signed, List<Value> registers) {
            boolean neverNegative = nodes.getFirst().is(Op.ZEXT);
            return registers.stream()
                    .map(lanes -> new Part(type, signed, neverNegative, lanes))
                    .toList();
        }

        private Optional<Value> add(Type to, Value sum, Part part) {
            if (part.type() == to) {
                return Optional.of(apply(Op.ADD, to, sum, part.lanes()));
            }
            Emitter emitter = context.emitter();
            Optional<Value> total = emitter.addAcross(to, sum, part.type(), part.signed(), part.lanes());
            if (total.isEmpty() && part.neverNegative()) {
                total = emitter.addAcross(to, sum, part.type(), false, part.lanes());
            }
            if (total.isEmpty()
                    && part.type() == Type.I16
                    && part.signed()
                    && context.target().supports(Op.PAIR_MADD, Type.I32)) {
                Value ints = apply(Op.PAIR_MADD, Type.I32, part.lanes(), context.splat(Type.I16, 1));
                total = add(to, sum, new Part(Type.I32, true, part.neverNegative(), ints));
            }
            return total;
        }

        /** Each register of the operands, multiplied by a register of weights. An idle lane gives zero. */
        private List<Value> products(Type type, UnaryOperator<Node> operand, Op multiply, Type result) {
            Lane idle = step.free();
            Lane filler = isUnweighted() ? new Lane(idle.node().graph().constant(type, 0), 0) : idle;
            List<Value> products = new ArrayList<>();
            for (List<Lane> lanes : step.spread(nodes, type, idle)) {
                Value operands = step.vector(
                        lanes.stream()
                                .map(each -> each.equals(idle)
                                        ? filler
                                        : new Lane(operand.apply(each.node()), each.iteration()))
                                .toList(),
                        type);
                Value factors = context.emitter()
                        .constant(Bytes.of(
                                context.vectorSize(),
                                type,
                                at -> lanes.get(at).equals(idle)
                                        ? 0
                                        : weights.of(
                                                lanes.get(at).node(),
                                                lanes.get(at).iteration())));
                // A PAIR_MADD of bytes takes its unsigned operand first.
                boolean swaps = type == Type.I8 && nodes.getFirst().is(Op.SEXT);
                products.add(
                        isUnweighted()
                                ? operands
                                : apply(multiply, result, swaps ? factors : operands, swaps ? operands : factors));
            }
            return products;
        }

        private boolean isUnweighted() {
            return lightest == 1 && heaviest == 1;
        }

        private Value apply(Op op, Type type, Value a, Value b) {
            return context.emitter().apply(op, type, a, b);
        }
    }
}
