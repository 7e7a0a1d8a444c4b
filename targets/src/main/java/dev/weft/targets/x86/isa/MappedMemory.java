package dev.weft.targets.x86.isa;

import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Memory outside the heap may be a mapped file, and any access to it may fault. HotSpot then skips the instruction, and
 * throws {@code InternalError} a little later. So only plain moves may touch such memory:
 *
 * <ul>
 *   <li>HotSpot's decoder finds their end. It misjudges which EVEX instructions have an immediate.
 *   <li>What a skipped move leaves in its register could have been in the file. A skipped extension or comparison could
 *       leave a value outside the range that later code counts on.
 * </ul>
 */
public final class MappedMemory {
    public static final Set<Insn> MOVES = EnumSet.of(
            Insn.VMOVDQU,
            Insn.VMOVDQU8,
            Insn.VMOVD,
            Insn.VMOVQ,
            Insn.VPBROADCASTB,
            Insn.VPBROADCASTW,
            Insn.VPBROADCASTD,
            Insn.VPBROADCASTQ,
            Insn.VBROADCASTI128,
            Insn.VBROADCASTI32X4,
            Insn.VINSERTI128,
            Insn.VMOVDQU_OUT,
            Insn.VMOVDQU8_OUT,
            Insn.VMOVDQU16_OUT,
            Insn.VMOVDQU32_OUT,
            Insn.VMOVDQU64_OUT,
            Insn.VMOVD_OUT,
            Insn.VMOVQ_OUT,
            Insn.VPEXTRB_OUT,
            Insn.VPEXTRW_OUT,
            Insn.VPEXTRD_OUT,
            Insn.VPEXTRQ_OUT,
            Insn.VPMASKMOVD_OUT);

    private MappedMemory() {}

    public static boolean allows(Insn insn, Address address, List<Stream> streams) {
        return streams.get(address.stream()).space() != Space.RAW || MOVES.contains(insn);
    }

    /** Throws if instruction selection broke the rule, which costs the kernel and nothing else. */
    public static Kernel verified(Kernel kernel) {
        for (var statements : List.of(kernel.body(), kernel.epilogue())) {
            for (Instruction instruction : Kernel.instructions(statements)) {
                Address address = instruction.address();
                if (address != null
                        && instruction.opcode() instanceof X86Opcode opcode
                        && !allows(opcode.insn(), address, kernel.streams())) {
                    throw new IllegalStateException(opcode.mnemonic() + " may not touch memory outside the heap");
                }
            }
        }
        return kernel;
    }
}
