package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Stream;
import java.util.ArrayList;
import java.util.List;

/**
 * Machine code that runs some of a loop's iterations, and can neither throw nor reach a safepoint. It starts with
 * REMAINING set to the number on offer and each pointer at its stream's start. DONE is how far REMAINING has dropped.
 *
 * @param epilogue runs last, also after a {@link Statement.Leave}; of the body's values it sees only variables
 * @param results scalars from the epilogue; one narrower than I32 is in the low bits of an I32
 */
public record Kernel(List<Stream> streams, List<Statement> body, List<Statement> epilogue, List<Value> results) {
    /** The instructions for a check or a computed address. */
    public static final int SCALAR_CODE = 6;

    /** The instructions of some statements and of those nested in them, in order. */
    public static List<Instruction> instructions(List<Statement> statements) {
        List<Instruction> found = new ArrayList<>();
        for (Statement statement : statements) {
            switch (statement) {
                case Instruction instruction -> found.add(instruction);
                case Statement.Repeat repeat -> found.addAll(instructions(repeat.body()));
                case Statement.Sweep sweep -> found.addAll(instructions(sweep.body()));
                case Statement.When when -> found.addAll(instructions(when.body()));
                case Statement.Rounds rounds -> found.addAll(instructions(rounds.body()));
                case Statement.Advance _,
                        Statement.Append _,
                        Statement.Assign _,
                        Statement.Leave _,
                        Statement.Require _,
                        Statement.Stop _ -> {}
            }
        }
        return found;
    }

    /** Whether a lane guard stops it at the very iteration, and not at the start of that one's step. */
    public boolean stopsExactly() {
        return body.stream().anyMatch(Statement.Sweep.class::isInstance);
    }

    /** The body of the first loop, which is the one that does the bulk of the work; or else the whole kernel. */
    public List<Statement> mainLoop() {
        List<Statement> loop = firstLoop(body);
        return loop.isEmpty() ? body : loop;
    }

    private static List<Statement> firstLoop(List<Statement> statements) {
        for (Statement statement : statements) {
            List<Statement> loop =
                    switch (statement) {
                        case Statement.Repeat repeat -> repeat.body();
                        case Statement.Sweep sweep -> sweep.body();
                        case Statement.When when -> firstLoop(when.body());
                        default -> List.of();
                    };
            if (!loop.isEmpty()) {
                return loop;
            }
        }
        return List.of();
    }

    /** Roughly its machine instructions, with the scalar code for checks and computed addresses. */
    public int size() {
        return size(body);
    }

    private int size(List<Statement> statements) {
        return statements.stream()
                .mapToInt(statement -> switch (statement) {
                    case Statement.Repeat repeat -> size(repeat.body());
                    case Statement.Sweep sweep -> size(sweep.body());
                    case Statement.When when -> size(when.body());
                    case Statement.Rounds rounds -> size(rounds.body());
                    case Statement.Require _ -> SCALAR_CODE;
                    case Instruction access
                    when access.address() != null
                            && streams.get(access.address().stream()).isIndexed() -> SCALAR_CODE;
                    default -> 1;
                })
                .sum();
    }
}
