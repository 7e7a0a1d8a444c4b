package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.carried.Result.SumOfSums;
import dev.weft.lowering.carried.Result.Term;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds integers whose next value is linear in their last one, and in that of at most one sum. However many steps that
 * takes in the source, it is one weight for each element.
 *
 * <pre>
 * h = (h &lt;&lt; 5) - h + x;                  =>    a polynomial: h * 31 + x
 * a += x; b += a; a += y; b += a;        =>    a sum of sums: b + 2*a + 2*x + y
 * </pre>
 *
 * @param mayAssume whether a result may depend on a test of the first values
 */
record LinearUpdates(Handover handover, boolean mayAssume) {

    /** An update as a multiple of each state, and some terms that depend on none. */
    private record Form(List<Long> factors, List<Term> terms) {}

    private record Solution(Carried carried, Ring ring, Result result) {}

    /** Solves a value and all that follow it, or none of them. */
    boolean solve(Carried first, List<Carried> followers) {
        List<Optional<Solution>> solutions = new ArrayList<>();
        solutions.add(
                ringOf(first).flatMap(ring -> polynomial(first, ring).map(sum -> new Solution(first, ring, sum))));
        followers.forEach(second -> solutions.add(ringOf(second)
                .flatMap(ring -> sumOfSums(first, second, ring).map(sums -> new Solution(second, ring, sums)))));
        if (!solutions.stream()
                .allMatch(solution -> solution.filter(LinearUpdates::isExact).isPresent())) {
            return false;
        }
        for (Solution solution : solutions.stream().map(Optional::orElseThrow).toList()) {
            if (solution.ring() instanceof Remainders remainders) {
                handover.require(remainders.isInRange(first.initial()));
                handover.require(remainders.isInRange(solution.carried().initial()));
            }
            if (solution.result() instanceof SumOfSums sums) {
                Node unused = handover.ask(sums.sum());
            }
            handover.resumeFrom(solution.carried(), solution.result(), solution.ring()::cut);
        }
        return true;
    }

    private static boolean isExact(Solution solution) {
        return !(solution.ring() instanceof Remainders remainders) || remainders.holds(solution.result());
    }

    private Optional<Ring> ringOf(Carried carried) {
        if (!Ranges.isTracked(carried.value().type())) {
            return Optional.empty();
        }
        return Remainders.of(carried.next()).filter(_ -> mayAssume).or(() -> Optional.of(Wrapping.of(carried.next())));
    }

    private static Optional<Polynomial> polynomial(Carried carried, Ring ring) {
        return form(carried.next(), List.of(carried.value()), ring)
                .map(form -> new Polynomial(
                        ring.widen(carried.initial()), form.factors().getFirst(), form.terms()));
    }

    /** The first sum is taken in the ring of the second, which fails if it keeps less than the second needs. */
    private static Optional<SumOfSums> sumOfSums(Carried first, Carried second, Ring ring) {
        return polynomial(first, ring).filter(sum -> sum.factor() == 1).flatMap(sum -> form(
                        second.next(), List.of(second.value(), first.value()), ring)
                .filter(form -> form.factors().getFirst() == 1)
                .map(form -> new SumOfSums(
                        ring.widen(second.initial()), sum, form.factors().getLast(), form.terms())));
    }

    private static Optional<Form> form(Node next, List<Node> states, Ring ring) {
        if (!states.stream().allMatch(state -> Ranges.isTracked(state.type()))) {
            return Optional.empty();
        }
        List<Node> standIns = states.stream().map(ring::widen).toList();
        Predicate<Node> isFree = node -> !Nodes.dependsOn(node, states::contains);
        return ring.uncut(next, Set.copyOf(states)).flatMap(uncut -> {
            Ranges ranges = new Ranges();
            Linear sum = Linear.of(
                    Nodes.rewriter(node -> asSum(node, isFree, ranges)).apply(uncut));
            Linear rest = sum.keeping(node -> !standIns.contains(node));
            if (!rest.terms().keySet().stream().allMatch(isFree)) {
                return Optional.empty();
            }
            List<Term> terms = new ArrayList<>();
            rest.terms().forEach((node, weight) -> terms.add(new Term(node, weight)));
            if (rest.constant() != 0) {
                terms.add(new Term(uncut.constant(1), rest.constant()));
            }
            return Optional.of(new Form(standIns.stream().map(sum::factorOf).toList(), List.copyOf(terms)));
        });
    }

    /** Spells {@code h << 1 | bit} and {@code c ? h + x : h} as the additions that they are. */
    private static Node asSum(Node node, Predicate<Node> isFree, Ranges ranges) {
        boolean merges = node.is(Op.OR) || node.is(Op.XOR);
        if (!(merges || node.is(Op.SELECT)) || !Ranges.isTracked(node.type()) || isFree.test(node)) {
            return node;
        }
        if (merges) {
            boolean disjoint =
                    (ranges.of(node.arg(0)).bits() & ranges.of(node.arg(1)).bits()) == 0;
            return disjoint ? node.arg(0).apply(Op.ADD, node.arg(1)) : node;
        }
        Linear ifTrue = Linear.of(node.arg(1));
        Linear ifFalse = Linear.of(node.arg(2));
        Linear shared = ifTrue.keeping(isFree.negate()).withConstant(0);
        return shared.equals(ifFalse.keeping(isFree.negate()).withConstant(0))
                ? shared.toNode()
                        .apply(
                                Op.ADD,
                                node.arg(0)
                                        .select(
                                                ifTrue.keeping(isFree).toNode(),
                                                ifFalse.keeping(isFree).toNode()))
                : node;
    }
}
