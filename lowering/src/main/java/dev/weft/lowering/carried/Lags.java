package dev.weft.lowering.carried;

import dev.weft.lowering.addressing.Strides;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Splits a filter that reaches back by a pixel's size into a version for each small size, in which it is a scan.
 *
 * <pre>
 * row[i] += row[i - size]    =>    if size == 3: row[i] += row[i - 3]    if size == 4: ...    else as it was
 * </pre>
 */
public final class Lags {
    /** The likeliest first, since plans are tried in order. */
    private static final List<Integer> VALUES = List.of(3, 4, 1, 2);

    private Lags() {}

    public static List<Loop> specialize(Loop loop, Target target) {
        List<Loop> versions = new ArrayList<>();
        if (!target.finishesEveryTrip()) {
            loop.stores().stream()
                    .flatMap(store -> Feedback.loadsBehind(store).stream().flatMap(load -> lagOf(store, load).stream()))
                    .filter(lag -> !isRowLength(lag, loop))
                    .findFirst()
                    .ifPresent(lag -> VALUES.forEach(value -> versions.add(Strides.assume(loop, lag, value))));
        }
        versions.add(loop);
        return versions;
    }

    /** A product is, and so is a lag that the loop also counts up to. Versions of a few iterations would hide the real one. */
    private static boolean isRowLength(Node lag, Loop loop) {
        return lag.is(Op.MUL)
                || loop.guards().stream()
                        .filter(guard -> guard.kind() == Loop.Guard.Kind.EXIT)
                        .map(Loop.Guard::condition)
                        .filter(test -> test.is(Op.LT) && test.arg(0).type() == lag.type())
                        .map(test -> loop.origin().onFirstEntry(test.arg(1).apply(Op.SUB, test.arg(0))))
                        .anyMatch(room -> Linear.of(room).factorOf(lag) > 0);
    }

    /** The variable by which a load lags behind the store that accumulates it. */
    private static Optional<Node> lagOf(Loop.Store store, Node load) {
        Linear written = Place.of(store).position();
        Linear distance = written.minus(Place.of(load).position()).times(Long.signum(written.slope()));
        if (distance.terms().size() != 1 || distance.constant() != 0 || !Ranges.isTracked(load.type())) {
            return Optional.empty();
        }
        return distance.terms().keySet().stream()
                .filter(lag -> lag.isInvariant() && distance.factorOf(lag) == 1)
                .filter(_ -> Reductions.find(new Carried(load, load.constant(0), store.value()))
                        .isPresent())
                .findFirst();
    }
}
