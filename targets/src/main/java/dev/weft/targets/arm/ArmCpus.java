package dev.weft.targets.arm;

import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import java.util.List;
import java.util.Set;

/** The 32-bit cores. All have integer division, fused multiply-add and double precision. */
public final class ArmCpus {
    private static final Set<Feature> NEON = Set.of(Feature.NEON, Feature.VFP4);
    private static final Set<Feature> MVE = Set.of(Feature.MVE, Feature.MVE_FP);

    /** The Cortex-A53 is here in its 32-bit state. Elsewhere its name means AArch64. */
    public static final List<Cpu> ALL = List.of(
            new Cpu(Cpu.Family.ARM, "cortex-a7", NEON),
            new Cpu(Cpu.Family.ARM, "cortex-a15", NEON),
            new Cpu(Cpu.Family.ARM, "cortex-a53", NEON),
            new Cpu(Cpu.Family.ARM, "cortex-m55", MVE),
            new Cpu(Cpu.Family.ARM, "cortex-m85", MVE));

    private ArmCpus() {}
}
