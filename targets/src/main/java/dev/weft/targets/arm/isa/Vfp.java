package dev.weft.targets.arm.isa;

import static dev.weft.targets.arm.isa.Format.row;
import static dev.weft.targets.arm.isa.Immediate.SAVED_DOUBLES;

import dev.weft.lowering.ir.Type;

/** Scalar floating point. Unlike the vector units, it keeps subnormal numbers. */
@SuppressWarnings("ImmutableEnumChecker") // A format's lists are unmodifiable.
public enum Vfp implements Encoding {
    VADD(row("vadd.f# <=Fd>, <Fn>, <Fm>", 0xee300a00).sized(8, 4, 8)),
    VSUB(row("vsub.f# <=Fd>, <Fn>, <Fm>", 0xee300a40).sized(8, 4, 8)),
    VMUL(row("vmul.f# <=Fd>, <Fn>, <Fm>", 0xee200a00).sized(8, 4, 8)),
    VDIV(row("vdiv.f# <=Fd>, <Fn>, <Fm>", 0xee800a00).sized(8, 4, 8)),
    VFMA(row("vfma.f# <+Fd>, <Fn>, <Fm>", 0xeea00a00).sized(8, 4, 8)),
    VSQRT(row("vsqrt.f# <=Fd>, <Fm>", 0xeeb10ac0).sized(8, 4, 8)),
    VMOV(row("vmov.f# <=Fd>, <Fm>", 0xeeb00a40).sized(8, 4, 8)),
    VCMP(row("vcmp.f# <Fd>, <Fm>", 0xeeb40a40).sized(8, 4, 8)),
    READ_FLAGS(row("vmrs APSR_nzcv, fpscr", 0xeef1fa10)),
    FROM_INT(row("vcvt.f#.s32 <=Fd>, <Sm>", 0xeeb80ac0).sized(8, 4, 8)),
    TO_INT(row("vcvt.s32.f# <=Sd>, <Fm>", 0xeebd0ac0).sized(8, 4, 8)),
    TO_DOUBLE(row("vcvt.f64.f32 <=Dd>, <Sm>", 0xeeb70ac0)),
    TO_SINGLE(row("vcvt.f32.f64 <=Sd>, <Dm>", 0xeeb70bc0)),
    GET_SINGLE(row("vmov <=Rt>, <Sn>", 0xee100a10)),
    SET_SINGLE(row("vmov <=Sn>, <Rt>", 0xee000a10)),
    GET_DOUBLE(row("vmov <=Rt>, <=Rn>, <Dm>", 0xec500b10)),
    SET_DOUBLE(row("vmov <=Dm>, <Rt>, <Rn>", 0xec400b10)),
    VPUSH(row("vpush {$}", 0xed2d8b00).with(SAVED_DOUBLES)),
    VPOP(row("vpop {$}", 0xecbd8b00).with(SAVED_DOUBLES));

    private final Format format;

    Vfp(Format format) {
        this.format = format;
    }

    @Override
    public Format format() {
        return format;
    }

    /** A Java cast among I32, F32 and F64, still without its operands. */
    public static Insn conversion(Type from, Type to) {
        if (from == Type.I32) {
            return FROM_INT.on(to.bytes());
        }
        return to == Type.I32 ? TO_INT.on(from.bytes()) : to == Type.F64 ? TO_DOUBLE.of() : TO_SINGLE.of();
    }
}
