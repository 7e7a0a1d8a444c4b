package dev.weft.targets.arm;

import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.isa.Vfp;
import java.util.List;

/**
 * Cycles on the Cortex-M55. It issues one instruction a cycle, in order. A vector instruction keeps its pipe for two
 * cycles, and its second overlaps the next instruction's first if that goes to another pipe.
 */
final class CortexM55 {
    /** A share of a block's head, which does not overlap with its neighbours. */
    private static final double PREDICATION = 0.5;

    private static final int VECTOR_BYTES = 16;

    private enum Pipe {
        SCALAR,
        MEMORY,
        INTEGER,
        /** Also floating point, comparisons and sums across lanes. */
        MULTIPLY
    }

    private CortexM55() {}

    /** For one round of a loop, in which the first instruction follows the last. */
    static double cycles(List<Insn> loop) {
        double cycles = 0;
        for (int i = 0; i < loop.size(); i++) {
            Insn insn = loop.get(i);
            boolean holdsUpNext = pipe(insn) != Pipe.SCALAR && pipe(insn) == pipe(loop.get((i + 1) % loop.size()));
            cycles += ownCycles(insn) + (holdsUpNext ? 1 : 0) + (insn.isPredicated() ? PREDICATION : 0);
        }
        return cycles;
    }

    /** A gather or a scatter is taken at a lane a cycle. Division and double precision are not pipelined. */
    private static int ownCycles(Insn insn) {
        return switch (insn.encoding()) {
            case Mve.GATHER_B, Mve.GATHER_B_S, Mve.GATHER_H, Mve.GATHER_H_S, Mve.GATHER_W -> VECTOR_BYTES / insn.size();
            case Mve.SCATTER_B, Mve.SCATTER_H, Mve.SCATTER_W -> VECTOR_BYTES / insn.size();
            case Vfp.VDIV, Vfp.VSQRT -> insn.size() == Double.BYTES ? 30 : 16;
            case Vfp.VMUL, Vfp.VFMA -> insn.size() == Double.BYTES ? 21 : 1;
            case Vfp.VADD, Vfp.VSUB -> insn.size() == Double.BYTES ? 15 : 1;
            default -> 1;
        };
    }

    private static Pipe pipe(Insn insn) {
        return switch (insn.encoding()) {
            case Mve _ when insn.accessesMemory() -> Pipe.MEMORY;
            case Mve.VMUL_R, Mve.VMLA_R, Mve.VMULH_S, Mve.VMULH_U, Mve.VMULLB_S, Mve.VMULLB_U -> Pipe.MULTIPLY;
            case Mve.VADD_F_R, Mve.VSUB_F_R, Mve.VMUL_F_R, Mve.VFMA_R, Mve.VADDV_S, Mve.VADDV_U -> Pipe.MULTIPLY;
            case Simd.VMUL, Simd.VADD_F, Simd.VSUB_F, Simd.VMUL_F, Simd.VFMA, Simd.VFMS -> Pipe.MULTIPLY;
            case Simd.FROM_INT, Simd.TO_INT -> Pipe.MULTIPLY;
            case Mve.VCTP, Mve.VPNOT, Mve.SET_PREDICATE -> Pipe.SCALAR;
            case Mve other -> other.isComparison() ? Pipe.MULTIPLY : Pipe.INTEGER;
            case Simd _ -> Pipe.INTEGER;
            default -> Pipe.SCALAR;
        };
    }
}
