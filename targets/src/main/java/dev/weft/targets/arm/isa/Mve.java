package dev.weft.targets.arm.isa;

import static dev.weft.targets.arm.isa.Format.NOWHERE;
import static dev.weft.targets.arm.isa.Format.row;
import static dev.weft.targets.arm.isa.Immediate.BASE;
import static dev.weft.targets.arm.isa.Immediate.LANE_SHIFT_LEFT;
import static dev.weft.targets.arm.isa.Immediate.LOOP_END;
import static dev.weft.targets.arm.isa.Immediate.MVE_BASE;
import static dev.weft.targets.arm.isa.Immediate.OFFSET_BYTES;
import static dev.weft.targets.arm.isa.Immediate.OFFSET_HALVES;
import static dev.weft.targets.arm.isa.Immediate.OFFSET_WORDS;
import static dev.weft.targets.arm.isa.Immediate.VPT_MASK;

/** The instructions that only Armv8.1-M has. A name that ends in R takes a core register in place of a vector. */
@SuppressWarnings("ImmutableEnumChecker") // A format's lists are unmodifiable.
public enum Mve implements Encoding, Transfer {
    VADD_R(row("vadd.i# <=Qd>, <Qn>, <Rm>", 0xee010f40).sized(20, 1, 2, 4)),
    VSUB_R(row("vsub.i# <=Qd>, <Qn>, <Rm>", 0xee011f40).sized(20, 1, 2, 4)),
    VMUL_R(row("vmul.i# <=Qd>, <Qn>, <Rm>", 0xee011e60).sized(20, 1, 2, 4)),
    VMLA_R(row("vmla.i# <+Qd>, <Qn>, <Rm>", 0xee010e40).sized(20, 1, 2, 4)),
    VADD_F_R(row("vadd.f32 <=Qd>, <Qn>, <Rm>", 0xee300f40)),
    VSUB_F_R(row("vsub.f32 <=Qd>, <Qn>, <Rm>", 0xee301f40)),
    VMUL_F_R(row("vmul.f32 <=Qd>, <Qn>, <Rm>", 0xee310e60)),
    VFMA_R(row("vfma.f32 <+Qd>, <Qn>, <Rm>", 0xee310e40)),
    /** Reverses so many of each lane's low bits. */
    VBRSR(row("vbrsr.# <=Qd>, <Qn>, <Rm>", 0xfe011e60).sized(20, 1, 2, 4)),
    VMULH_S(row("vmulh.s# <=Qd>, <Qn>, <Qm>", 0xee010e01).sized(20, 1, 2, 4)),
    VMULH_U(row("vmulh.u# <=Qd>, <Qn>, <Qm>", 0xfe010e01).sized(20, 1, 2, 4)),
    /** B stands for the even narrow lanes, and T for the odd ones. */
    VMULLB_S(row("vmullb.s# <&Qd>, <Qn>, <Qm>", 0xee010e00).sized(20, 1, 2, 4)),
    VMULLB_U(row("vmullb.u# <&Qd>, <Qn>, <Qm>", 0xfe010e00).sized(20, 1, 2, 4)),
    VMOVLB_S(row("vmovlb.s# <=Qd>, <Qm>", 0xeea00f40).sized(NOWHERE, 1, 2).with(LANE_SHIFT_LEFT)),
    VMOVLB_U(row("vmovlb.u# <=Qd>, <Qm>", 0xfea00f40).sized(NOWHERE, 1, 2).with(LANE_SHIFT_LEFT)),
    VMOVLT_S(row("vmovlt.s# <=Qd>, <Qm>", 0xeea01f40).sized(NOWHERE, 1, 2).with(LANE_SHIFT_LEFT)),
    VADDV_S(row("vaddv.s# <=EvenRt>, <Qm>", 0xeef10f00).sized(18, 1, 2, 4)),
    VADDV_U(row("vaddv.u# <=EvenRt>, <Qm>", 0xfef10f00).sized(18, 1, 2, 4)),

    VCMP(row("vcmp.? <Qn>, <Qm><=P>", 0xfe010f00).sized(20, 1, 2, 4)),
    VCMP_R(row("vcmp.? <Qn>, <Rm><=P>", 0xfe010f40).sized(20, 1, 2, 4)),
    VCMP_F(row("vcmp.? <Qn>, <Qm><=P>", 0xee310f00)),
    VCMP_F_R(row("vcmp.? <Qn>, <Rm><=P>", 0xee310f40)),
    VPT(row("vpt$.? <Qn>, <Qm><=P>", 0xfe010f00).sized(20, 1, 2, 4).with(VPT_MASK)),
    VPT_R(row("vpt$.? <Qn>, <Rm><=P>", 0xfe010f40).sized(20, 1, 2, 4).with(VPT_MASK)),
    VPT_F(row("vpt$.? <Qn>, <Qm><=P>", 0xee310f00).with(VPT_MASK)),
    VPT_F_R(row("vpt$.? <Qn>, <Rm><=P>", 0xee310f40).with(VPT_MASK)),
    VPST(row("vpst$<P>", 0xfe310f4d).with(VPT_MASK)),
    VPNOT(row("vpnot<=P><P>", 0xfe310f4d)),
    VPSEL(row("vpsel <=Qd>, <Qn>, <Qm><P>", 0xfe310f01).sized(NOWHERE, 1)),
    VCTP(row("vctp.# <Rn><=P>", 0xf000e801).sized(20, 1, 2, 4, 8)),
    SET_PREDICATE(row("vmsr p0, <Rt><=P>", 0xeeed0a10)),

    DLS(row("dls <=Lr>, <Rn>", 0xf040e001)),
    DLSTP(row("dlstp.# <=Lr>, <Rn>", 0xf000e001).sized(20, 1, 2, 4, 8)),
    LE(row("le <+Lr>, $", 0xf00fc001).with(LOOP_END)),
    LETP(row("letp <+Lr>, $", 0xf01fc001).with(LOOP_END)),

    /** Memory must be aligned to the size in the mnemonic. The instruction's own size is that of the register's lanes. */
    VLDRB(row("vldrb.u8 <=Qd>, <@Rn>", 0xec101e00).sized(7, 1).with(OFFSET_BYTES)),
    VLDRH(row("vldrh.u16 <=Qd>, <@Rn>", 0xec101e00).sized(7, 2).with(OFFSET_HALVES)),
    VLDRW(row("vldrw.u32 <=Qd>, <@Rn>", 0xec101e00).sized(7, 4).with(OFFSET_WORDS)),
    VLDRB_S(row("vldrb.s# <=Qd>, <@LowRn>", 0xec100e00).sized(7, 2, 4).with(OFFSET_BYTES)),
    VLDRB_U(row("vldrb.u# <=Qd>, <@LowRn>", 0xfc100e00).sized(7, 2, 4).with(OFFSET_BYTES)),
    VLDRH_S(row("vldrh.s32 <=Qd>, <@LowRn>", 0xec180e00).sized(7, 4).with(OFFSET_HALVES)),
    VLDRH_U(row("vldrh.u32 <=Qd>, <@LowRn>", 0xfc180e00).sized(7, 4).with(OFFSET_HALVES)),
    VSTRB(row("vstrb.8 <Qd>, <@Rn>", 0xec001e00).sized(7, 1).with(OFFSET_BYTES)),
    VSTRH(row("vstrh.16 <Qd>, <@Rn>", 0xec001e00).sized(7, 2).with(OFFSET_HALVES)),
    VSTRW(row("vstrw.32 <Qd>, <@Rn>", 0xec001e00).sized(7, 4).with(OFFSET_WORDS)),
    VSTRB_NARROW(row("vstrb.# <Qd>, <@LowRn>", 0xec000e00).sized(7, 2, 4).with(OFFSET_BYTES)),
    VSTRH_NARROW(row("vstrh.32 <Qd>, <@LowRn>", 0xec080e00).sized(7, 4).with(OFFSET_HALVES)),
    GATHER_B(row("vldrb.u# <&Qd>, [<@Rn>, <Qm>]", 0xfc900e00).sized(7, 1, 2, 4)),
    GATHER_B_S(row("vldrb.s# <&Qd>, [<@Rn>, <Qm>]", 0xec900e00).sized(7, 2, 4)),
    GATHER_H(row("vldrh.u# <&Qd>, [<@Rn>, <Qm>]", 0xfc900e10).sized(7, 2, 4)),
    GATHER_H_S(row("vldrh.s32 <&Qd>, [<@Rn>, <Qm>]", 0xec900e10).sized(7, 4)),
    GATHER_W(row("vldrw.u32 <&Qd>, [<@Rn>, <Qm>]", 0xfc900e40).sized(7, 4)),
    SCATTER_B(row("vstrb.# <Qd>, [<@Rn>, <Qm>]", 0xec800e00).sized(7, 1, 2, 4)),
    SCATTER_H(row("vstrh.# <Qd>, [<@Rn>, <Qm>]", 0xec800e10).sized(7, 2, 4)),
    SCATTER_W(row("vstrw.32 <Qd>, [<@Rn>, <Qm>]", 0xec800e40).sized(7, 4)),
    /** A structured access takes one stage for each member. None can be predicated. */
    VLD20(row("vld20.# {<=Qd>, <=Qnext>}, <@Rn>", 0xfc901e00).sized(7, 1, 2, 4).with(BASE)),
    VLD21(row("vld21.# {<+Qd>, <+Qnext>}, <@Rn>", 0xfc901e20).sized(7, 1, 2, 4).with(MVE_BASE)),
    VLD40(row("vld40.# {<=Qd>, <=Qnext>, <=Qnext>, <=Qnext>}, <@Rn>", 0xfc901e01)
            .sized(7, 1, 2, 4)
            .with(BASE)),
    VLD41(row("vld41.# {<+Qd>, <+Qnext>, <+Qnext>, <+Qnext>}, <@Rn>", 0xfc901e21)
            .sized(7, 1, 2, 4)
            .with(BASE)),
    VLD42(row("vld42.# {<+Qd>, <+Qnext>, <+Qnext>, <+Qnext>}, <@Rn>", 0xfc901e41)
            .sized(7, 1, 2, 4)
            .with(BASE)),
    VLD43(row("vld43.# {<+Qd>, <+Qnext>, <+Qnext>, <+Qnext>}, <@Rn>", 0xfc901e61)
            .sized(7, 1, 2, 4)
            .with(MVE_BASE)),
    VST20(row("vst20.# {<Qd>, <Qnext>}, <@Rn>", 0xfc801e00).sized(7, 1, 2, 4).with(BASE)),
    VST21(row("vst21.# {<Qd>, <Qnext>}, <@Rn>", 0xfc801e20).sized(7, 1, 2, 4).with(MVE_BASE)),
    VST40(row("vst40.# {<Qd>, <Qnext>, <Qnext>, <Qnext>}, <@Rn>", 0xfc801e01)
            .sized(7, 1, 2, 4)
            .with(BASE)),
    VST41(row("vst41.# {<Qd>, <Qnext>, <Qnext>, <Qnext>}, <@Rn>", 0xfc801e21)
            .sized(7, 1, 2, 4)
            .with(BASE)),
    VST42(row("vst42.# {<Qd>, <Qnext>, <Qnext>, <Qnext>}, <@Rn>", 0xfc801e41)
            .sized(7, 1, 2, 4)
            .with(BASE)),
    VST43(row("vst43.# {<Qd>, <Qnext>, <Qnext>, <Qnext>}, <@Rn>", 0xfc801e61)
            .sized(7, 1, 2, 4)
            .with(MVE_BASE));

    private final Format format;

    Mve(Format format) {
        this.format = format;
    }

    @Override
    public Format format() {
        return format;
    }

    public boolean isComparison() {
        return this == VCMP || this == VCMP_R || this == VCMP_F || this == VCMP_F_R;
    }

    /** The block head that also does this comparison. */
    public Mve asBlockHead() {
        return switch (this) {
            case VCMP -> VPT;
            case VCMP_R -> VPT_R;
            case VCMP_F -> VPT_F;
            case VCMP_F_R -> VPT_F_R;
            default -> throw new IllegalStateException(this + " is no comparison");
        };
    }

    @Override
    public boolean canAdvance(Insn access) {
        return format.immediate() != MVE_BASE
                || access.immediate() == 16L * (format.slots().size() - 1);
    }

    int comparisonBits(Condition condition) {
        int middle = format.syntax().contains("<Rm>") ? 1 << 5 : 1;
        return switch (condition) {
            case ALWAYS, EQ -> 0;
            case NE -> 1 << 7;
            case CS -> middle;
            case HI -> middle | 1 << 7;
            case GE -> 1 << 12;
            case LT -> 1 << 12 | 1 << 7;
            case GT -> 1 << 12 | middle;
            case LE -> 1 << 12 | middle | 1 << 7;
            default -> throw new IllegalArgumentException("MVE cannot test " + condition);
        };
    }

    String comparisonText(Condition condition, int size) {
        String type =
                switch (condition) {
                    case EQ, NE -> "i";
                    case CS, HI -> "u";
                    default -> "s";
                };
        return "%s%d %s,".formatted(format.sizeAt() == NOWHERE ? "f" : type, 8 * size, condition.suffix());
    }
}
