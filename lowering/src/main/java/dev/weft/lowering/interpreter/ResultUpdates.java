package dev.weft.lowering.interpreter;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Candidate;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Last;
import dev.weft.lowering.carried.Result.Leader;
import dev.weft.lowering.carried.Result.Polynomial;
import dev.weft.lowering.carried.Result.Position;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.carried.Result.SumOfSums;
import dev.weft.lowering.carried.Result.Term;
import dev.weft.lowering.carried.Result.Total;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;

/**
 * What one iteration makes of a kernel's results. This is their definition.
 *
 * @param before the values of {@code results} when the iteration starts
 */
record ResultUpdates(List<Result> results, List<Long> before, int iteration, Evaluator lane) {
    private record Lead(long key, long position) {}

    List<Long> after() {
        return results.stream().map(result -> result.type().wrap(after(result))).toList();
    }

    private long after(Result result) {
        return switch (result) {
            case Reduction(Op op, Node _, Node term) -> apply(op, term.type(), before(result), lane.valueOf(term));
            case Total total ->
                total.terms().stream()
                        .mapToLong(lane::valueOf)
                        .reduce(before(total), (a, b) -> apply(total.op(), total.type(), a, b));
            case Last last -> lane.valueOf(last.term());
            case Polynomial sum -> before(sum) * sum.factor() + total(sum.terms());
            case SumOfSums sums -> before(sums) + sums.weight() * before(sums.sum()) + total(sums.terms());
            case Leader leader -> compete(leader, -1).key();
            case Position position ->
                compete(position.leader(), before(position)).position();
            case Fold fold -> lane.valueOf(fold.definition().next());
            case Result.UpperHalf half -> lane.valueOf(half.definition().next());
            case Recurrence recurrence -> lane.valueOf(recurrence.next());
        };
    }

    private long before(Result result) {
        return before.get(results.indexOf(result));
    }

    private long total(List<Term> terms) {
        return terms.stream()
                .mapToLong(term -> term.weight() * lane.valueOf(term.node()))
                .sum();
    }

    private Lead compete(Leader leader, long position) {
        Lead lead = new Lead(before(leader), position);
        for (int i = 0; i < leader.candidates().size(); i++) {
            Candidate candidate = leader.candidates().get(i);
            long key = lane.valueOf(candidate.key());
            boolean wins = leader.prefersGreater()
                    ? apply(leader.less(), leader.type(), lead.key(), key) != 0
                    : apply(leader.less(), leader.type(), key, lead.key()) != 0;
            boolean ties = apply(Op.EQ, leader.type(), key, lead.key()) != 0;
            if (lane.holds(candidate.enters()) && (wins || (ties && leader.yieldsToTies()))) {
                lead = new Lead(key, (long) iteration << leader.candidateBits() | i);
            }
        }
        return lead;
    }

    static long apply(Op op, Type type, long a, long b) {
        return Arithmetic.evaluate(op, op.isComparison() ? Type.BOOL : type, type, new long[] {a, b}, 0);
    }
}
