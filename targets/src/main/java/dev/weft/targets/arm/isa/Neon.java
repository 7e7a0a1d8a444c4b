package dev.weft.targets.arm.isa;

import static dev.weft.targets.arm.isa.Format.NOWHERE;
import static dev.weft.targets.arm.isa.Format.row;
import static dev.weft.targets.arm.isa.Immediate.BYTE_INDEX;
import static dev.weft.targets.arm.isa.Immediate.LANE_SHIFT_LEFT;
import static dev.weft.targets.arm.isa.Immediate.LANE_SHIFT_RIGHT;
import static dev.weft.targets.arm.isa.Immediate.NEON_BASE;

/** The vector instructions that only NEON has. */
@SuppressWarnings("ImmutableEnumChecker") // A format's lists are unmodifiable.
public enum Neon implements Encoding, Transfer {
    VMLA(row("vmla.i# <+Qd>, <Qn>, <Qm>", 0xef000940).sized(20, 1, 2, 4)),
    VMLS(row("vmls.i# <+Qd>, <Qn>, <Qm>", 0xff000940).sized(20, 1, 2, 4)),
    VSRA_S(row("vsra.s# <+Qd>, <Qm>, $", 0xef800150).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_RIGHT)),
    VSRA_U(row("vsra.u# <+Qd>, <Qm>, $", 0xff800150).sized(NOWHERE, 1, 2, 4, 8).with(LANE_SHIFT_RIGHT)),
    VCNT(row("vcnt.8 <=Qd>, <Qm>", 0xffb00540).sized(NOWHERE, 1)),
    VCEQ(row("vceq.i# <=Qd>, <Qn>, <Qm>", 0xff000850).sized(20, 1, 2, 4)),
    VCGT_S(row("vcgt.s# <=Qd>, <Qn>, <Qm>", 0xef000340).sized(20, 1, 2, 4)),
    VCGT_U(row("vcgt.u# <=Qd>, <Qn>, <Qm>", 0xff000340).sized(20, 1, 2, 4)),
    VCGE_S(row("vcge.s# <=Qd>, <Qn>, <Qm>", 0xef000350).sized(20, 1, 2, 4)),
    VCGE_U(row("vcge.u# <=Qd>, <Qn>, <Qm>", 0xff000350).sized(20, 1, 2, 4)),
    VCEQ_F(row("vceq.f32 <=Qd>, <Qn>, <Qm>", 0xef000e40)),
    VCGT_F(row("vcgt.f32 <=Qd>, <Qn>, <Qm>", 0xff200e40)),
    VCGE_F(row("vcge.f32 <=Qd>, <Qn>, <Qm>", 0xff000e40)),
    VBSL(row("vbsl <+Qd>, <Qn>, <Qm>", 0xff100150).sized(NOWHERE, 1)),

    VPADDL_S(row("vpaddl.s# <=Qd>, <Qm>", 0xffb00240).sized(18, 1, 2, 4)),
    VPADDL_U(row("vpaddl.u# <=Qd>, <Qm>", 0xffb002c0).sized(18, 1, 2, 4)),
    VPADAL_S(row("vpadal.s# <+Qd>, <Qm>", 0xffb00640).sized(18, 1, 2, 4)),
    VPADAL_U(row("vpadal.u# <+Qd>, <Qm>", 0xffb006c0).sized(18, 1, 2, 4)),
    VMOVL_S(row("vmovl.s# <=Qd>, <Dm>", 0xef800a10).sized(NOWHERE, 1, 2, 4).with(LANE_SHIFT_LEFT)),
    VMOVL_U(row("vmovl.u# <=Qd>, <Dm>", 0xff800a10).sized(NOWHERE, 1, 2, 4).with(LANE_SHIFT_LEFT)),
    VADDW_S(row("vaddw.s# <=Qd>, <Qn>, <Dm>", 0xef800100).sized(20, 1, 2, 4)),
    VADDW_U(row("vaddw.u# <=Qd>, <Qn>, <Dm>", 0xff800100).sized(20, 1, 2, 4)),
    VMULL_S(row("vmull.s# <=Qd>, <Dn>, <Dm>", 0xef800c00).sized(20, 1, 2, 4)),
    VMULL_U(row("vmull.u# <=Qd>, <Dn>, <Dm>", 0xff800c00).sized(20, 1, 2, 4)),
    VMLAL_S(row("vmlal.s# <+Qd>, <Dn>, <Dm>", 0xef800800).sized(20, 1, 2, 4)),
    VMLAL_U(row("vmlal.u# <+Qd>, <Dn>, <Dm>", 0xff800800).sized(20, 1, 2, 4)),
    VMOVN(row("vmovn.i% <=Dd>, <Qm>", 0xffb20200).sized(18, 1, 2, 4)),
    VQMOVN(row("vqmovn.s% <=Dd>, <Qm>", 0xffb20280).sized(18, 1, 2, 4)),
    VQMOVUN(row("vqmovun.s% <=Dd>, <Qm>", 0xffb20240).sized(18, 1, 2, 4)),
    VSHRN(row("vshrn.i% <=Dd>, <Qm>, $", 0xef800810).sized(NOWHERE, 1, 2, 4).with(LANE_SHIFT_RIGHT)),

    VZIP(row("vzip.# <+Qd>, <+Qm>", 0xffb201c0).sized(18, 1, 2, 4)),
    VUZP(row("vuzp.# <+Qd>, <+Qm>", 0xffb20140).sized(18, 1, 2, 4)),
    VTRN(row("vtrn.# <+Qd>, <+Qm>", 0xffb200c0).sized(18, 1, 2, 4)),
    VEXT(row("vext.8 <=Qd>, <Qn>, <Qm>, $", 0xefb00040).sized(NOWHERE, 1).with(BYTE_INDEX)),
    /** The number in the name of a look-up counts the Q registers of its table. */
    VTBL_1(row("vtbl.8 <=Dd>, {<Qn>}, <Dm>", 0xffb00900).sized(NOWHERE, 1)),
    VTBL_2(row("vtbl.8 <=Dd>, {<Qn>, <Qnext>}, <Dm>", 0xffb00b00).sized(NOWHERE, 1)),
    VTBX_1(row("vtbx.8 <+Dd>, {<Qn>}, <Dm>", 0xffb00940).sized(NOWHERE, 1)),
    VTBX_2(row("vtbx.8 <+Dd>, {<Qn>, <Qnext>}, <Dm>", 0xffb00b40).sized(NOWHERE, 1)),

    VLD1(row("vld1.8 {<=Qd>}, <@Rn>", 0xf9200a00).sized(NOWHERE, 1).with(NEON_BASE)),
    VLD1_HALF(row("vld1.8 {<=Dd>}, <@Rn>", 0xf9200700).sized(NOWHERE, 1).with(NEON_BASE)),
    /** One lane, repeated throughout a D register. */
    VLD1_DUP(row("vld1.# {<=Dd>[]}, <@Rn>", 0xf9a00c00).sized(6, 1, 2, 4).with(NEON_BASE)),
    VLD2(row("vld2.# {<=Qd>, <=Qnext>}, <@Rn>", 0xf9200300).sized(6, 1, 2, 4).with(NEON_BASE)),
    /** Three or four members take two instructions, for the low halves and then the high ones. */
    VLD3(row("vld3.# {<=Dd>, <=Dnext>, <=Dnext>}, <@Rn>", 0xf9200500)
            .sized(6, 1, 2, 4)
            .with(NEON_BASE)),
    VLD4(row("vld4.# {<=Dd>, <=Dnext>, <=Dnext>, <=Dnext>}, <@Rn>", 0xf9200100)
            .sized(6, 1, 2, 4)
            .with(NEON_BASE)),
    VST1(row("vst1.8 {<Qd>}, <@Rn>", 0xf9000a00).sized(NOWHERE, 1).with(NEON_BASE)),
    VST1_HALF(row("vst1.8 {<Dd>}, <@Rn>", 0xf9000700).sized(NOWHERE, 1).with(NEON_BASE)),
    VST2(row("vst2.# {<Qd>, <Qnext>}, <@Rn>", 0xf9000300).sized(6, 1, 2, 4).with(NEON_BASE)),
    VST3(row("vst3.# {<Dd>, <Dnext>, <Dnext>}, <@Rn>", 0xf9000500)
            .sized(6, 1, 2, 4)
            .with(NEON_BASE)),
    VST4(row("vst4.# {<Dd>, <Dnext>, <Dnext>, <Dnext>}, <@Rn>", 0xf9000100)
            .sized(6, 1, 2, 4)
            .with(NEON_BASE));

    private final Format format;

    Neon(Format format) {
        this.format = format;
    }

    @Override
    public Format format() {
        return format;
    }

    @Override
    public boolean canAdvance(Insn access) {
        int transferred =
                switch (this) {
                    case VLD1_DUP -> access.size();
                    case VLD1_HALF, VST1_HALF -> 8;
                    case VLD1, VST1 -> 16;
                    case VLD3, VST3 -> 24;
                    default -> 32;
                };
        return access.immediate() == transferred;
    }
}
