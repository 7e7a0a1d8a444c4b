package dev.weft.intrinsics.aes;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where a table can only be one of a few, a single entry rules out each wrong one, and the rest need no comparing.
 *
 * <pre>
 * box = encrypt ? SBOX.clone() : INVERSE.clone()        box[0] == 0x63
 * </pre>
 */
final class Witnesses {
    private Witnesses() {}

    /** The new guards come last, after those that keep the table's reads in bounds. */
    static Loop replaceTableChecks(Loop loop) {
        List<Guard> guards = new ArrayList<>(loop.guards());
        List<TableCheck> remaining = new ArrayList<>();
        for (TableCheck check : loop.tableChecks()) {
            List<List<Long>> candidates =
                    loop.origin().possibleContents(check.actual().getFirst().arg(0));
            if (candidates.isEmpty()) {
                remaining.add(check);
            }
            candidates.stream()
                    .flatMap(candidate -> against(candidate, check).stream())
                    .forEach(test -> guards.add(Guard.check(test, loop.origin().line())));
        }
        return new Loop(loop.graph(), loop.origin(), loop.carried(), guards, loop.stores(), remaining);
    }

    /** A test that the candidate fails, unless it would pass the whole check or is too short to get that far. */
    private static Optional<Node> against(List<Long> candidate, TableCheck check) {
        return IntStream.range(0, check.actual().size())
                .filter(i -> {
                    int position = (int) check.actual().get(i).arg(1).immediate();
                    return position < candidate.size()
                            && candidate.get(position)
                                    != check.expected().get(i).immediate();
                })
                .mapToObj(i -> asLoad(check.actual().get(i))
                        .apply(Op.EQ, check.expected().get(i)))
                .findFirst();
    }

    private static Node asLoad(Node entry) {
        return entry.graph().load(entry.type(), entry.space(), entry.arg(0), entry.arg(1), 0);
    }
}
