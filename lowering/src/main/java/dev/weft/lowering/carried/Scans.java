package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.Counters;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.carried.Result.Reduction;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Turns a running value that the loop looks at into a SCAN of what each iteration contributes. The variable itself is
 * then a plain reduction, and a value that went through memory is no longer read from there.
 *
 * <pre>
 * sum += x; out[i] = sum;    =>    out[i] = scan(x, sum0); sum += x;
 * a[i] += a[i - 3];          =>    a[i] = scan(a[i], a[i0 - 3], a[i0 - 2], a[i0 - 1]);
 * </pre>
 */
public final class Scans {
    /** The values that a scan reaches back to must fit in this, which is a block of any register. */
    public static final int MOST_STATE_BYTES = 16;

    /** Further back, a step can simply load what an earlier one stored. */
    private static final int LONGEST_LAG = 8;

    /**
     * A scan that stands for a variable, or for a load of what an earlier iteration stored.
     *
     * @param update with {@code value} as that variable or load
     */
    private record Scanned(Carried update, Reductions.Found found, Node scan) {
        static Optional<Scanned> of(Carried update, List<Node> starts) {
            if (!Ranges.isTracked(update.value().type())) {
                return Optional.empty();
            }
            Type lane = Wrapping.of(update.next()).lane();
            return Reductions.find(update)
                    .filter(found -> found.reduction().op() != Op.MUL)
                    .map(found -> {
                        Reduction reduction = found.reduction();
                        List<Node> narrow = starts.stream()
                                .map(start -> start.to(Op.TRUNC, lane))
                                .toList();
                        Node term = reduction.term().to(Op.TRUNC, lane);
                        return new Scanned(update, found, term.graph().scan(reduction.op(), term, narrow));
                    });
        }

        Node after() {
            return found.finish().apply(scan);
        }

        /** The value before the update, if that can be undone. */
        Optional<Node> before() {
            Op op = scan.scanned();
            return (op == Op.ADD || op == Op.XOR) && after().equals(scan)
                    ? Optional.of(scan.apply(op == Op.ADD ? Op.SUB : Op.XOR, scan.arg(0)))
                    : Optional.empty();
        }

        UnaryOperator<Node> replacer() {
            Map<Node, Node> replacements = new HashMap<>();
            before().ifPresent(before -> replacements.put(update.value(), before));
            // A store of the low bytes skips the mask that the variable goes through.
            Wrapping wrapping = Wrapping.of(update.next());
            for (Type low : List.of(Type.I8, Type.I16, Type.I32)) {
                if (low.bits() <= wrapping.bits()) {
                    replacements.put(wrapping.core().to(Op.TRUNC, low), scan.to(Op.TRUNC, low));
                }
            }
            replacements.put(update.next(), after());
            return Nodes.replacer(replacements);
        }
    }

    private Scans() {}

    public static Loop run(Loop loop, Target target) {
        Loop current = loop;
        for (int store = 0; store < loop.stores().size(); store++) {
            current = throughMemory(current, store, target).orElse(current);
        }
        Optional<Loop> next = throughVariable(current, target);
        while (next.isPresent()) {
            current = next.get();
            next = throughVariable(current, target);
        }
        return current;
    }

    private static Optional<Loop> throughVariable(Loop loop, Target target) {
        Readers readers = new Readers(loop);
        if (loop.carried().stream().noneMatch(readers::isRead)) {
            return Optional.empty();
        }
        List<Node> chains = Recurrences.of(Carries.of(loop, target).results()).chains().stream()
                .map(Recurrence::value)
                .toList();
        // An index that moves with the data fits no stream, and the reason for declining should name its variable.
        List<Node> inPositions = Nodes.reachable(Counters.positions(loop));
        return loop.carried().stream()
                .filter(carried -> chains.contains(carried.value()) && !inPositions.contains(carried.value()))
                .flatMap(carried -> Scanned.of(carried, List.of(carried.initial())).stream())
                .filter(scanned -> !Nodes.dependsOn(scanned.scan(), chains::contains))
                .findFirst()
                .map(scanned -> replaceReads(loop, scanned));
    }

    /** What still reads the old value gets it as a delay of the scan. */
    private static Loop replaceReads(Loop loop, Scanned scanned) {
        Loop scanning = loop.map(scanned.replacer());
        List<Carried> carried = new ArrayList<>(scanning.carried());
        for (int i = 0; i < carried.size(); i++) {
            if (loop.carried().get(i).next().equals(scanned.update().next())
                    && (loop.carried().get(i).equals(scanned.update())
                            || new Readers(loop)
                                    .originalOf(loop.carried().get(i))
                                    .isPresent())) {
                carried.set(i, loop.carried().get(i));
            }
        }
        Loop reducing = scanning.withCarried(carried);
        return new Readers(reducing).isRead(scanned.update()) ? scanning : reducing;
    }

    private static Optional<Loop> throughMemory(Loop loop, int number, Target target) {
        Loop.Store store = loop.stores().get(number);
        return Feedback.loadsBehind(store).stream()
                .flatMap(load -> Feedback.of(loop, number, load).stream())
                .filter(feedback -> feedback.lag() <= LONGEST_LAG
                        && feedback.lag() * store.value().type().bytes() <= MOST_STATE_BYTES
                        && (feedback.assumptions().isEmpty() || !target.finishesEveryTrip()))
                .flatMap(feedback -> Scanned.of(feedback.update(), feedback.starts())
                        .map(scanned -> feedback.secure(loop.map(scanned.replacer())))
                        .stream())
                .findFirst();
    }
}
