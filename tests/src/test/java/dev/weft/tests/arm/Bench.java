package dev.weft.tests.arm;

import dev.weft.tests.harness.Arguments;
import dev.weft.tests.harness.Observation;
import dev.weft.tests.harness.Trial;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A board for each unit, on which compiled methods are held to what the JVM does. */
final class Bench implements AutoCloseable {
    /**
     * @param fault the first trial in which the function went wrong
     * @param served how many trials it ran to the end
     * @param turnedDown the valid trials for which it returned an error though Java does not throw
     */
    record Report(Optional<String> fault, int served, List<Trial> turnedDown) {}

    private final Path scratch;
    private final Map<Unit, Board> boards = new EnumMap<>(Unit.class);

    Bench(Path scratch) {
        this.scratch = scratch;
    }

    Board load(Compiled function) {
        boards.values().removeIf(board -> !board.isAlive());
        Board board = boards.computeIfAbsent(function.request().unit(), unit -> new Board(unit, unit.core, scratch));
        board.write(Board.CODE, function.code());
        return board;
    }

    Report check(Compiled function, List<Trial> trials) {
        Board board = load(function);
        Method method = function.request().method();
        int served = 0;
        List<Trial> turnedDown = new ArrayList<>();
        for (Trial trial : trials) {
            Observation java = Observation.ofCall(method, Arguments.of(method, trial));
            @Nullable Object[] arguments = Arguments.of(method, trial);
            Optional<String> fault;
            try {
                NativeCall.Return call = NativeCall.of(board, Board.CODE, method, arguments, trial.seed() % 2 == 0);
                if (call.status() == 0) {
                    served++;
                    fault = new Observation(arguments, call.result(), null).differenceFrom(java);
                } else {
                    if (java.thrown().isEmpty()
                            && List.of(Trial.Kind.PLAIN, Trial.Kind.EDGES).contains(trial.kind())) {
                        turnedDown.add(trial);
                    }
                    fault = new Observation(arguments, null, null)
                            .differenceFrom(new Observation(Arguments.of(method, trial), null, null))
                            .map(difference -> "after status " + call.status() + ", " + difference);
                }
            } catch (Board.Fault e) {
                fault = Optional.of(e.toString());
            }
            if (fault.isPresent()) {
                return new Report(fault.map(what -> trial + ": " + what), served, turnedDown);
            }
        }
        return new Report(Optional.empty(), served, turnedDown);
    }

    @Override
    public void close() {
        boards.values().forEach(Board::close);
    }
}
