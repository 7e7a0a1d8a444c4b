package dev.weft.targets.arm.isa;

import static dev.weft.targets.arm.isa.Format.NOWHERE;
import static dev.weft.targets.arm.isa.Format.row;
import static dev.weft.targets.arm.isa.Immediate.LANE_SHIFT_LEFT;
import static dev.weft.targets.arm.isa.Immediate.LANE_SHIFT_RIGHT;
import static dev.weft.targets.arm.isa.Immediate.SPLAT;

/** The vector instructions that NEON and MVE share, bit for bit. Only NEON has them on 64-bit lanes. */
@SuppressWarnings("ImmutableEnumChecker") // A format's lists are unmodifiable.
public enum Simd implements Encoding {
    VMOV(row("vmov <=Qd>, <Qmn>", 0xef200150)),
    VMOV_IMM(row("vmov.i# <=Qd>, $", 0xef800050).sized(NOWHERE, 1, 2, 4, 8).with(SPLAT)),
    VMVN_IMM(row("vmvn.i# <=Qd>, $", 0xef800070).sized(NOWHERE, 2, 4).with(SPLAT)),
    VDUP_8(row("vdup.8 <=Qn>, <Rt>", 0xeee00b10).sized(NOWHERE, 1)),
    VDUP_16(row("vdup.16 <=Qn>, <Rt>", 0xeea00b30).sized(NOWHERE, 2)),
    VDUP_32(row("vdup.32 <=Qn>, <Rt>", 0xeea00b10)),
    VAND(row("vand <=Qd>, <Qn>, <Qm>", 0xef000150).sized(NOWHERE, 1)),
    VBIC(row("vbic <=Qd>, <Qn>, <Qm>", 0xef100150).sized(NOWHERE, 1)),
    VORR(row("vorr <=Qd>, <Qn>, <Qm>", 0xef200150).sized(NOWHERE, 1)),
    VEOR(row("veor <=Qd>, <Qn>, <Qm>", 0xff000150).sized(NOWHERE, 1)),
    VMVN(row("vmvn <=Qd>, <Qm>", 0xffb005c0).sized(NOWHERE, 1)),
    VADD(row("vadd.i# <=Qd>, <Qn>, <Qm>", 0xef000840).sized(20, 1, 2, 4, 8)),
    VSUB(row("vsub.i# <=Qd>, <Qn>, <Qm>", 0xff000840).sized(20, 1, 2, 4, 8)),
    VMUL(row("vmul.i# <=Qd>, <Qn>, <Qm>", 0xef000950).sized(20, 1, 2, 4)),
    VMIN_S(row("vmin.s# <=Qd>, <Qn>, <Qm>", 0xef000650).sized(20, 1, 2, 4)),
    VMIN_U(row("vmin.u# <=Qd>, <Qn>, <Qm>", 0xff000650).sized(20, 1, 2, 4)),
    VMAX_S(row("vmax.s# <=Qd>, <Qn>, <Qm>", 0xef000640).sized(20, 1, 2, 4)),
    VMAX_U(row("vmax.u# <=Qd>, <Qn>, <Qm>", 0xff000640).sized(20, 1, 2, 4)),
    VABD_U(row("vabd.u# <=Qd>, <Qn>, <Qm>", 0xff000740).sized(20, 1, 2, 4)),
    VHADD_S(row("vhadd.s# <=Qd>, <Qn>, <Qm>", 0xef000040).sized(20, 1, 2, 4)),
    VHADD_U(row("vhadd.u# <=Qd>, <Qn>, <Qm>", 0xff000040).sized(20, 1, 2, 4)),
    VHSUB_S(row("vhsub.s# <=Qd>, <Qn>, <Qm>", 0xef000240).sized(20, 1, 2, 4)),
    VHSUB_U(row("vhsub.u# <=Qd>, <Qn>, <Qm>", 0xff000240).sized(20, 1, 2, 4)),
    VRHADD_S(row("vrhadd.s# <=Qd>, <Qn>, <Qm>", 0xef000140).sized(20, 1, 2, 4)),
    VRHADD_U(row("vrhadd.u# <=Qd>, <Qn>, <Qm>", 0xff000140).sized(20, 1, 2, 4)),
    VQADD_S(row("vqadd.s# <=Qd>, <Qn>, <Qm>", 0xef000050).sized(20, 1, 2, 4)),
    VQADD_U(row("vqadd.u# <=Qd>, <Qn>, <Qm>", 0xff000050).sized(20, 1, 2, 4)),
    VQSUB_S(row("vqsub.s# <=Qd>, <Qn>, <Qm>", 0xef000250).sized(20, 1, 2, 4)),
    VQSUB_U(row("vqsub.u# <=Qd>, <Qn>, <Qm>", 0xff000250).sized(20, 1, 2, 4)),
    VNEG(row("vneg.s# <=Qd>, <Qm>", 0xffb103c0).sized(18, 1, 2, 4)),
    VABS(row("vabs.s# <=Qd>, <Qm>", 0xffb10340).sized(18, 1, 2, 4)),
    VCLZ(row("vclz.i# <=Qd>, <Qm>", 0xffb004c0).sized(18, 1, 2, 4)),
    /** This and the next shift right by a negative count. */
    VSHL_S(row("vshl.s# <=Qd>, <Qm>, <Qn>", 0xef000440).sized(20, 1, 2, 4, 8)),
    VSHL_U(row("vshl.u# <=Qd>, <Qm>, <Qn>", 0xff000440).sized(20, 1, 2, 4, 8)),
    VSHL(row("vshl.i# <=Qd>, <Qm>, $", 0xef800550).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_LEFT)),
    VSHR_S(row("vshr.s# <=Qd>, <Qm>, $", 0xef800050).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_RIGHT)),
    VSHR_U(row("vshr.u# <=Qd>, <Qm>, $", 0xff800050).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_RIGHT)),
    VSLI(row("vsli.# <+Qd>, <Qm>, $", 0xff800550).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_LEFT)),
    VSRI(row("vsri.# <+Qd>, <Qm>, $", 0xff800450).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_RIGHT)),
    VREV16(row("vrev16.# <=Qd>, <Qm>", 0xffb00140).sized(18, 1)),
    VREV32(row("vrev32.# <=Qd>, <Qm>", 0xffb000c0).sized(18, 1, 2)),
    VREV64(row("vrev64.# <&Qd>, <Qm>", 0xffb00040).sized(18, 1, 2, 4)),
    VADD_F(row("vadd.f32 <=Qd>, <Qn>, <Qm>", 0xef000d40)),
    VSUB_F(row("vsub.f32 <=Qd>, <Qn>, <Qm>", 0xef200d40)),
    VMUL_F(row("vmul.f32 <=Qd>, <Qn>, <Qm>", 0xff000d50)),
    VFMA(row("vfma.f32 <+Qd>, <Qn>, <Qm>", 0xef000c50)),
    VFMS(row("vfms.f32 <+Qd>, <Qn>, <Qm>", 0xef200c50)),
    VNEG_F(row("vneg.f32 <=Qd>, <Qm>", 0xffb907c0)),
    VABS_F(row("vabs.f32 <=Qd>, <Qm>", 0xffb90740)),
    FROM_INT(row("vcvt.f32.s32 <=Qd>, <Qm>", 0xffbb0640)),
    TO_INT(row("vcvt.s32.f32 <=Qd>, <Qm>", 0xffbb0740));

    private final Format format;

    Simd(Format format) {
        this.format = format;
    }

    @Override
    public Format format() {
        return format;
    }
}
