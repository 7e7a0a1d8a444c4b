package dev.weft.targets.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import java.util.EnumSet;
import java.util.Map;
import jdk.vm.ci.aarch64.AArch64;
import jdk.vm.ci.aarch64.AArch64.CPUFeature;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AArch64CpusTest {
    private static final AArch64 PLAIN = new AArch64(EnumSet.of(CPUFeature.FP, CPUFeature.ASIMD));
    private static final AArch64 CRYPTO =
            new AArch64(EnumSet.of(CPUFeature.FP, CPUFeature.ASIMD, CPUFeature.AES, CPUFeature.PMULL));

    @ParameterizedTest
    @CsvSource({
        "0x41, 0xd03, cortex-a53,   true,  false",
        "0x41, 0xd07, cortex-a57,   true,  false",
        "0x41, 0xd0c, neoverse-n1,  false, false",
        "0x43, 0x0af, thunderx2t99, false, true",
        "0xc0, 0xac3, ampere1,      false, true",
        "0x61, 0x023, apple-m1,     false, true",
        "0x61, 0x039, apple-m2,     false, false",
        "0x61, 0x048, apple-m3,     false, false",
        "0x41, 0xd49, neoverse-n2,  false, false",
        "0x6d, 0xd49, cobalt-100,   false, false",
        "0x41, 0xd8e, neoverse-n3,  false, false",
        "0x41, 0xd84, neoverse-v3,  false, false",
        "0x41, 0xd83, neoverse-v3ae, false, false",
        "0xc0, 0xac5, ampere1b,     false, true",
        "0xc0, 0xac7, ampere1c,     false, true",
        "0x51, 0xd07, generic,      false, false"
    })
    void cpuinfoNamesTheCore(String implementer, String part, String name, boolean balances, boolean fuses) {
        Cpu cpu = AArch64Cpus.host(CRYPTO, Map.of("CPU implementer", implementer, "CPU part", part));
        assertThat(cpu.name()).isEqualTo(name);
        assertThat(cpu.has(Feature.BALANCE_FP_OPS)).isEqualTo(balances);
        assertThat(cpu.has(Feature.AGGRESSIVE_FMA)).isEqualTo(fuses);
        assertThat(cpu.features()).contains(Feature.AES);
    }

    @Test
    void aCoreWithoutTheCryptographyExtensionHasNoAes() {
        Cpu raspberryPi4 = AArch64Cpus.host(PLAIN, Map.of("CPU implementer", "0x41", "CPU part", "0xd08"));
        assertThat(raspberryPi4.name()).isEqualTo("cortex-a72");
        assertThat(raspberryPi4.features()).doesNotContain(Feature.AES);
    }

    @Test
    void anUnknownCoreStillHasWhatItReports() {
        assertThat(AArch64Cpus.host(PLAIN, Map.of("Features", "fp asimd asimddp"))
                        .features())
                .contains(Feature.DOTPROD);
        assertThat(AArch64Cpus.host(PLAIN, Map.of()).features()).doesNotContain(Feature.DOTPROD);
    }
}
