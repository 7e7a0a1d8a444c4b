package dev.weft.targets.x86.isa;

import dev.weft.lowering.machine.Instruction;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A port model between Zen and Ice Lake. It need only rank the ways of doing one loop. */
public final class Throughput {
    private static final double SLOW_CYCLES = 5;

    /** As measured on Zen 3 under a mixed mask. */
    private static final double CYCLES_PER_LANE = 1.4;

    private static final double CYCLES_PER_PACKED_LANE = 1.7;

    /** The next step's loads may wait for the stores of single lanes, when their addresses agree in the low bits. */
    private static final double STALL_CYCLES = 6;

    /** Of two loops with the same bottleneck, the shorter is better. */
    private static final double CYCLES_PER_INSTRUCTION = 0.04;

    private Throughput() {}

    public static double cycles(List<Instruction> instructions) {
        Map<Unit, Double> work = new EnumMap<>(Unit.class);
        double loads = 0;
        double stores = 0;
        double stall = 0;
        for (Instruction instruction : instructions) {
            if (instruction.opcode() instanceof LaneStore store) {
                stores += (store.packs() ? CYCLES_PER_PACKED_LANE : CYCLES_PER_LANE) * store.lanes();
                stall = STALL_CYCLES;
                continue;
            }
            X86Opcode opcode = (X86Opcode) instruction.opcode();
            // In units of 256 bits, of which the cores do about twice as many as of 512.
            double width = opcode.size() == 64 ? 1.8 : 1;
            boolean inMemory = instruction.address() != null;
            loads += inMemory && !instruction.isStore() ? width : 0;
            stores += instruction.isStore() ? width : 0;
            work.merge(inMemory && loadUnitDoes(opcode.insn()) ? Unit.MOVE : opcode.insn().unit, width, Double::sum);
        }
        double shuffles = work.getOrDefault(Unit.SHUFFLE, 0.0) + 1.5 * work.getOrDefault(Unit.PERMUTE, 0.0);
        double multiplies = work.getOrDefault(Unit.MULTIPLY, 0.0);
        double all = shuffles + multiplies + work.getOrDefault(Unit.ALU, 0.0);
        double ports = Math.max(Math.max(shuffles, multiplies) / 2, all / 3.2);
        double memory = Math.max(loads / 2, stores) + stall;
        return Math.max(Math.max(ports, memory), SLOW_CYCLES * work.getOrDefault(Unit.SLOW, 0.0))
                + CYCLES_PER_INSTRUCTION * instructions.size();
    }

    private static boolean loadUnitDoes(Insn insn) {
        return insn == Insn.VINSERTI128 || insn == Insn.VPBROADCASTD || insn == Insn.VPBROADCASTQ;
    }
}
