package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Fold;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns each CRC that nothing looks at during the loop into a fold of its bytes. The rest of the body stays as it is.
 *
 * <pre>
 * crc = crc(crc, 0xedb88320, s0[0]); s1[0] = s0[0]    =>    fold of s0[0]; s1[0] = s0[0]
 * </pre>
 */
public final class CrcFolds {
    private CrcFolds() {}

    public static Body run(Body body, Target target) {
        if (body.laneGuards().stream().anyMatch(guard -> !Nodes.dependsOn(guard, node -> node.is(Op.MEMBER)))) {
            return body; // A loop that stops on its counter's bits only reaches an alignment, and is over too soon.
        }
        Body current = body;
        for (int number = 0; number < body.results().size() && target.widestFor(Op.CRC) > 0; number++) {
            if (current.results().get(number) instanceof Recurrence state
                    && Nodes.dependsOn(state.next(), node -> node.is(Op.CRC))) {
                current = fold(current, number, state, target).orElse(current);
            }
        }
        return current;
    }

    private static Optional<Body> fold(Body body, int number, Recurrence state, Target target) {
        return prove(state, new BitForms())
                .or(() -> prove(state, Data.takenAsItIs(state.value(), state.next(), new BitForms())))
                // After a lane guard has failed, the original loop may end before it has shifted any debris out.
                .filter(step -> step.lag() == 0 || body.laneGuards().isEmpty())
                .map(step -> new Fold(
                        state,
                        step.data().stream().map(InputByte::node).toList(),
                        new CrcFolder(step, state.initial(), checkedVectors(body, target))))
                .map(fold -> withFold(body, number, fold))
                .filter(folded -> !Nodes.reachable(folded.roots()).contains(state.value()));
    }

    private static Optional<CrcStep> prove(Recurrence state, BitForms forms) {
        return EntryProof.prove(state.value(), state.next(), forms)
                .or(() -> MatrixProof.prove(state.value(), forms.of(state.next())));
    }

    /** The fold keeps only the register, and a kernel that does nothing must leave the other bits too. */
    private static Body withFold(Body body, int number, Fold fold) {
        List<Result> results = new ArrayList<>(body.results());
        results.set(number, fold);
        Graph graph = body.graph();
        Node result = graph.leaf(Op.RESULT, fold.type() == Type.I64 ? Type.I64 : Type.I32, number);
        Node resumed = graph.leaf(Op.DONE, Type.I32, 0)
                .apply(Op.EQ, 0)
                .select(fold.initial().to(Op.ZEXT, result.type()), result);
        return body.withResults(
                List.copyOf(results),
                body.resume().stream()
                        .map(Nodes.replacer(Map.of(result, resumed)))
                        .toList());
    }

    private static int checkedVectors(Body body, Target target) {
        int bytes = body.tableChecks().stream()
                .flatMap(check -> check.actual().stream())
                .mapToInt(entry -> entry.type().bytes())
                .sum();
        return bytes / target.vectorSizes().getFirst();
    }
}
