package dev.weft.lowering.cost;

import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How many vector registers a loop body needs. */
final class Pressure {
    private Pressure() {}

    /** How many values find none. What comes from outside the loop is live throughout it. */
    static int spills(List<Instruction> loop, Target target) {
        Set<Instruction> inside = new HashSet<>(loop);
        Set<Value> outside = new HashSet<>();
        Set<Value> live = new HashSet<>();
        int most = 0;
        int widest = 0;
        for (Instruction instruction : loop.reversed()) {
            for (int i = 0; i < instruction.outputs().size(); i++) {
                live.remove(instruction.output(i));
            }
            for (Value operand : instruction.operands()) {
                if (operand.shape() instanceof Shape.Vector(int bytes)) {
                    widest = Math.max(widest, bytes);
                    boolean local = operand instanceof Value.Output output && inside.contains(output.instruction());
                    (local ? live : outside).add(operand);
                }
            }
            most = Math.max(most, live.size());
        }
        return Math.max(0, most + outside.size() - target.vectorRegisters(widest));
    }
}
