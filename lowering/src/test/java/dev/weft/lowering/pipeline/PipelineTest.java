package dev.weft.lowering.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.Switches;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.plan.KernelWriter;
import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.testing.Kernels;
import dev.weft.lowering.testing.LoopBuilder;
import dev.weft.lowering.testing.SampleTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PipelineTest {
    private final LoopBuilder loop = Kernels.pixels((a, b) -> a.apply(Op.ADD, b));

    @Test
    void addedPassIsKeptOnlyIfItPays() {
        assertThat(plans(pipeline().withBodyPass("affine", PipelineTest::lengthen)))
                .singleElement()
                .extracting(Plan::passes)
                .isEqualTo(List.of("inductions", "streams", "narrowing", "vectorize"));
    }

    @Test
    void guessGetsAPlanInFrontOfThePlainOne() {
        assertThat(plans(pipeline().withBodyPass("affine-table", PipelineTest::lengthen)))
                .extracting(plan -> plan.passes().contains("affine-table"))
                .containsExactly(true, false);
    }

    @Test
    void searchGivesAPassEachBodyOnce() {
        List<Body> early = new ArrayList<>();
        List<Body> late = new ArrayList<>();
        assertThat(plans(pipeline().withBodyPass("fold", noting(early)).withBodyPass("affine", noting(late))))
                .hasSize(1);
        assertThat(early).hasSize(1);
        assertThat(late).as("one for each width of lanes").hasSizeGreaterThan(1).doesNotHaveDuplicates();
    }

    @Test
    void verifierNamesThePassThatBrokeABody() {
        Pass<Body> broken = (body, _) -> body.map(
                node -> node.type() == Type.I8 ? node.apply(Op.ADD, body.graph().iteration()) : node);
        assertThatThrownBy(() -> plans(pipeline().withBodyPass("affine", broken)))
                .hasMessageStartingWith("after affine:")
                .hasMessageEndingWith("has operands of the wrong types");
    }

    @Test
    void aPassIsPrintedOrSkippedByItsName() {
        List<String> listings = new ArrayList<>();
        Switches switches = new Switches(Set.of("inductions", "narrowing"), Set.of("affine-table"), listings::add);
        assertThat(plans(pipeline()
                        .withBodyPass("affine-table", PipelineTest::lengthen)
                        .with(switches)))
                .hasSize(1);
        assertThat(listings.getFirst()).startsWith("line 1 after inductions:");
        assertThat(listings.get(1)).startsWith("line 1 after narrowing:").contains("add.i8(s0[0].i8, s1[0].i8)");
    }

    @Test
    void verifierFindsAValueThatEscapesItsBranch() {
        Instruction zero = new Instruction(Instruction.Form.of(() -> "zero", new Shape.Vector(16)));
        Instruction store = new Instruction(Instruction.Form.store(() -> "store", new Address(0, 0), zero.output(0)));
        Statement branch = new Statement.When(loop.graph().bool(true), List.of(zero));
        assertThat(plans(writing(zero, store))).hasSize(1);
        assertThatThrownBy(() -> plans(writing(branch, store)))
                .hasMessage("after vectorize: store needs a value that not every way to it defines");
    }

    private static Pipeline writing(Statement... statements) {
        return Pipeline.standard()
                .withWriter(
                        "vectorize",
                        (body, _) -> Outcome.done(new KernelWriter.Written(
                                new Kernel(body.streams(), List.of(statements), List.of(), List.of()), 1, 32, 1)));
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
                        "vectorize",
                        (body, _) -> Outcome.done(new KernelWriter.Written(
                                new Kernel(body.streams(), List.of(), List.of(), List.of()),
                                1,
                                32,
                                Nodes.reachable(body.roots()).size() * body.likelyTrips() / 32)));
    }

    private static Pass<Body> noting(List<Body> inputs) {
        return (body, _) -> {
            inputs.add(body);
            return body;
        };
    }

    private static Body lengthen(Body body, Target target) {
        return body.map(node -> node.type() == Type.I8 ? node.apply(Op.XOR, 1).apply(Op.ADD, 1) : node);
    }
}
