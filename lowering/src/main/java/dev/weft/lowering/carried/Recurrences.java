package dev.weft.lowering.carried;

import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * A loop's recurrences, by whether they stop iterations from running side by side.
 *
 * @param delays those that only remember a value, as in {@code previous = a[i]}: each lane takes its neighbour's
 * @param chains those that feed on themselves, as in {@code sum = fma(a[i], b[i], sum)}, and all that depend on one
 */
public record Recurrences(List<Recurrence> delays, List<Recurrence> chains) {
    public static Recurrences of(List<Result> results) {
        List<Recurrence> chains = new ArrayList<>();
        for (Result result : results) {
            if (result instanceof Recurrence recurrence) {
                chains.add(recurrence);
            }
        }
        List<Recurrence> delays = new ArrayList<>();
        List<Recurrence> found;
        do {
            List<Node> known = delays.stream().map(Recurrence::value).toList();
            found = chains.stream()
                    .filter(each -> !Nodes.dependsOn(each.next(), node -> node.is(Op.CARRIED) && !known.contains(node)))
                    .toList();
            chains.removeAll(found);
            delays.addAll(found);
        } while (!found.isEmpty());
        return new Recurrences(List.copyOf(delays), List.copyOf(chains));
    }
}
