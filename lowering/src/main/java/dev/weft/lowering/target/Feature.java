package dev.weft.lowering.target;

import java.util.Arrays;
import java.util.Optional;

/** What a CPU has or prefers, under LLVM's name for it. Passes ask for these, never for a core. */
public enum Feature {
    AVX2("avx2"),
    FMA("fma"),
    BMI2("bmi2"),
    AVX512F("avx512f"),
    AVX512BW("avx512bw"),
    AVX512DQ("avx512dq"),
    AVX512VL("avx512vl"),
    AVX512CD("avx512cd"),
    AVX512VBMI("avx512vbmi"),
    AVX512VBMI2("avx512vbmi2"),
    AVX512VPOPCNTDQ("avx512vpopcntdq"),
    GFNI("gfni"),
    VAES("vaes"),
    PCLMUL("pclmul"),
    VPCLMULQDQ("vpclmulqdq"),
    /** On AArch64 this includes {@code pmull}. */
    AES("aes"),
    /** SHA-1 and SHA-256. */
    SHA("sha"),
    /** The same on AArch64. */
    SHA2("sha2"),
    NEON("neon"),
    DOTPROD("dotprod"),
    VFP4("vfp4"),
    MVE("mve"),
    MVE_FP("mve.fp"),
    /** AVX2's masked store is microcoded. LLVM has no name for this. */
    SLOW_VPMASKMOV("slow-vpmaskmov"),
    /** Fuse a product into its sums even if it has several uses. */
    AGGRESSIVE_FMA("aggressive-fma"),
    BALANCE_FP_OPS("balance-fp-ops"),
    FUSE_AES("fuse-aes");

    private final String llvmName;

    Feature(String llvmName) {
        this.llvmName = llvmName;
    }

    public static Optional<Feature> named(String name) {
        return Arrays.stream(values()).filter(f -> f.llvmName.equals(name)).findFirst();
    }

    public String llvmName() {
        return llvmName;
    }
}
