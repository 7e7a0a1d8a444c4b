package dev.weft.targets.aarch64.isa;

import dev.weft.lowering.ir.Type;

/** The instruction table: the fixed bits of each, where its other fields go, and the work that it makes. */
public enum Neon {
    // Integer arithmetic.
    ADD(0x0e208400, Layout.LANES, Work.SIMPLE),
    SUB(0x2e208400, Layout.LANES, Work.SIMPLE),
    NEG(0x2e20b800, Layout.LANES, Work.SIMPLE),
    ABS(0x0e20b800, Layout.LANES, Work.SIMPLE),
    SMIN(0x0e206c00, Layout.LANES, Work.SIMPLE),
    SMAX(0x0e206400, Layout.LANES, Work.SIMPLE),
    UMIN(0x2e206c00, Layout.LANES, Work.SIMPLE),
    UMAX(0x2e206400, Layout.LANES, Work.SIMPLE),
    SQADD(0x0e200c00, Layout.LANES, Work.SIMPLE),
    SQSUB(0x0e202c00, Layout.LANES, Work.SIMPLE),
    UQADD(0x2e200c00, Layout.LANES, Work.SIMPLE),
    UQSUB(0x2e202c00, Layout.LANES, Work.SIMPLE),
    URHADD(0x2e201400, Layout.LANES, Work.SIMPLE),
    UABD(0x2e207400, Layout.LANES, Work.SIMPLE),
    MUL(0x0e209c00, Layout.LANES, Work.MULTIPLY),
    MLA(0x0e209400, Layout.LANES, Work.MULTIPLY, Result.TIED),
    MLS(0x2e209400, Layout.LANES, Work.MULTIPLY, Result.TIED),
    CMEQ(0x2e208c00, Layout.LANES, Work.SIMPLE),
    CMGT(0x0e203400, Layout.LANES, Work.SIMPLE),
    CMGE(0x0e203c00, Layout.LANES, Work.SIMPLE),
    CMHI(0x2e203400, Layout.LANES, Work.SIMPLE),
    CMHS(0x2e203c00, Layout.LANES, Work.SIMPLE),
    CLZ(0x2e204800, Layout.LANES, Work.SIMPLE),

    // Bits. Their lanes are bytes.
    AND(0x0e201c00, Layout.LANES, Work.SIMPLE),
    BIC(0x0e601c00, Layout.LANES, Work.SIMPLE),
    ORR(0x0ea01c00, Layout.LANES, Work.SIMPLE),
    ORN(0x0ee01c00, Layout.LANES, Work.SIMPLE),
    EOR(0x2e201c00, Layout.LANES, Work.SIMPLE),
    MVN(0x2e205800, Layout.LANES, Work.SIMPLE),
    CNT(0x0e205800, Layout.LANES, Work.SIMPLE),
    RBIT(0x2e605800, Layout.LANES, Work.SIMPLE),
    /** {@code (mask, ifTrue, ifFalse)}. It becomes {@code bit} or {@code bif} if its result replaces one of the values. */
    BSL(0x2e601c00, Layout.LANES, Work.SELECT),

    // Shifts.
    SHL(0x0f005400, Layout.LEFT_SHIFT, Work.SHIFT),
    SLI(0x2f005400, Layout.LEFT_SHIFT, Work.SHIFT, Result.TIED),
    USHR(0x2f000400, Layout.RIGHT_SHIFT, Work.SHIFT),
    SSHR(0x0f000400, Layout.RIGHT_SHIFT, Work.SHIFT),
    SRI(0x2f004400, Layout.RIGHT_SHIFT, Work.SHIFT, Result.TIED),
    USRA(0x2f001400, Layout.RIGHT_SHIFT, Work.SLOW_SHIFT, Result.TIED),
    SSRA(0x0f001400, Layout.RIGHT_SHIFT, Work.SLOW_SHIFT, Result.TIED),
    USHL(0x2e204400, Layout.LANES, Work.LANE_SHIFT),
    SSHL(0x0e204400, Layout.LANES, Work.LANE_SHIFT),

    // Widening and narrowing. The lane is the narrow one.
    USHLL(0x2f00a400, Layout.LONG_SHIFT, Work.SHIFT),
    SSHLL(0x0f00a400, Layout.LONG_SHIFT, Work.SHIFT),
    UADDL(0x2e200000, Layout.LONG, Work.SIMPLE),
    SADDL(0x0e200000, Layout.LONG, Work.SIMPLE),
    USUBL(0x2e202000, Layout.LONG, Work.SIMPLE),
    SSUBL(0x0e202000, Layout.LONG, Work.SIMPLE),
    UADDW(0x2e201000, Layout.WIDE, Work.SIMPLE),
    SADDW(0x0e201000, Layout.WIDE, Work.SIMPLE),
    USUBW(0x2e203000, Layout.WIDE, Work.SIMPLE),
    SSUBW(0x0e203000, Layout.WIDE, Work.SIMPLE),
    UMULL(0x2e20c000, Layout.LONG, Work.HALF_MULTIPLY),
    SMULL(0x0e20c000, Layout.LONG, Work.HALF_MULTIPLY),
    UMLAL(0x2e208000, Layout.LONG, Work.HALF_MULTIPLY, Result.TIED),
    SMLAL(0x0e208000, Layout.LONG, Work.HALF_MULTIPLY, Result.TIED),
    UMLSL(0x2e20a000, Layout.LONG, Work.HALF_MULTIPLY, Result.TIED),
    SMLSL(0x0e20a000, Layout.LONG, Work.HALF_MULTIPLY, Result.TIED),
    XTN(0x0e212800, Layout.NARROW, Work.SIMPLE),
    SQXTN(0x0e214800, Layout.NARROW, Work.SLOW_SHIFT),
    SQXTUN(0x2e212800, Layout.NARROW, Work.SLOW_SHIFT),
    SHRN(0x0f008400, Layout.NARROW_SHIFT, Work.SHIFT),

    // Sums of neighbouring lanes.
    UADDLP(0x2e202800, Layout.LANES, Work.SIMPLE),
    SADDLP(0x0e202800, Layout.LANES, Work.SIMPLE),
    UADALP(0x2e206800, Layout.LANES, Work.SLOW_SHIFT, Result.TIED),
    SADALP(0x0e206800, Layout.LANES, Work.SLOW_SHIFT, Result.TIED),
    UDOT(0x2e809400, Layout.LANES, Work.SIMPLE, Result.TIED),
    SDOT(0x0e809400, Layout.LANES, Work.SIMPLE, Result.TIED),
    UMAXV(0x2e30a800, Layout.ACROSS, Work.SLOW_SHIFT),

    // Floating point.
    FADD(0x0e20d400, Layout.LANES, Work.FLOAT),
    FSUB(0x0ea0d400, Layout.LANES, Work.FLOAT),
    FMUL(0x2e20dc00, Layout.LANES, Work.FLOAT),
    FDIV(0x2e20fc00, Layout.LANES, Work.DIVIDE),
    FMLA(0x0e20cc00, Layout.LANES, Work.FLOAT, Result.TIED),
    FMLS(0x0ea0cc00, Layout.LANES, Work.FLOAT, Result.TIED),
    FMIN(0x0ea0f400, Layout.LANES, Work.FLOAT),
    FMAX(0x0e20f400, Layout.LANES, Work.FLOAT),
    FNEG(0x2ea0f800, Layout.LANES, Work.SIMPLE),
    FABS(0x0ea0f800, Layout.LANES, Work.SIMPLE),
    FSQRT(0x2ea1f800, Layout.LANES, Work.DIVIDE),
    FRINTM(0x0e219800, Layout.LANES, Work.CONVERT),
    FRINTP(0x0ea18800, Layout.LANES, Work.CONVERT),
    FRINTN(0x0e218800, Layout.LANES, Work.CONVERT),
    FCMEQ(0x0e20e400, Layout.LANES, Work.FLOAT),
    FCMGT(0x2ea0e400, Layout.LANES, Work.FLOAT),
    FCMGE(0x2e20e400, Layout.LANES, Work.FLOAT),
    FCVTZS(0x0ea1b800, Layout.LANES, Work.CONVERT),
    SCVTF(0x0e21d800, Layout.LANES, Work.CONVERT),
    /** Also divides by two to the power of the immediate. */
    SCVTF_FIXED(0x0f00e400, Layout.RIGHT_SHIFT, Work.CONVERT),
    FCVTL(0x0e617800, Layout.LONG, Work.CONVERT),
    FCVTN(0x0e616800, Layout.NARROW, Work.CONVERT),

    // Moving bytes.
    REV16(0x0e201800, Layout.LANES, Work.SIMPLE),
    REV32(0x2e200800, Layout.LANES, Work.SIMPLE),
    REV64(0x0e200800, Layout.LANES, Work.SIMPLE),
    TRN1(0x0e002800, Layout.ACROSS, Work.SIMPLE),
    TRN2(0x0e006800, Layout.ACROSS, Work.SIMPLE),
    ZIP1(0x0e003800, Layout.ACROSS, Work.ZIP),
    ZIP2(0x0e007800, Layout.ACROSS, Work.ZIP),
    UZP1(0x0e001800, Layout.ACROSS, Work.ZIP),
    UZP2(0x0e005800, Layout.ACROSS, Work.ZIP),
    EXT(0x2e000000, Layout.EXTRACT, Work.SIMPLE),
    DUP(0x0e000400, Layout.ELEMENT, Work.SIMPLE),
    DUP_GENERAL(0x0e000c00, Layout.ELEMENT, Work.TRANSFER),
    UMOV(0x0e003c00, Layout.ELEMENT, Work.TRANSFER),
    INS(0x2e000400, Layout.INSERT, Work.INSERT, Result.TIED),
    TBL(0x0e000000, Layout.TABLE, Work.LOOKUP),
    TBX(0x0e001000, Layout.TABLE, Work.LOOKUP, Result.TIED),
    MOVI(0x0f000400, Layout.IMMEDIATE, Work.SIMPLE),

    // Cryptography.
    PMULL(0x0e20e000, Layout.LONG, Work.HALF_MULTIPLY),
    AESE(0x0e284800, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    AESD(0x0e285800, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    AESMC(0x0e286800, Layout.ACROSS, Work.HALF_MULTIPLY),
    AESIMC(0x0e287800, Layout.ACROSS, Work.HALF_MULTIPLY),
    /** One node for both, so that nothing can come between them or give them two destinations. */
    AESE_AESMC(0x0e284800, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    AESD_AESIMC(0x0e285800, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA1C(0x5e000000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA1P(0x5e001000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA1M(0x5e002000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA1H(0x5e280800, Layout.ACROSS, Work.HALF_MULTIPLY),
    SHA1SU0(0x5e003000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA1SU1(0x5e281800, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA256H(0x5e004000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA256H2(0x5e005000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA256SU0(0x5e282800, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),
    SHA256SU1(0x5e006000, Layout.ACROSS, Work.HALF_MULTIPLY, Result.TIED),

    // Memory. The lane of a plain load or store is all that it moves.
    LDR(0x3c400000, Layout.SINGLE, Work.LOAD),
    STR(0x3c000000, Layout.SINGLE, Work.STORE),
    LDP(0xad400000, Layout.PAIR, Work.LOAD),
    STP(0xad000000, Layout.PAIR, Work.STORE),
    LD2(0x0c408000, Layout.STRUCTURE, Work.LOAD),
    LD3(0x0c404000, Layout.STRUCTURE, Work.LOAD),
    LD4(0x0c400000, Layout.STRUCTURE, Work.LOAD),
    ST2(0x0c008000, Layout.STRUCTURE, Work.STORE),
    ST3(0x0c004000, Layout.STRUCTURE, Work.STORE),
    ST4(0x0c000000, Layout.STRUCTURE, Work.STORE),
    /** {@code (value, flags)}: stores each lane that has a bit in the immediate, if its part of the I64 is not zero. */
    ST1_IF(0x0d008000, Layout.GUARDED, Work.STORE),
    /** The same, for lanes of any size, with those that are switched on side by side. */
    ST1_NEXT(0x0d9f0000, Layout.GUARDED, Work.STORE);

    private enum Result {
        FREE,
        /** The result overwrites the first operand. */
        TIED
    }

    final int bits;
    final Layout layout;
    final Work work;
    private final Result result;

    Neon(int bits, Layout layout, Work work) {
        this(bits, layout, work, Result.FREE);
    }

    Neon(int bits, Layout layout, Work work, Result result) {
        this.bits = bits;
        this.layout = layout;
        this.work = work;
        this.result = result;
    }

    public Layout layout() {
        return layout;
    }

    /** The form for whole registers. One that widens or narrows uses the low half for its narrow lanes. */
    public NeonOpcode on(Type lane) {
        return new NeonOpcode(this, lane, !layout.hasHalves());
    }

    boolean isTied() {
        return result == Result.TIED;
    }
}
