package dev.weft.plugin.compiler.block;

import dev.weft.plugin.compiler.splice.Backend;
import dev.weft.plugin.compiler.splice.CallArrears;
import dev.weft.plugin.compiler.splice.Cursor;
import dev.weft.plugin.compiler.splice.Cursor.Edge;
import dev.weft.plugin.compiler.splice.LoopStates;
import dev.weft.plugin.compiler.splice.StopwatchCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jdk.graal.compiler.nodeinfo.InputType;
import jdk.graal.compiler.nodes.AbstractMergeNode;
import jdk.graal.compiler.nodes.EndNode;
import jdk.graal.compiler.nodes.FixedNode;
import jdk.graal.compiler.nodes.FrameState;
import jdk.graal.compiler.nodes.LoopExitNode;
import jdk.graal.compiler.nodes.ValueNode;

/**
 * Puts a short nest's kernels on a way round it. Whatever they turn down, the nest does from the start.
 *
 * <pre>
 * if (checks of version 1) kernel 1; else if (checks of version 2) ...; else original nest
 * </pre>
 */
public final class NestSplicer {
    private NestSplicer() {}

    /** The code after the nest must already have all its uses of the nest's results. */
    public static void splice(ShortNest nest, Backend backend, Optional<StopwatchCode> timing) {
        EndNode entry = nest.begin().forwardEnd();
        Supplier<FrameState> atStart = () -> LoopStates.onEntry(nest.begin());
        List<ValueNode> proxies = List.copyOf(nest.exit().proxies().snapshot());
        LoopStates atEnd = new LoopStates(nest.exit(), proxies);
        Cursor cursor = Cursor.before(entry);
        List<Edge> toNest = new ArrayList<>();
        timing.ifPresent(code -> toNest.add(code.requireKernels(cursor, atStart).end(List.of())));

        CallArrears runs = new CallArrears();
        BlockSplicer splicer = new BlockSplicer(nest.hosts(), backend, cursor, atStart, atEnd::with, Optional.of(runs));
        List<Edge> finished = new ArrayList<>();
        nest.versions().forEach(version -> splicer.attempt(version, results -> finished.add(cursor.end(results))));
        runs.turnedDown(cursor, atStart);
        toNest.add(cursor.end(List.of()));
        List<ValueNode> unused = cursor.merge(toNest, _ -> atStart.get());
        cursor.finish(entry);
        rejoin(nest.exit(), proxies, finished);
    }

    /** Merges the kernels' paths with the nest's, and has the code from there on use the merged results. */
    private static void rejoin(LoopExitNode exit, List<ValueNode> proxies, List<Edge> finished) {
        FixedNode next = exit.next();
        Cursor cursor = Cursor.before(next);
        List<Edge> edges = new ArrayList<>(finished);
        edges.add(cursor.end(proxies));
        List<ValueNode> merged = cursor.merge(edges, _ -> null);
        cursor.finish(next);
        AbstractMergeNode merge = edges.getFirst().end().merge();
        for (int i = 0; i < proxies.size(); i++) {
            ValueNode phi = merged.get(i);
            proxies.get(i).replaceAtMatchingUsages(phi, user -> user != phi);
        }
        exit.replaceAtUsages(merge, InputType.Guard, InputType.Anchor);
        merge.setStateAfter(exit.stateAfter());
        exit.setStateAfter(new LoopStates(merge, merged).with(proxies));
    }
}
