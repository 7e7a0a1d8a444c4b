package dev.weft.lowering.vector;

import dev.weft.lowering.carried.Result;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.cost.Timings;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Values that feed on themselves in a way that no other strategy knows. A step is then one iteration, and chains that
 * are alike have a lane each.
 */
final class Chains implements Carry {
    record Of(List<Recurrence> chains) implements Strategy {
        @Override
        public Carry start(Start start) {
            return new Chains(start, chains);
        }

        @Override
        public double latency(Recipe recipe) {
            return chains.stream()
                    .mapToDouble(chain -> Nodes.reachable(List.of(chain.next())).stream()
                            .filter(node -> !node.args().isEmpty() && Nodes.dependsOn(node, n -> n.is(Op.CARRIED)))
                            .mapToDouble(Timings::vectorLatency)
                            .sum())
                    .max()
                    .orElse(0);
        }
    }

    private final Context context;
    private final List<Recurrence> chains;
    private final Value.Variable lanes;

    private Chains(Strategy.Start start, List<Recurrence> chains) {
        this.context = start.context();
        this.chains = chains;
        this.lanes = context.kernel().variable(sideBySide(start.step(), Recurrence::initial));
    }

    Source.Register start(Node carried) {
        int lane = chains.stream().map(Recurrence::value).toList().indexOf(carried);
        return new Source.Register(lanes, lane * carried.type().bytes());
    }

    @Override
    public Runnable step(Step step) {
        Value next = sideBySide(step, Recurrence::next);
        return () -> context.kernel().assign(lanes, next);
    }

    @Override
    public Map<Result, Value> finish(Step step) {
        Map<Result, Value> values = new HashMap<>();
        for (Recurrence chain : chains) {
            values.put(chain, context.emitter().firstLane(chain.type(), step.inFirstLane(chain.value(), 0)));
        }
        return values;
    }

    private Value sideBySide(Step step, Function<Recurrence, Node> part) {
        return step.vector(
                chains.stream().map(each -> new Lane(part.apply(each), 0)).toList(),
                chains.getFirst().type());
    }
}
