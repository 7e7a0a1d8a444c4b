package dev.weft.lowering.pipeline;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.cost.Cost;
import dev.weft.lowering.cost.LoopCost;
import dev.weft.lowering.cost.StraightCost;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.nest.Jam;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.plan.Strips;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Entry;
import dev.weft.lowering.stream.Runs;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes one loop, and each version of it, through the stages. */
final class Planner {
    private final List<Stage> stages;
    private final Inspector inspector;
    private final Target target;

    Planner(List<Stage> stages, Inspector inspector, Target target) {
        this.stages = stages;
        this.inspector = inspector;
        this.target = target;
    }

    Outcome<List<Plan>> plan(Loop lifted) {
        return lifted.hasSweep()
                ? Sweeps.plan(lifted, sweep -> {
                    inspector.after(Jam.NAME, sweep);
                    return plan(sweep, sweep, 0, List.of(Jam.NAME));
                })
                : planWhole(lifted);
    }

    private Outcome<List<Plan>> planWhole(Loop lifted) {
        assert Verifier.verify(lifted, "lifting");
        return plan(lifted, lifted, 0, List.of());
    }

    private Outcome<List<Plan>> plan(Loop lifted, Loop loop, int index, List<String> passes) {
        Stage stage = stages.get(index);
        Function<Loop, Outcome<List<Plan>>> rest = next -> {
            inspector.after(stage.name(), next);
            return plan(lifted, next, index + 1, next.equals(loop) ? passes : concat(passes, List.of(stage.name())));
        };
        return switch (stage) {
            case Stage.Split split -> {
                List<Outcome<List<Plan>>> versions =
                        split.versions().apply(loop, target).stream().map(rest).toList();
                // With no scalar loop behind it, a version without a plan would never run.
                yield versions.stream()
                        .filter(version -> target.finishesEveryTrip() && version instanceof Outcome.Declined)
                        .findFirst()
                        .orElseGet(() -> any(versions));
            }
            case Stage.OnLoop onLoop -> rest.apply(onLoop.pass().run(loop, target));
            case Stage.Screen screen -> screen.test().apply(loop).then(rest);
            case Stage.Form form ->
                form.form()
                        .apply(loop, target)
                        .then(body -> planCounts(
                                lifted, Runs.allowRepeats(body, lifted), concat(passes, List.of(stage.name()))));
            case Stage.ForCount _, Stage.OnBody _, Stage.Write _ ->
                throw new IllegalStateException(stage.name() + " runs before there is a body");
        };
    }

    /** The plans for any count, behind one for the usual count if there is such a count and that plan gains. */
    private Outcome<List<Plan>> planCounts(Loop lifted, Body body, List<String> passes) {
        if (body.runsOnce()) {
            return StraightCost.screen(body).then(_ -> plan(lifted, body, passes));
        }
        if (lifted.endsOnData() || body.entry().hasDetours()) {
            // The profile counts how far a search got, not how far it was allowed to go.
            return plan(lifted, body, passes);
        }
        return plan(lifted, body, passes).map(general -> {
            Optional<Outcome<List<Plan>>> fixed = Stage.among(stages, Stage.ForCount.class).stream()
                    .findFirst()
                    .flatMap(stage -> stage.version()
                            .apply(body)
                            .map(special -> plan(lifted, special, concat(passes, List.of(stage.name())))));
            return fixed.orElse(null) instanceof Outcome.Done<List<Plan>>(List<Plan> plans)
                            && plans.getFirst().estimate().speedUp() > 1
                    ? Stream.concat(Stream.of(plans.getFirst()), general.stream())
                            .toList()
                    : general;
        });
    }

    private Outcome<List<Plan>> plan(Loop lifted, Body body, List<String> passes) {
        inspector.after(passes.getLast(), body);
        Cost cost = body.runsOnce() ? new StraightCost(lifted, target) : new LoopCost(lifted, body, target);
        return any(new Search(body, stages, inspector, target)
                .run().stream()
                        .map(outcome -> outcome.map(best -> List.of(plan(lifted, best, passes, cost))))
                        .toList());
    }

    private static Plan plan(Loop lifted, Search.Found found, List<String> passes, Cost cost) {
        Body body = found.body();
        KernelWriter.Written written = found.written();
        Graph graph = body.graph();
        Entry entry =
                body.entry().map(Nodes.replacer(Map.of(graph.leaf(Op.STEP, Type.I32, 0), graph.int32(written.step()))));
        return new Plan(
                entry,
                written.minTrips(),
                written.kernel(),
                body.resume().subList(0, lifted.carried().size()),
                pause(lifted, body, entry, written),
                concat(passes, found.passes()),
                cost.estimate(entry, written),
                false);
    }

    /** The odd iteration is the first that was not on offer, or else lies in the step that the kernel left. */
    private static Node pause(Loop lifted, Body body, Entry entry, KernelWriter.Written written) {
        long period = Math.max(
                1, Math.round(lifted.origin().likelyTrips() / body.origin().likelyTrips()));
        if (written.kernel().stopsExactly()) {
            return body.graph().int32((int) period);
        }
        Node left = entry.safeTrips()
                .apply(Op.UMIN, Strips.length(written.kernel(), body.graph()))
                .apply(Op.SUB, body.graph().leaf(Op.DONE, Type.I32, 0));
        return left.apply(Op.ADD, 1).apply(Op.UMIN, written.step()).apply(Op.MUL, period);
    }

    /** The plans of the versions that have some; or else why the last has none. */
    private static Outcome<List<Plan>> any(List<Outcome<List<Plan>>> versions) {
        List<Plan> plans = new ArrayList<>();
        for (Outcome<List<Plan>> version : versions) {
            if (version instanceof Outcome.Done<List<Plan>>(List<Plan> some)) {
                plans.addAll(some);
            }
        }
        return plans.isEmpty() ? versions.getLast() : Outcome.done(List.copyOf(plans));
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
