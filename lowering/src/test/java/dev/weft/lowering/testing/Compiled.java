package dev.weft.lowering.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Switches;
import dev.weft.lowering.interpreter.BodyInterpreter;
import dev.weft.lowering.interpreter.Heap;
import dev.weft.lowering.interpreter.LoopInterpreter;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Printer;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.pipeline.Pipeline;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.BodyPrinter;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The bodies that the pipeline offers its writers for a loop, of which the first has the narrowest lanes. */
public record Compiled(LoopBuilder source, Loop loop, List<Body> bodies, Outcome<List<Plan>> outcome) {
    private static final int MAX_ITERATIONS = 48;

    public static Compiled of(LoopBuilder source) {
        return of(source, SampleTarget.RICH);
    }

    public static Compiled of(LoopBuilder source, Target target) {
        return of(source, target, Switches.NONE);
    }

    public static Compiled of(LoopBuilder source, Target target, Switches switches) {
        List<Body> bodies = new ArrayList<>();
        KernelWriter recorder = (body, _) -> {
            bodies.add(body);
            return Outcome.done(
                    new KernelWriter.Written(new Kernel(body.streams(), List.of(), List.of(), List.of()), 1, 8, 1));
        };
        Loop loop = source.build();
        return new Compiled(
                source,
                loop,
                bodies,
                Pipeline.standard()
                        .withWriter("vectorize", recorder)
                        .with(switches)
                        .plan(loop, target));
    }

    /** The first body, once every body has run and agreed with the loop. */
    public Body checkedBody() {
        assertThat(outcome).isInstanceOf(Outcome.Done.class);
        assertThat(check(new Random(1), 40))
                .as("iterations that the bodies ran")
                .isPositive();
        return bodies.getFirst();
    }

    public String text() {
        return BodyPrinter.print(checkedBody());
    }

    public String entryText() {
        return BodyPrinter.printEntry(checkedBody());
    }

    public String reason() {
        assertThat(outcome).isInstanceOf(Outcome.Declined.class);
        return ((Outcome.Declined<List<Plan>>) outcome).reason();
    }

    /** Compares each body with the loop on random heaps, and gives the number of iterations that they ran. */
    public int check(Random random, int heaps) {
        int iterations = 0;
        for (int i = 0; i < heaps; i++) {
            Heap heap = Inputs.heap(source, random);
            for (Body body : bodies) {
                iterations += check(body, heap, 1 << random.nextInt(5));
            }
        }
        return iterations;
    }

    /** Whatever iterations a body runs, the loop completes too, and leaves the same memory and carried values. */
    public int check(Body body, Heap heap, int step) {
        try {
            Heap actual = heap.copy();
            BodyInterpreter.Run run = BodyInterpreter.run(body, actual, step, MAX_ITERATIONS);
            // A body may do several of the loop's iterations in each of its own.
            int iterations = run.done()
                    * (int) Math.round(source.likelyTrips() / body.origin().likelyTrips());
            Heap expected = heap.copy();
            LoopInterpreter.Run reference = LoopInterpreter.run(loop, expected, iterations);
            assertThat(iterations).as("iterations").isEqualTo(reference.iterations());
            assertThat(actual.contents()).as("memory").isEqualTo(expected.contents());
            if (!run.resume().isEmpty()) {
                assertThat(run.resume().subList(0, loop.carried().size()))
                        .as("carried values")
                        .isEqualTo(reference.carried());
            }
            return iterations;
        } catch (AssertionError | Heap.Fault e) {
            throw new AssertionError(
                    "%s%nwith step %d became%n%s%s"
                            .formatted(
                                    Printer.print(loop), step, BodyPrinter.printEntry(body), BodyPrinter.print(body)),
                    e);
        }
    }
}
