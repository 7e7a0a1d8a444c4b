package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.nest.Round;
import dev.weft.lowering.nest.Work;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An inner loop that stays a loop. Its body is executed twice: as any round that goes on, with its phis unknown, and
 * with their final values as far as its exit.
 */
final class KeptLoop {
    /** For a loop without a profile. */
    private static final int LIKELY_ROUNDS = 8;

    private static final int MOST_DEPTH = 3;

    private final InnerLoop loop;
    private final Path entry;
    private final Hosts hosts;
    private final Guards guards;
    private final Memory memory;
    private final int firstGuard;
    private final int firstStore;
    private final List<Node> partials;
    private @Nullable Node stays;
    private boolean isClosed;

    /** @param number higher than that of any loop before it in the iteration */
    KeptLoop(int number, @Nullable KeptLoop enclosing, Path entry, Hosts hosts, Guards guards, Memory memory) {
        int around = enclosing == null ? 0 : enclosing.loop.path();
        if (number >= InnerLoop.MOST || Integer.bitCount(around) == MOST_DEPTH) {
            throw new Unliftable("it holds too many inner loops");
        }
        if (entry.values().stream().anyMatch(value -> value.type() == Type.REF)) {
            throw Unliftable.varyingObject();
        }
        this.loop = new InnerLoop(around | 1 << number);
        this.entry = entry;
        this.hosts = hosts;
        this.guards = guards;
        this.memory = memory;
        this.firstGuard = guards.all().size();
        this.firstStore = memory.stores().size();
        this.partials = IntStream.range(0, entry.values().size())
                .mapToObj(i -> loop.partial(hosts.graph(), entry.values().get(i).type(), i))
                .toList();
    }

    /** The way into any round. */
    Path anyRound() {
        return new Path(entry.mask(), Round.marker(loop), entry.cells(), partials);
    }

    /** Whether the execution takes an exit that has this condition. */
    boolean leavesIf(Node exits) {
        if (!isClosed && (stays != null || !guards.path().equals(entry.mask()))) {
            throw new Unliftable("its inner loop has more than one way out");
        }
        stays = exits.apply(Op.NOT);
        return isClosed;
    }

    /** Given the way back from any round, the way into the one that leaves. */
    Path close(Path back, OptionalDouble rounds) {
        if (stays == null || !back.mask().equals(entry.mask())) {
            throw Unliftable.longInnerLoop();
        }
        if (!back.cells().equals(entry.cells())) {
            throw new Unliftable(
                    "its inner loop writes a field or a fixed element", "keep that value in a local variable");
        }
        List<Carried> variables = IntStream.range(0, partials.size())
                .mapToObj(i -> new Carried(
                        partials.get(i), entry.values().get(i), back.values().get(i)))
                .toList();
        Round round = new Round(
                loop,
                variables,
                stays,
                entry.mask().toNode(hosts.graph()),
                guards.takeFrom(firstGuard),
                memory.takeStoresFrom(firstStore),
                entry.storesBefore(),
                firstStore);
        int likely = (int) Math.clamp(Math.round(rounds.orElse(LIKELY_ROUNDS)), 1L, Work.MOST_ROUNDS);
        return switch (round.close(likely, guards.line())) {
            case Outcome.Declined<Round.Closed> declined -> throw new Unliftable(declined.reason(), declined.hint());
            case Outcome.Done<Round.Closed>(Round.Closed closed) -> {
                isClosed = true;
                guards.putBack(closed.guards());
                memory.putBack(closed.stores());
                hosts.renameBranches(closed.rename());
                int storesBefore = closed.stores().isEmpty() ? entry.storesBefore() : back.storesBefore();
                yield new Path(entry.mask(), storesBefore, entry.cells(), closed.finals());
            }
        };
    }
}
