package dev.weft.targets.x86;

import static dev.weft.lowering.target.Feature.AES;
import static dev.weft.lowering.target.Feature.AVX2;
import static dev.weft.lowering.target.Feature.AVX512BW;
import static dev.weft.lowering.target.Feature.AVX512CD;
import static dev.weft.lowering.target.Feature.AVX512DQ;
import static dev.weft.lowering.target.Feature.AVX512F;
import static dev.weft.lowering.target.Feature.AVX512VBMI;
import static dev.weft.lowering.target.Feature.AVX512VBMI2;
import static dev.weft.lowering.target.Feature.AVX512VL;
import static dev.weft.lowering.target.Feature.AVX512VPOPCNTDQ;
import static dev.weft.lowering.target.Feature.BMI2;
import static dev.weft.lowering.target.Feature.FMA;
import static dev.weft.lowering.target.Feature.GFNI;
import static dev.weft.lowering.target.Feature.PCLMUL;
import static dev.weft.lowering.target.Feature.SHA;
import static dev.weft.lowering.target.Feature.SLOW_VPMASKMOV;
import static dev.weft.lowering.target.Feature.VAES;
import static dev.weft.lowering.target.Feature.VPCLMULQDQ;

import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.vm.ci.amd64.AMD64;
import jdk.vm.ci.amd64.AMD64.CPUFeature;

/** The x86 cores that have names, and the one that this JVM runs on. */
public final class X86Cpus {
    private static final Set<Feature> V3 = Set.of(AVX2, FMA, BMI2);
    private static final Set<Feature> V4 = plus(V3, AVX512F, AVX512BW, AVX512DQ, AVX512VL, AVX512CD);
    private static final Set<Feature> HASWELL = plus(V3, AES, PCLMUL);
    private static final Set<Feature> VAES_256 = plus(HASWELL, VAES, VPCLMULQDQ, SHA);
    private static final Set<Feature> SKYLAKE_SERVER = plus(V4, AES, PCLMUL);
    private static final Set<Feature> ICE_LAKE =
            plus(SKYLAKE_SERVER, AVX512VBMI, AVX512VBMI2, AVX512VPOPCNTDQ, GFNI, VAES, VPCLMULQDQ, SHA);

    public static final List<Cpu> ALL = List.of(
            cpu("x86-64-v3", V3),
            cpu("x86-64-v4", V4),
            cpu("haswell", HASWELL),
            cpu("skylake", HASWELL),
            cpu("alderlake", plus(VAES_256, GFNI)),
            cpu("skylake-avx512", SKYLAKE_SERVER),
            cpu("cascadelake", SKYLAKE_SERVER),
            cpu("icelake-server", ICE_LAKE),
            cpu("tigerlake", ICE_LAKE),
            cpu("sapphirerapids", ICE_LAKE),
            cpu("emeraldrapids", ICE_LAKE),
            cpu("graniterapids", ICE_LAKE),
            cpu("znver2", plus(HASWELL, SHA, SLOW_VPMASKMOV)),
            cpu("znver3", plus(VAES_256, SLOW_VPMASKMOV)),
            cpu("znver4", plus(ICE_LAKE, SLOW_VPMASKMOV)),
            cpu("znver5", plus(ICE_LAKE, SLOW_VPMASKMOV)));

    private static final Map<CPUFeature, Feature> FROM_JVMCI = Map.ofEntries(
            Map.entry(CPUFeature.AVX2, AVX2),
            Map.entry(CPUFeature.FMA, FMA),
            Map.entry(CPUFeature.BMI2, BMI2),
            Map.entry(CPUFeature.AVX512F, AVX512F),
            Map.entry(CPUFeature.AVX512BW, AVX512BW),
            Map.entry(CPUFeature.AVX512DQ, AVX512DQ),
            Map.entry(CPUFeature.AVX512VL, AVX512VL),
            Map.entry(CPUFeature.AVX512CD, AVX512CD),
            Map.entry(CPUFeature.AVX512_VBMI, AVX512VBMI),
            Map.entry(CPUFeature.AVX512_VBMI2, AVX512VBMI2),
            Map.entry(CPUFeature.AVX512_VPOPCNTDQ, AVX512VPOPCNTDQ),
            Map.entry(CPUFeature.GFNI, GFNI),
            Map.entry(CPUFeature.AES, AES),
            Map.entry(CPUFeature.SHA, SHA),
            Map.entry(CPUFeature.AVX512_VAES, VAES),
            Map.entry(CPUFeature.CLMUL, PCLMUL),
            Map.entry(CPUFeature.AVX512_VPCLMULQDQ, VPCLMULQDQ));

    /** HotSpot hides these unless it uses AVX-512, though their 256-bit forms need only AVX. */
    private static final Set<Feature> HIDDEN_WITHOUT_AVX512 = Set.of(GFNI, VAES, VPCLMULQDQ);

    private static final Set<String> ZEN_VENDORS = Set.of("AuthenticAMD", "HygonGenuine");

    private X86Cpus() {}

    /** The features that HotSpot allows, so {@code -XX:UseAVX} is respected. */
    public static Cpu host(AMD64 architecture, Map<String, String> cpuInfo) {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        architecture.getFeatures().stream()
                .filter(FROM_JVMCI::containsKey)
                .map(FROM_JVMCI::get)
                .forEach(features::add);
        List<String> flags = List.of(cpuInfo.getOrDefault("flags", "").split(" "));
        HIDDEN_WITHOUT_AVX512.stream().filter(f -> flags.contains(f.llvmName())).forEach(features::add);
        if (ZEN_VENDORS.contains(cpuInfo.getOrDefault("vendor_id", ""))) {
            features.add(SLOW_VPMASKMOV);
        }
        return cpu("native", features);
    }

    private static Cpu cpu(String name, Set<Feature> features) {
        return new Cpu(Cpu.Family.X86, name, features);
    }

    private static Set<Feature> plus(Set<Feature> base, Feature... more) {
        Set<Feature> features = EnumSet.copyOf(base);
        features.addAll(List.of(more));
        return features;
    }
}
