package dev.weft.targets.aarch64;

import static dev.weft.lowering.target.Feature.AES;
import static dev.weft.lowering.target.Feature.AGGRESSIVE_FMA;
import static dev.weft.lowering.target.Feature.BALANCE_FP_OPS;
import static dev.weft.lowering.target.Feature.DOTPROD;
import static dev.weft.lowering.target.Feature.FUSE_AES;
import static dev.weft.targets.aarch64.isa.Pipes.CORTEX_A57;
import static dev.weft.targets.aarch64.isa.Pipes.NEOVERSE_N1;
import static dev.weft.targets.aarch64.isa.Pipes.NEOVERSE_V2;

import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import dev.weft.targets.aarch64.isa.Pipes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jdk.vm.ci.aarch64.AArch64;
import jdk.vm.ci.aarch64.AArch64.CPUFeature;

/** The AArch64 cores that have names, and the one that this JVM runs on. */
public final class AArch64Cpus {
    /** @param ids a regular expression for the implementer and part, as Linux's cpuinfo gives them */
    private record Core(Cpu cpu, Pipes pipes, String ids) {}

    private static final Core GENERIC = core("generic", NEOVERSE_N1, "", FUSE_AES);

    private static final List<Core> CORES = List.of(
            GENERIC,
            core("cortex-a53", CORTEX_A57, "0x41 0xd03", AES, FUSE_AES, BALANCE_FP_OPS),
            core("cortex-a55", CORTEX_A57, "0x41 0xd05", AES, FUSE_AES, DOTPROD),
            core("cortex-a57", CORTEX_A57, "0x41 0xd07", AES, FUSE_AES, BALANCE_FP_OPS),
            core("cortex-a72", CORTEX_A57, "0x41 0xd08", AES, FUSE_AES),
            core("cortex-a76", NEOVERSE_N1, "0x41 0xd0b", AES, FUSE_AES, DOTPROD),
            core("neoverse-n1", NEOVERSE_N1, "0x41 0xd0c", AES, FUSE_AES, DOTPROD),
            core("neoverse-n2", NEOVERSE_N1, "0x41 0xd49", AES, FUSE_AES, DOTPROD),
            core("cobalt-100", NEOVERSE_N1, "0x6d 0xd49", AES, FUSE_AES, DOTPROD),
            core("neoverse-n3", NEOVERSE_N1, "0x41 0xd8e", AES, FUSE_AES, DOTPROD),
            core("neoverse-v1", NEOVERSE_V2, "0x41 0xd40", AES, FUSE_AES, DOTPROD),
            core("neoverse-v2", NEOVERSE_V2, "0x41 0xd4f", AES, FUSE_AES, DOTPROD),
            core("neoverse-v3", NEOVERSE_V2, "0x41 0xd84", AES, FUSE_AES, DOTPROD),
            core("neoverse-v3ae", NEOVERSE_V2, "0x41 0xd83", AES, FUSE_AES, DOTPROD),
            core("thunderx2t99", NEOVERSE_N1, "0x42 0x516|0x43 0x0af", AES, AGGRESSIVE_FMA),
            core("thunderx3t110", NEOVERSE_V2, "0x43 0x0b8", AES, AGGRESSIVE_FMA, BALANCE_FP_OPS),
            core("a64fx", NEOVERSE_N1, "0x46 0x001", AES, AGGRESSIVE_FMA),
            core("ampere1", NEOVERSE_N1, "0xc0 0xac[34]", AES, FUSE_AES, DOTPROD, AGGRESSIVE_FMA),
            core("ampere1b", NEOVERSE_N1, "0xc0 0xac5", AES, FUSE_AES, DOTPROD, AGGRESSIVE_FMA),
            core("ampere1c", NEOVERSE_N1, "0xc0 0xac7", AES, FUSE_AES, DOTPROD, AGGRESSIVE_FMA),
            core("apple-m1", NEOVERSE_V2, "0x61 0x02[2-589]", AES, FUSE_AES, DOTPROD, AGGRESSIVE_FMA),
            core("apple-m2", NEOVERSE_V2, "0x61 0x03[2-9]", AES, FUSE_AES, DOTPROD),
            core("apple-m3", NEOVERSE_V2, "0x61 0x04[89]", AES, FUSE_AES, DOTPROD));

    public static final List<Cpu> ALL = CORES.stream().map(Core::cpu).toList();

    private AArch64Cpus() {}

    /**
     * The table says what the core prefers, but only the machine says what it has: the cryptography extension is
     * optional, and a Raspberry Pi 4's Cortex-A72 lacks it.
     */
    public static Cpu host(AArch64 architecture, Map<String, String> cpuInfo) {
        String id = cpuInfo.get("CPU implementer") + " " + cpuInfo.get("CPU part");
        Set<CPUFeature> present = architecture.getFeatures();
        List<String> flags = List.of(cpuInfo.getOrDefault("Features", "").split(" "));
        return find(core -> id.matches(core.ids()))
                .cpu()
                .with(Map.of(
                        AES,
                        present.contains(CPUFeature.AES) && present.contains(CPUFeature.PMULL),
                        Feature.SHA2,
                        present.contains(CPUFeature.SHA1) && present.contains(CPUFeature.SHA2),
                        DOTPROD,
                        flags.contains("asimddp")));
    }

    static Pipes pipes(Cpu cpu) {
        return find(core -> core.cpu().name().equals(cpu.name())).pipes();
    }

    private static Core find(Predicate<Core> test) {
        return CORES.stream().filter(test).findFirst().orElse(GENERIC);
    }

    private static Core core(String name, Pipes pipes, String ids, Feature... features) {
        Set<Feature> all = EnumSet.of(Feature.NEON, Feature.FMA);
        all.addAll(List.of(features));
        if (all.contains(AES)) {
            // One extension has both.
            all.add(Feature.SHA2);
        }
        return new Core(new Cpu(Cpu.Family.AARCH64, name, all), pipes, ids);
    }
}
