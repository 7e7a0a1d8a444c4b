package dev.weft.lowering.pipeline;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.lanes.Lanes;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.vector.BlockFunction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds a cheap kernel for a body. Starting from the narrowest lanes with every pass on, it changes one choice at a
 * time, and keeps the change if the kernel got cheaper. Most changes give a body that it has seen, so no pass
 * and no writer is given the same work twice.
 */
final class Search {
    private static final List<Integer> WIDER_LANES = List.of(2, 4);

    /** The passes are those that changed the body, and the writer. */
    record Found(Body body, KernelWriter.Written written, List<String> passes) {}

    private record Options(int minLane, Set<String> off) {
        Options without(String pass) {
            Set<String> more = new HashSet<>(off);
            more.add(pass);
            return new Options(minLane, more);
        }
    }

    private record Task(String pass, int minLane, Body input) {}

    private record Attempt(Options options, Body body, List<String> changedBy, Outcome<Found> outcome) {
        double cycles() {
            return outcome instanceof Outcome.Done<Found>(Found found)
                    ? found.written().cycles()
                    : Double.MAX_VALUE;
        }
    }

    private final Body body;
    private final List<Stage.OnBody> stages;
    private final Stage.Write writer;
    private final Inspector inspector;
    private final Target target;
    private final List<Attempt> attempts = new ArrayList<>();
    private final Map<Task, Body> results = new HashMap<>();

    Search(Body body, List<Stage> stages, Inspector inspector, Target target) {
        this.body = body;
        this.stages = Stage.among(stages, Stage.OnBody.class);
        this.writer = Stage.among(stages, Stage.Write.class).getFirst();
        this.inspector = inspector;
        this.target = target;
    }

    /** The best with the guesses, if any applies, and then the best without. */
    List<Outcome<Found>> run() {
        if (BlockFunction.hasRounds(body)) {
            // There is time for one attempt, and the idioms of pixels and samples would only take its words apart.
            Set<String> off = new HashSet<>(named(Stage.Use.IF_CHEAPER));
            off.addAll(named(Stage.Use.AS_GUESS));
            return List.of(attempt(new Options(1, off)).outcome());
        }
        Set<String> guesses = named(Stage.Use.AS_GUESS).stream().collect(Collectors.toSet());
        Attempt best = best(Set.of());
        return Collections.disjoint(best.changedBy(), guesses)
                ? List.of(best.outcome())
                : List.of(best.outcome(), best(guesses).outcome());
    }

    private Attempt best(Set<String> off) {
        Attempt best = attempt(new Options(1, off));
        // What little goes on beside whole blocks is in bytes.
        boolean hasBlocks = Nodes.reachable(body.roots(), node -> !node.isInvariant()).stream()
                .anyMatch(node -> node.type() == Type.I128);
        for (int minLane : hasBlocks ? List.<Integer>of() : WIDER_LANES) {
            best = cheaper(best, attempt(new Options(minLane, off)));
        }
        for (String pass : named(Stage.Use.IF_CHEAPER)) {
            if (best.changedBy().contains(pass)) {
                best = cheaper(best, attempt(best.options().without(pass)));
            }
        }
        return best;
    }

    private List<String> named(Stage.Use use) {
        return stages.stream()
                .filter(stage -> stage.use() == use)
                .map(Stage::name)
                .toList();
    }

    private static Attempt cheaper(Attempt best, Attempt other) {
        return other.cycles() < best.cycles() ? other : best;
    }

    private Attempt attempt(Options options) {
        List<String> changedBy = new ArrayList<>();
        Body current = body;
        for (Stage.OnBody stage : stages) {
            Body next = options.off().contains(stage.name()) ? current : apply(stage, current, options.minLane());
            if (next.equals(current)) {
                inspector.afterNoChange(stage.name(), next);
            } else {
                inspector.after(stage.name(), next);
                changedBy.add(stage.name());
            }
            current = next;
        }
        for (Attempt earlier : attempts) {
            if (earlier.body().equals(current)) {
                return new Attempt(options, current, changedBy, earlier.outcome());
            }
        }
        Attempt attempt = new Attempt(options, current, changedBy, write(current, changedBy));
        attempts.add(attempt);
        return attempt;
    }

    private Body apply(Stage.OnBody stage, Body input, int minLane) {
        return results.computeIfAbsent(
                new Task(stage.name(), stage.choosesLanes() ? minLane : 1, input),
                task -> stage.pass().apply(input, new Lanes(target, task.minLane())));
    }

    private Outcome<Found> write(Body finished, List<String> changedBy) {
        List<String> passes = new ArrayList<>(changedBy);
        passes.add(writer.name());
        return writer.writer().write(finished, target).map(written -> {
            inspector.after(writer.name(), written.kernel());
            return new Found(finished, written, passes);
        });
    }
}
