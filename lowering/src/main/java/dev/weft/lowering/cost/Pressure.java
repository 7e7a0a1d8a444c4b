package dev.weft.lowering.cost;

import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How many vector registers a loop body needs. */
final class Pressure {
    private Pressure() {}

    /** What comes from outside the loop is live throughout it. */
    static int of(List<Instruction> loop) {
        Set<Instruction> inside = new HashSet<>(loop);
        Set<Value> outside = new HashSet<>();
        Set<Value> live = new HashSet<>();
        int most = 0;
        for (Instruction instruction : loop.reversed()) {
            for (int i = 0; i < instruction.outputs().size(); i++) {
                live.remove(instruction.output(i));
            }
            for (Value operand : instruction.operands()) {
                if (operand.shape() instanceof Shape.Vector) {
                    boolean local = operand instanceof Value.Output output && inside.contains(output.instruction());
                    (local ? live : outside).add(operand);
                }
            }
            most = Math.max(most, live.size());
        }
        return most + outside.size();
    }
}
