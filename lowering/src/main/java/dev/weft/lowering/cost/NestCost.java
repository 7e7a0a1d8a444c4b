package dev.weft.lowering.cost;

import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The cycles of a step that holds inner loops, scalar checks or indexed streams. */
record NestCost(Body body, Target target) {
    /** An increment, and a comparison with its branch. */
    private static final double ROUND_OPERATIONS = 2;

    /** To set up the counter and the pointers, and to start the sums again. */
    private static final double LOOP_CYCLES = 3;

    /** A core decodes this many instructions in the time of one of its scalar operations. */
    private static final double WIDTH = 1.5;

    double cycles(List<Statement> statements) {
        return cycles(statements, 0);
    }

    private double cycles(List<Statement> statements, double overhead) {
        List<Instruction> own = statements.stream()
                .filter(Instruction.class::isInstance)
                .map(Instruction.class::cast)
                .toList();
        double issue = (own.size() + overhead + scalarOperations(statements, own))
                / (WIDTH * target.scalarRates().operations());
        int spills = Pressure.spills(own, target);
        double cycles = Math.max(target.cycles(own), issue) + target.spillCycles() * spills;
        for (Statement statement : statements) {
            if (statement instanceof Statement.Rounds inner) {
                double round = Math.max(cycles(inner.body(), ROUND_OPERATIONS), latency(InnerLoop.of(inner.round())));
                cycles += LOOP_CYCLES + InnerLoop.likelyRounds(inner.round()) * round;
            }
        }
        return cycles;
    }

    private double latency(InnerLoop loop) {
        return Nodes.reachable(body.roots()).stream()
                .filter(node -> node.is(Op.FINAL) && InnerLoop.of(node).equals(loop))
                .mapToDouble(last -> Timings.chain(InnerLoop.partialOf(last), last.arg(1), Timings::vectorLatency))
                .reduce(1, Math::max);
    }

    /** The checks' arithmetic, which the addresses mostly share, and an addition or two for each address. */
    private double scalarOperations(List<Statement> statements, List<Instruction> own) {
        Set<List<Object>> computed = new HashSet<>();
        for (Statement statement : statements) {
            if (statement instanceof Statement.Require(Node condition, int iteration)) {
                Nodes.reachable(List.of(condition), node -> !node.isInvariant() && node.loops() == condition.loops())
                        .stream()
                        .filter(node -> !node.args().isEmpty() && !node.is(Op.NOT))
                        .forEach(node -> computed.add(List.of(node, iteration)));
            }
        }
        long addresses = own.stream()
                .flatMap(instruction -> Optional.ofNullable(instruction.address()).stream())
                .filter(address -> body.streams().get(address.stream()).isIndexed())
                .map(address -> List.of(address.stream(), address.iteration()))
                .distinct()
                .count();
        return computed.size() + 1.5 * addresses;
    }
}
