package dev.weft.targets.x86.isa;

import static dev.weft.targets.x86.isa.Operands.CLEAR;
import static dev.weft.targets.x86.isa.Operands.COMMUTES;
import static dev.weft.targets.x86.isa.Operands.LEGACY;
import static dev.weft.targets.x86.isa.Operands.MR;
import static dev.weft.targets.x86.isa.Operands.MVR;
import static dev.weft.targets.x86.isa.Operands.RM;
import static dev.weft.targets.x86.isa.Operands.RMV;
import static dev.weft.targets.x86.isa.Operands.RVM;
import static dev.weft.targets.x86.isa.Operands.RVMR;
import static dev.weft.targets.x86.isa.Operands.TIED;
import static dev.weft.targets.x86.isa.Operands.VM;
import static dev.weft.targets.x86.isa.Unit.ALU;
import static dev.weft.targets.x86.isa.Unit.MOVE;
import static dev.weft.targets.x86.isa.Unit.MULTIPLY;
import static dev.weft.targets.x86.isa.Unit.PERMUTE;
import static dev.weft.targets.x86.isa.Unit.SHUFFLE;
import static dev.weft.targets.x86.isa.Unit.SLOW;

import dev.weft.lowering.ir.Type;
import java.util.Locale;

/** Every instruction that Weft selects. What follows an underscore is not part of the mnemonic. */
public enum Insn {
    // Loads, stores, and moves between banks.
    VMOVDQU(RM, MOVE, "F3 0F 6F +32"),
    VMOVDQU8(RM, MOVE, "F2 0F 6F evex"),
    VMOVDQU16(RM, MOVE, "F2 0F 6F W1 evex"),
    VMOVDQU32(RM, MOVE, "F3 0F 6F evex"),
    VMOVDQU64(RM, MOVE, "F3 0F 6F W1 evex"),
    VMOVD(RM, MOVE, "66 0F 6E m4 L0"),
    VMOVQ(RM, MOVE, "66 0F 6E W1 m8 L0"),
    VBROADCASTI128(RM, MOVE, "66 0F38 5A m16 vex"),
    VBROADCASTI32X4(RM, MOVE, "66 0F38 5A m16 evex"),
    VMOVDQU_OUT(MR, MOVE, "F3 0F 7F +32"),
    VMOVDQU8_OUT(MR, MOVE, "F2 0F 7F evex"),
    VMOVDQU16_OUT(MR, MOVE, "F2 0F 7F W1 evex"),
    VMOVDQU32_OUT(MR, MOVE, "F3 0F 7F evex"),
    VMOVDQU64_OUT(MR, MOVE, "F3 0F 7F W1 evex"),
    VMOVD_OUT(MR, MOVE, "66 0F 7E m4 L0"),
    VMOVQ_OUT(MR, MOVE, "66 0F 7E W1 m8 L0"),
    VPINSRB(RVM, SHUFFLE, "66 0F3A 20 ib m1 L0"),
    VPINSRW(RVM, SHUFFLE, "66 0F C4 ib m2 L0"),
    VPINSRD(RVM, SHUFFLE, "66 0F3A 22 ib m4 L0"),
    VPEXTRB_OUT(MR, SHUFFLE, "66 0F3A 14 ib m1 L0"),
    VPEXTRW_OUT(MR, SHUFFLE, "66 0F3A 15 ib m2 L0"),
    VPEXTRD_OUT(MR, SHUFFLE, "66 0F3A 16 ib m4 L0"),
    VPEXTRQ_OUT(MR, SHUFFLE, "66 0F3A 16 W1 ib m8 L0"),
    VPMASKMOVD_OUT(MVR, SLOW, "66 0F38 8E vex"),
    VPMOVMSKB(RM, ALU, "66 0F D7 vex reg"),
    VPXOR_SELF(CLEAR, MOVE, "66 0F EF L0 +d"),

    // Shuffles.
    VPBROADCASTB(RM, SHUFFLE, "66 0F38 78 m1"),
    VPBROADCASTW(RM, SHUFFLE, "66 0F38 79 m2"),
    VPBROADCASTD(RM, SHUFFLE, "66 0F38 58 m4"),
    VPBROADCASTQ(RM, SHUFFLE, "66 0F38 59 EW1 m8"),
    VPMOVZXBW(RM, SHUFFLE, "66 0F38 30 m/2"),
    VPMOVZXBD(RM, SHUFFLE, "66 0F38 31 m/4"),
    VPMOVZXBQ(RM, SHUFFLE, "66 0F38 32 m/8"),
    VPMOVZXWD(RM, SHUFFLE, "66 0F38 33 m/2"),
    VPMOVZXWQ(RM, SHUFFLE, "66 0F38 34 m/4"),
    VPMOVZXDQ(RM, SHUFFLE, "66 0F38 35 m/2"),
    VPMOVSXBW(RM, SHUFFLE, "66 0F38 20 m/2"),
    VPMOVSXBD(RM, SHUFFLE, "66 0F38 21 m/4"),
    VPMOVSXBQ(RM, SHUFFLE, "66 0F38 22 m/8"),
    VPMOVSXWD(RM, SHUFFLE, "66 0F38 23 m/2"),
    VPMOVSXWQ(RM, SHUFFLE, "66 0F38 24 m/4"),
    VPMOVSXDQ(RM, SHUFFLE, "66 0F38 25 m/2"),
    VPSHUFD(RM, SHUFFLE, "66 0F 70 ib"),
    VPSHUFB(RVM, SHUFFLE, "66 0F38 00"),
    VSHUFPS(RVM, SHUFFLE, "NP 0F C6 ib"),
    VSHUFPD(RVM, SHUFFLE, "66 0F C6 EW1 ib"),
    VPALIGNR(RVM, SHUFFLE, "66 0F3A 0F ib"),
    VPUNPCKLBW(RVM, SHUFFLE, "66 0F 60"),
    VPUNPCKLWD(RVM, SHUFFLE, "66 0F 61"),
    VPUNPCKLDQ(RVM, SHUFFLE, "66 0F 62"),
    VPUNPCKLQDQ(RVM, SHUFFLE, "66 0F 6C EW1"),
    VPUNPCKHBW(RVM, SHUFFLE, "66 0F 68"),
    VPUNPCKHWD(RVM, SHUFFLE, "66 0F 69"),
    VPUNPCKHDQ(RVM, SHUFFLE, "66 0F 6A"),
    VPUNPCKHQDQ(RVM, SHUFFLE, "66 0F 6D EW1"),
    VPACKSSWB(RVM, SHUFFLE, "66 0F 63"),
    VPACKSSDW(RVM, SHUFFLE, "66 0F 6B"),
    VPACKUSWB(RVM, SHUFFLE, "66 0F 67"),
    VPACKUSDW(RVM, SHUFFLE, "66 0F38 2B"),
    VPERMQ(RM, PERMUTE, "66 0F3A 00 W1 ib wide"),
    VPERMD(RVM, PERMUTE, "66 0F38 36 wide"),
    VPCOMPRESSB(MR, PERMUTE, "66 0F38 63 evex reg"),
    VPCOMPRESSW(MR, PERMUTE, "66 0F38 63 W1 evex reg"),
    VPCOMPRESSD(MR, PERMUTE, "66 0F38 8B evex reg"),
    VPCOMPRESSQ(MR, PERMUTE, "66 0F38 8B W1 evex reg"),
    VPERMB(RVM, PERMUTE, "66 0F38 8D evex"),
    VPERM2I128(RVM, PERMUTE, "66 0F3A 46 ib vex wide"),
    VINSERTI128(RVM, PERMUTE, "66 0F3A 38 ib m16 vex wide"),
    VEXTRACTI128(MR, SHUFFLE, "66 0F3A 39 ib m16 vex wide"),
    VPERMT2B(TIED, PERMUTE, "66 0F38 7D evex"),
    VPERMT2D(TIED, PERMUTE, "66 0F38 7E evex"),
    VPERMI2B(TIED, PERMUTE, "66 0F38 75 evex"),
    VPBLENDD(RVM, ALU, "66 0F3A 02 ib vex"),
    VPBLENDMB(RVM, ALU, "66 0F38 66 evex"),
    VPBLENDMW(RVM, ALU, "66 0F38 66 W1 evex"),
    VPBLENDMD(RVM, ALU, "66 0F38 64 evex"),
    VPBLENDMQ(RVM, ALU, "66 0F38 64 W1 evex"),
    VPBLENDVB(RVMR, SHUFFLE, "66 0F3A 4C vex"),

    // Integer arithmetic.
    VPAND(COMMUTES, ALU, "66 0F DB +d"),
    VPOR(COMMUTES, ALU, "66 0F EB +d"),
    VPXOR(COMMUTES, ALU, "66 0F EF +d"),
    VPADDB(COMMUTES, ALU, "66 0F FC"),
    VPADDW(COMMUTES, ALU, "66 0F FD"),
    VPADDD(COMMUTES, ALU, "66 0F FE"),
    VPADDQ(COMMUTES, ALU, "66 0F D4 EW1"),
    VPADDSB(COMMUTES, ALU, "66 0F EC"),
    VPADDSW(COMMUTES, ALU, "66 0F ED"),
    VPADDUSB(COMMUTES, ALU, "66 0F DC"),
    VPADDUSW(COMMUTES, ALU, "66 0F DD"),
    VPAVGB(COMMUTES, ALU, "66 0F E0"),
    VPAVGW(COMMUTES, ALU, "66 0F E3"),
    VPMINSB(COMMUTES, ALU, "66 0F38 38"),
    VPMINSW(COMMUTES, ALU, "66 0F EA"),
    VPMINSD(COMMUTES, ALU, "66 0F38 39"),
    VPMINSQ(COMMUTES, ALU, "66 0F38 39 W1 evex"),
    VPMAXSB(COMMUTES, ALU, "66 0F38 3C"),
    VPMAXSW(COMMUTES, ALU, "66 0F EE"),
    VPMAXSD(COMMUTES, ALU, "66 0F38 3D"),
    VPMAXSQ(COMMUTES, ALU, "66 0F38 3D W1 evex"),
    VPMINUB(COMMUTES, ALU, "66 0F DA"),
    VPMINUW(COMMUTES, ALU, "66 0F38 3A"),
    VPMINUD(COMMUTES, ALU, "66 0F38 3B"),
    VPMINUQ(COMMUTES, ALU, "66 0F38 3B W1 evex"),
    VPMAXUB(COMMUTES, ALU, "66 0F DE"),
    VPMAXUW(COMMUTES, ALU, "66 0F38 3E"),
    VPMAXUD(COMMUTES, ALU, "66 0F38 3F"),
    VPMAXUQ(COMMUTES, ALU, "66 0F38 3F W1 evex"),
    VPANDN(RVM, ALU, "66 0F DF +d"),
    VPSUBB(RVM, ALU, "66 0F F8"),
    VPSUBW(RVM, ALU, "66 0F F9"),
    VPSUBD(RVM, ALU, "66 0F FA"),
    VPSUBQ(RVM, ALU, "66 0F FB EW1"),
    VPSUBSB(RVM, ALU, "66 0F E8"),
    VPSUBSW(RVM, ALU, "66 0F E9"),
    VPSUBUSB(RVM, ALU, "66 0F D8"),
    VPSUBUSW(RVM, ALU, "66 0F D9"),
    VPTERNLOGD(TIED, ALU, "66 0F3A 25 ib evex"),
    VPABSB(RM, ALU, "66 0F38 1C"),
    VPABSW(RM, ALU, "66 0F38 1D"),
    VPABSD(RM, ALU, "66 0F38 1E"),
    VPABSQ(RM, ALU, "66 0F38 1F W1 evex"),
    VPLZCNTD(RM, MULTIPLY, "66 0F38 44 evex"),
    VPLZCNTQ(RM, MULTIPLY, "66 0F38 44 W1 evex"),
    VPOPCNTD(RM, ALU, "66 0F38 55 evex"),
    VPOPCNTQ(RM, ALU, "66 0F38 55 W1 evex"),
    VPMULLW(COMMUTES, MULTIPLY, "66 0F D5"),
    VPMULLD(COMMUTES, MULTIPLY, "66 0F38 40"),
    VPMULLQ(COMMUTES, MULTIPLY, "66 0F38 40 W1 evex"),
    VPMULHW(COMMUTES, MULTIPLY, "66 0F E5"),
    VPMULHUW(COMMUTES, MULTIPLY, "66 0F E4"),
    VPMULDQ(COMMUTES, MULTIPLY, "66 0F38 28 EW1"),
    VPMULUDQ(COMMUTES, MULTIPLY, "66 0F F4 EW1"),
    VPMADDWD(COMMUTES, MULTIPLY, "66 0F F5"),
    VPSADBW(COMMUTES, MULTIPLY, "66 0F F6"),
    VPMADDUBSW(RVM, MULTIPLY, "66 0F38 04"),
    VPSLLW(VM, SHUFFLE, "66 0F 71 /6 ib reg"),
    VPSLLD(VM, SHUFFLE, "66 0F 72 /6 ib reg"),
    VPSLLQ(VM, SHUFFLE, "66 0F 73 /6 EW1 ib reg"),
    VPSRLW(VM, SHUFFLE, "66 0F 71 /2 ib reg"),
    VPSRLD(VM, SHUFFLE, "66 0F 72 /2 ib reg"),
    VPSRLQ(VM, SHUFFLE, "66 0F 73 /2 EW1 ib reg"),
    VPSRAW(VM, SHUFFLE, "66 0F 71 /4 ib reg"),
    VPSRAD(VM, SHUFFLE, "66 0F 72 /4 ib reg"),
    VPSRAQ(VM, SHUFFLE, "66 0F 72 /4 W1 ib evex reg"),
    VPSLLVW(RVM, SHUFFLE, "66 0F38 12 W1 evex"),
    VPSLLVD(RVM, SHUFFLE, "66 0F38 47"),
    VPSLLVQ(RVM, SHUFFLE, "66 0F38 47 W1"),
    VPSRLVW(RVM, SHUFFLE, "66 0F38 10 W1 evex"),
    VPSRLVD(RVM, SHUFFLE, "66 0F38 45"),
    VPSRLVQ(RVM, SHUFFLE, "66 0F38 45 W1"),
    VPSRAVW(RVM, SHUFFLE, "66 0F38 11 W1 evex"),
    VPSRAVD(RVM, SHUFFLE, "66 0F38 46"),
    VPSRAVQ(RVM, SHUFFLE, "66 0F38 46 W1 evex"),

    // Floating point. None commutes: which NaN comes out depends on the order.
    VADDPS(RVM, ALU, "NP 0F 58"),
    VADDPD(RVM, ALU, "66 0F 58 EW1"),
    VSUBPS(RVM, ALU, "NP 0F 5C"),
    VSUBPD(RVM, ALU, "66 0F 5C EW1"),
    VMINPS(RVM, ALU, "NP 0F 5D"),
    VMINPD(RVM, ALU, "66 0F 5D EW1"),
    VMAXPS(RVM, ALU, "NP 0F 5F"),
    VMAXPD(RVM, ALU, "66 0F 5F EW1"),
    VXORPS(RVM, ALU, "NP 0F 57"),
    VXORPD(RVM, ALU, "66 0F 57 EW1"),
    VMULPS(RVM, MULTIPLY, "NP 0F 59"),
    VMULPD(RVM, MULTIPLY, "66 0F 59 EW1"),
    VDIVPS(RVM, SLOW, "NP 0F 5E"),
    VDIVPD(RVM, SLOW, "66 0F 5E EW1"),
    VSQRTPS(RM, SLOW, "NP 0F 51"),
    VSQRTPD(RM, SLOW, "66 0F 51 EW1"),
    VFMADD231PS(TIED, MULTIPLY, "66 0F38 B8"),
    VFMADD231PD(TIED, MULTIPLY, "66 0F38 B8 W1"),
    VFMSUB231PS(TIED, MULTIPLY, "66 0F38 BA"),
    VFMSUB231PD(TIED, MULTIPLY, "66 0F38 BA W1"),
    VFNMADD231PS(TIED, MULTIPLY, "66 0F38 BC"),
    VFNMADD231PD(TIED, MULTIPLY, "66 0F38 BC W1"),
    VFNMSUB231PS(TIED, MULTIPLY, "66 0F38 BE"),
    VFNMSUB231PD(TIED, MULTIPLY, "66 0F38 BE W1"),
    VROUNDPS(RM, MULTIPLY, "66 0F3A 08 ib vex"),
    VROUNDPD(RM, MULTIPLY, "66 0F3A 09 ib vex"),
    VRNDSCALEPS(RM, MULTIPLY, "66 0F3A 08 ib evex"),
    VRNDSCALEPD(RM, MULTIPLY, "66 0F3A 09 W1 ib evex"),
    VCVTDQ2PS(RM, MULTIPLY, "NP 0F 5B"),
    VCVTDQ2PD(RM, MULTIPLY, "F3 0F E6 m/2"),
    VCVTQQ2PS(RM, MULTIPLY, "NP 0F 5B W1 evex"),
    VCVTQQ2PD(RM, MULTIPLY, "F3 0F E6 W1 evex"),
    VCVTPS2PD(RM, MULTIPLY, "NP 0F 5A m/2"),
    VCVTPD2PS(RM, MULTIPLY, "66 0F 5A EW1"),
    VCVTTPS2DQ(RM, MULTIPLY, "F3 0F 5B"),
    VCVTTPD2DQ(RM, MULTIPLY, "66 0F E6 EW1"),
    VCVTTPD2QQ(RM, MULTIPLY, "66 0F 7A W1 evex"),

    // Comparisons into a vector.
    VPCMPEQB(COMMUTES, ALU, "66 0F 74 vex"),
    VPCMPEQW(COMMUTES, ALU, "66 0F 75 vex"),
    VPCMPEQD(COMMUTES, ALU, "66 0F 76 vex"),
    VPCMPEQQ(COMMUTES, ALU, "66 0F38 29 vex"),
    VPCMPGTB(RVM, ALU, "66 0F 64 vex"),
    VPCMPGTW(RVM, ALU, "66 0F 65 vex"),
    VPCMPGTD(RVM, ALU, "66 0F 66 vex"),
    VPCMPGTQ(RVM, ALU, "66 0F38 37 vex"),
    VCMPPS(RVM, ALU, "NP 0F C2 ib vex"),
    VCMPPD(RVM, ALU, "66 0F C2 ib vex"),

    // Mask registers.
    VPCMPB(RVM, MULTIPLY, "66 0F3A 3F ib evex"),
    VPCMPW(RVM, MULTIPLY, "66 0F3A 3F W1 ib evex"),
    VPCMPD(RVM, MULTIPLY, "66 0F3A 1F ib evex"),
    VPCMPQ(RVM, MULTIPLY, "66 0F3A 1F W1 ib evex"),
    VPCMPUB(RVM, MULTIPLY, "66 0F3A 3E ib evex"),
    VPCMPUW(RVM, MULTIPLY, "66 0F3A 3E W1 ib evex"),
    VPCMPUD(RVM, MULTIPLY, "66 0F3A 1E ib evex"),
    VPCMPUQ(RVM, MULTIPLY, "66 0F3A 1E W1 ib evex"),
    VCMPPS_K(RVM, MULTIPLY, "NP 0F C2 ib evex"),
    VCMPPD_K(RVM, MULTIPLY, "66 0F C2 W1 ib evex"),
    VPTESTMB(RVM, MULTIPLY, "66 0F38 26 evex"),
    VPMOVM2B(RM, ALU, "F3 0F38 28 evex reg"),
    VPMOVM2W(RM, ALU, "F3 0F38 28 W1 evex reg"),
    VPMOVM2D(RM, ALU, "F3 0F38 38 evex reg"),
    VPMOVM2Q(RM, ALU, "F3 0F38 38 W1 evex reg"),
    VPMOVB2M(RM, ALU, "F3 0F38 29 evex reg"),
    VPMOVW2M(RM, ALU, "F3 0F38 29 W1 evex reg"),
    VPMOVD2M(RM, ALU, "F3 0F38 39 evex reg"),
    VPMOVQ2M(RM, ALU, "F3 0F38 39 W1 evex reg"),
    KMOVQ(RM, ALU, "F2 0F 92 W1 vex L0 reg"),
    KMOVQ_OUT(RM, ALU, "F2 0F 93 W1 vex L0 reg"),
    KMOVD(RM, ALU, "F2 0F 93 vex L0 reg"),
    KSHIFTRQ(RM, ALU, "66 0F3A 31 W1 ib vex L0 reg"),
    KANDQ(RVM, ALU, "NP 0F 41 W1 vex L1 reg"),
    KORQ(RVM, ALU, "NP 0F 45 W1 vex L1 reg"),
    KXORQ(RVM, ALU, "NP 0F 47 W1 vex L1 reg"),
    PEXT(RVM, MOVE, "F3 0F38 F5 W1 vex L0 reg"),
    BZHI(RMV, MOVE, "NP 0F38 F5 W1 vex L0 reg"),

    // Rotations.
    VPROLD(VM, SHUFFLE, "66 0F 72 /1 ib evex"),
    VPROLQ(VM, SHUFFLE, "66 0F 72 /1 W1 ib evex"),

    // SHA. Without VEX, a memory operand would have to be aligned.
    SHA1RNDS4(LEGACY, MULTIPLY, "NP 0F3A CC ib L0 reg"),
    SHA1NEXTE(LEGACY, MULTIPLY, "NP 0F38 C8 L0 reg"),
    SHA1MSG1(LEGACY, MULTIPLY, "NP 0F38 C9 L0 reg"),
    SHA1MSG2(LEGACY, MULTIPLY, "NP 0F38 CA L0 reg"),
    SHA256RNDS2(LEGACY, MULTIPLY, "NP 0F38 CB L0 reg"),
    SHA256MSG1(LEGACY, MULTIPLY, "NP 0F38 CC L0 reg"),
    SHA256MSG2(LEGACY, MULTIPLY, "NP 0F38 CD L0 reg"),

    // Galois fields and AES.
    VGF2P8AFFINEQB(RVM, MULTIPLY, "66 0F3A CE W1 ib"),
    VGF2P8AFFINEINVQB(RVM, MULTIPLY, "66 0F3A CF W1 ib"),
    VPCLMULQDQ(RVM, MULTIPLY, "66 0F3A 44 ib"),
    VAESENC(RVM, MULTIPLY, "66 0F38 DC"),
    VAESENCLAST(RVM, MULTIPLY, "66 0F38 DD"),
    VAESDEC(RVM, MULTIPLY, "66 0F38 DE"),
    VAESDECLAST(RVM, MULTIPLY, "66 0F38 DF");

    public final Operands operands;
    public final Unit unit;

    @SuppressWarnings("ImmutableEnumChecker") // Its set is unmodifiable.
    public final Encoding encoding;

    Insn(Operands operands, Unit unit, String encoding) {
        this.operands = operands;
        this.unit = unit;
        this.encoding = Encoding.parse(encoding);
    }

    /** One of the forms for 8, 16, 32 and 64-bit lanes, of which the last may be missing. */
    public static Insn forLane(Type lane, Insn... forms) {
        return forms[Integer.numberOfTrailingZeros(lane.bytes())];
    }

    /** The store of one lane of a block. */
    public static Insn storeOfLane(int bytes, int lane) {
        return switch (bytes) {
            case 1 -> VPEXTRB_OUT;
            case 2 -> VPEXTRW_OUT;
            case 4 -> lane == 0 ? VMOVD_OUT : VPEXTRD_OUT;
            case 8 -> lane == 0 ? VMOVQ_OUT : VPEXTRQ_OUT;
            default -> VMOVDQU_OUT;
        };
    }

    public String mnemonic(boolean evex) {
        return name().replaceFirst("_.*", "").toLowerCase(Locale.ROOT) + (evex ? encoding.evexSuffix() : "");
    }
}
