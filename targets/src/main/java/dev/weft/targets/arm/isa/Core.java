package dev.weft.targets.arm.isa;

import static dev.weft.targets.arm.isa.Format.row;
import static dev.weft.targets.arm.isa.Immediate.CORE_LIST;
import static dev.weft.targets.arm.isa.Immediate.FAR_BRANCH;
import static dev.weft.targets.arm.isa.Immediate.MODIFIED;
import static dev.weft.targets.arm.isa.Immediate.NEAR_BRANCH;
import static dev.weft.targets.arm.isa.Immediate.OFFSET_12;
import static dev.weft.targets.arm.isa.Immediate.PLAIN_12;
import static dev.weft.targets.arm.isa.Immediate.PLAIN_16;
import static dev.weft.targets.arm.isa.Immediate.SHIFT;

/** The Thumb-2 instructions on core registers. */
@SuppressWarnings("ImmutableEnumChecker") // A format's lists are unmodifiable.
public enum Core implements Encoding {
    MOV(row("mov.w <=Rd>, <Rm>", 0xea4f0000)),
    MVN(row("mvn.w <=Rd>, <Rm>", 0xea6f0000)),
    ADD(row("add.w <=Rd>, <Rn>, <Rm>", 0xeb000000)),
    ADDS(row("adds.w <=Rd>, <Rn>, <Rm>", 0xeb100000)),
    ADC(row("adc.w <=Rd>, <Rn>, <Rm>", 0xeb400000)),
    SUB(row("sub.w <=Rd>, <Rn>, <Rm>", 0xeba00000)),
    SUBS(row("subs.w <=Rd>, <Rn>, <Rm>", 0xebb00000)),
    SBC(row("sbc.w <=Rd>, <Rn>, <Rm>", 0xeb600000)),
    SBCS(row("sbcs.w <=Rd>, <Rn>, <Rm>", 0xeb700000)),
    AND(row("and.w <=Rd>, <Rn>, <Rm>", 0xea000000)),
    ORR(row("orr.w <=Rd>, <Rn>, <Rm>", 0xea400000)),
    EOR(row("eor.w <=Rd>, <Rn>, <Rm>", 0xea800000)),
    CMP(row("cmp.w <Rn>, <Rm>", 0xebb00f00)),
    /** This and the next two shift by the low byte of a register, so a count may be 32 or more. */
    LSL(row("lsl.w <=Rd>, <Rn>, <Rm>", 0xfa00f000)),
    LSR(row("lsr.w <=Rd>, <Rn>, <Rm>", 0xfa20f000)),
    ASR(row("asr.w <=Rd>, <Rn>, <Rm>", 0xfa40f000)),
    MUL(row("mul <=Rd>, <Rn>, <Rm>", 0xfb00f000)),
    MLA(row("mla <=Rd>, <Rn>, <Rm>, <Rt>", 0xfb000000)),
    UMULL(row("umull <=Rt>, <=Rd>, <Rn>, <Rm>", 0xfba00000)),
    SDIV(row("sdiv <=Rd>, <Rn>, <Rm>", 0xfb90f0f0)),
    UDIV(row("udiv <=Rd>, <Rn>, <Rm>", 0xfbb0f0f0)),
    CLZ(row("clz <=Rd>, <Rmn>", 0xfab0f080)),
    RBIT(row("rbit <=Rd>, <Rmn>", 0xfa90f0a0)),
    SXTB(row("sxtb.w <=Rd>, <Rm>", 0xfa4ff080)),
    SXTH(row("sxth.w <=Rd>, <Rm>", 0xfa0ff080)),
    UXTB(row("uxtb.w <=Rd>, <Rm>", 0xfa5ff080)),
    UXTH(row("uxth.w <=Rd>, <Rm>", 0xfa1ff080)),

    MOV_IMM(row("mov.w <=Rd>, $", 0xf04f0000).with(MODIFIED)),
    MVN_IMM(row("mvn <=Rd>, $", 0xf06f0000).with(MODIFIED)),
    MOVW(row("movw <=Rd>, $", 0xf2400000).with(PLAIN_16)),
    MOVT(row("movt <+Rd>, $", 0xf2c00000).with(PLAIN_16)),
    ADDW(row("addw <=Rd>, <Rn>, $", 0xf2000000).with(PLAIN_12)),
    SUBW(row("subw <=Rd>, <Rn>, $", 0xf2a00000).with(PLAIN_12)),
    SUBS_IMM(row("subs.w <=Rd>, <Rn>, $", 0xf1b00000).with(MODIFIED)),
    AND_IMM(row("and <=Rd>, <Rn>, $", 0xf0000000).with(MODIFIED)),
    ORR_IMM(row("orr <=Rd>, <Rn>, $", 0xf0400000).with(MODIFIED)),
    EOR_IMM(row("eor <=Rd>, <Rn>, $", 0xf0800000).with(MODIFIED)),
    RSB_IMM(row("rsb.w <=Rd>, <Rn>, $", 0xf1c00000).with(MODIFIED)),
    CMP_IMM(row("cmp.w <Rn>, $", 0xf1b00f00).with(MODIFIED)),
    TST_IMM(row("tst.w <Rn>, $", 0xf0100f00).with(MODIFIED)),
    LSL_IMM(row("lsl.w <=Rd>, <Rm>, $", 0xea4f0000).with(SHIFT)),
    LSR_IMM(row("lsr.w <=Rd>, <Rm>, $", 0xea4f0010).with(SHIFT)),
    ASR_IMM(row("asr.w <=Rd>, <Rm>, $", 0xea4f0020).with(SHIFT)),
    /** From this instruction's address plus four, rounded down to a word. */
    ADR(row("addw <=Rd>, pc, $", 0xf20f0000).with(PLAIN_12)),

    LDRB(row("ldrb.w <=Rt>, <@Rn>", 0xf8900000).with(OFFSET_12)),
    LDRH(row("ldrh.w <=Rt>, <@Rn>", 0xf8b00000).with(OFFSET_12)),
    LDR(row("ldr.w <=Rt>, <@Rn>", 0xf8d00000).with(OFFSET_12)),
    STRB(row("strb.w <Rt>, <@Rn>", 0xf8800000).with(OFFSET_12)),
    STRH(row("strh.w <Rt>, <@Rn>", 0xf8a00000).with(OFFSET_12)),
    STR(row("str.w <Rt>, <@Rn>", 0xf8c00000).with(OFFSET_12)),
    PUSH(row("push.w {$}", 0xe92d0000).with(CORE_LIST)),
    POP(row("pop.w {$}", 0xe8bd0000).with(CORE_LIST)),

    IT(row("it ?", 0xbf08)),
    B(row("b.w $", 0xf000b800).with(FAR_BRANCH)),
    B_IF(row("b?.w $", 0xf0008000).with(NEAR_BRANCH)),
    BX_LR(row("bx lr", 0x4770));

    private final Format format;

    Core(Format format) {
        this.format = format;
    }

    @Override
    public Format format() {
        return format;
    }

    public static Core load(int bytes) {
        return bytes == 1 ? LDRB : bytes == 2 ? LDRH : LDR;
    }

    public static Core store(int bytes) {
        return bytes == 1 ? STRB : bytes == 2 ? STRH : STR;
    }

    public boolean setsFlags() {
        return this == ADDS || this == SUBS || this == SBCS || this == SUBS_IMM;
    }
}
