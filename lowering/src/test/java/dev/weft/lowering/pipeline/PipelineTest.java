package dev.weft.lowering.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.testing.Kernels;
import dev.weft.lowering.testing.LoopBuilder;
import dev.weft.lowering.testing.SampleTarget;
import java.util.List;
import org.junit.jupiter.api.Test;

class PipelineTest {
    private final LoopBuilder loop = Kernels.pixels((a, b) -> a.apply(Op.ADD, b));

    @Test
    void addedPassIsKeptOnlyIfItPays() {
        assertThat(plans(pipeline().withBodyPass(Pipeline.Slot.AFTER_NARROWING, "longer", PipelineTest::lengthen)))
                .singleElement()
                .extracting(Plan::passes)
                .isEqualTo(List.of("inductions", "streams", "narrowing", "count"));
    }

    @Test
    void guessGetsAPlanInFrontOfThePlainOne() {
        assertThat(plans(pipeline().withGuess("guess", PipelineTest::lengthen)))
                .extracting(plan -> plan.passes().contains("guess"))
                .containsExactly(true, false);
    }

    @Test
    void verifierNamesThePassThatBrokeABody() {
        Pass<Body> broken = (body, _) -> body.map(
                node -> node.type() == Type.I8 ? node.apply(Op.ADD, body.graph().iteration()) : node);
        assertThatThrownBy(() -> plans(pipeline().withBodyPass(Pipeline.Slot.AFTER_NARROWING, "broken", broken)))
                .hasMessageStartingWith("after broken:")
                .hasMessageEndingWith("has operands of the wrong types");
    }

    @Test
    void loopThatStockJavaVectorizesShowsNoGain() {
        Plan plain = planFor(Kernels.map(Space.INTS, Space.INTS, (a, b) -> a.apply(Op.ADD, b)));
        Plan branching = planFor(
                Kernels.map(Space.INTS, Space.INTS, (a, b) -> a.apply(Op.EQ, 0).select(b, a)));
        assertThat(plain.estimate().speedUp()).isBetween(0.95, 1.05);
        assertThat(branching.estimate().speedUp()).isGreaterThan(2);
    }

    private static Plan planFor(LoopBuilder source) {
        return plans(pipeline(), source).getFirst();
    }

    private List<Plan> plans(Pipeline pipeline) {
        return plans(pipeline, loop);
    }

    private static List<Plan> plans(Pipeline pipeline, LoopBuilder source) {
        return ((Outcome.Done<List<Plan>>) pipeline.plan(source.build(), SampleTarget.RICH)).value();
    }

    /** Its kernels take a cycle for each node and every 32 iterations. */
    private static Pipeline pipeline() {
        return Pipeline.standard()
                .withWriter(
                        "count",
                        (body, _) -> Outcome.done(new KernelWriter.Written(
                                new Kernel(body.streams(), List.of(), List.of(), List.of()),
                                1,
                                32,
                                Nodes.reachable(body.roots()).size() * body.likelyTrips() / 32)));
    }

    private static Body lengthen(Body body, Target target) {
        return body.map(node -> node.type() == Type.I8 ? node.apply(Op.XOR, 1).apply(Op.ADD, 1) : node);
    }
}
