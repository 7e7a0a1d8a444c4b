package dev.weft.targets.x86.isa;

import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** VEX and EVEX encoding. Graal's assembler lacks several of the instructions, and ties the rest to the host's CPU. */
public final class X86Encoder {
    private static final int RSP = 4;
    private static final int RBP = 5;

    /** An operand after register allocation. A register's bank follows from the instruction. */
    public sealed interface Place {}

    public record Register(int number) implements Place {
        public Register {
            if (number < 0 || number > 31) {
                throw new IllegalArgumentException("register " + number + " needs an encoding that Weft lacks");
            }
        }
    }

    public record Memory(Register base, int displacement) implements Place {}

    private X86Encoder() {}

    /** The places are those that {@link Operands} lists, without a tied operand, and then the mask, if any. */
    public static byte[] encode(X86Opcode opcode, List<Place> places, int immediate) {
        Place none = new Register(0);
        Place first = places.getFirst();
        List<Place> fields =
                switch (opcode.insn().operands) {
                    case RM, LEGACY -> List.of(first, none, places.get(1));
                    case RVM, COMMUTES, TIED, RVMR -> places.subList(0, 3);
                    case VM -> List.of(new Register(opcode.insn().encoding.extension()), first, places.get(1));
                    case MR -> List.of(places.get(1), none, first);
                    case MVR -> places.subList(0, 3).reversed();
                    case RMV -> List.of(first, places.get(2), places.get(1));
                    case CLEAR -> List.of(first, first, first);
                };
        int reg = number(fields.get(0));
        int vvvv = number(fields.get(1));
        Place rm = fields.get(2);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        boolean isEvex = opcode.isEvex() || places.stream().anyMatch(place -> number(place) > 15);
        if (isEvex) {
            evexPrefix(
                    out,
                    opcode,
                    reg,
                    vvvv,
                    number(rm),
                    opcode.masking() == Masking.NONE ? 0 : number(places.getLast()));
        } else if (opcode.insn().operands == Operands.LEGACY) {
            legacyPrefix(out, opcode, reg, number(rm));
        } else {
            vexPrefix(out, opcode, reg, vvvv, number(rm));
        }
        out.write(opcode.insn().encoding.opcode());
        modRm(out, reg, rm, isEvex ? opcode.memoryBytes() : 1);
        if (opcode.insn().operands == Operands.RVMR) {
            out.write(number(places.get(3)) << 4);
        } else if (opcode.insn().encoding.has("ib")) {
            out.write(immediate);
        }
        return out.toByteArray();
    }

    /** For the maps 0F38 and 0F3A, with no mandatory prefix. */
    private static void legacyPrefix(ByteArrayOutputStream out, X86Opcode opcode, int reg, int rm) {
        if (reg >= 8 || rm >= 8) {
            out.write(0x40 | (reg >> 3) << 2 | rm >> 3);
        }
        out.write(0x0F);
        out.write(opcode.insn().encoding.map() == 2 ? 0x38 : 0x3A);
    }

    private static void vexPrefix(ByteArrayOutputStream out, X86Opcode opcode, int reg, int vvvv, int rm) {
        Encoding encoding = opcode.insn().encoding;
        int tail = (~vvvv & 15) << 3 | (opcode.size() / 32) << 2 | encoding.prefix();
        if (encoding.map() == 1 && rm < 8 && !encoding.setsW(false)) {
            out.write(0xC5);
            out.write(invertedBit(reg, 3) << 7 | tail);
        } else {
            out.write(0xC4);
            out.write(invertedBit(reg, 3) << 7 | 1 << 6 | invertedBit(rm, 3) << 5 | encoding.map());
            out.write((encoding.setsW(false) ? 1 << 7 : 0) | tail);
        }
    }

    private static void evexPrefix(ByteArrayOutputStream out, X86Opcode opcode, int reg, int vvvv, int rm, int mask) {
        Encoding encoding = opcode.insn().encoding;
        if (!opcode.hasEvexForm()) {
            throw new IllegalArgumentException(opcode + " has no EVEX form");
        }
        out.write(0x62);
        out.write(invertedBit(reg, 3) << 7
                | invertedBit(rm, 4) << 6
                | invertedBit(rm, 3) << 5
                | invertedBit(reg, 4) << 4
                | encoding.map());
        out.write((encoding.setsW(true) ? 1 << 7 : 0) | (~vvvv & 15) << 3 | 1 << 2 | encoding.prefix());
        out.write((opcode.masking() == Masking.ZERO ? 1 << 7 : 0)
                | (opcode.size() / 32) << 5
                | invertedBit(vvvv, 4) << 3
                | mask);
    }

    /** EVEX counts a one-byte displacement in units of the memory operand's size. */
    private static void modRm(ByteArrayOutputStream out, int reg, Place rm, int unit) {
        int low = (reg & 7) << 3 | (number(rm) & 7);
        if (!(rm instanceof Memory(Register base, int displacement))) {
            out.write(0b11 << 6 | low);
            return;
        }
        boolean omitted = displacement == 0 && (base.number() & 7) != RBP;
        boolean small = displacement % unit == 0 && displacement / unit == (byte) (displacement / unit);
        out.write((omitted ? 0b00 : small ? 0b01 : 0b10) << 6 | low);
        if ((base.number() & 7) == RSP) {
            out.write(RSP << 3 | RSP);
        }
        for (int i = 0; i < (omitted ? 0 : small ? 1 : Integer.BYTES); i++) {
            out.write((small ? displacement / unit : displacement) >> (8 * i));
        }
    }

    private static int invertedBit(int number, int bit) {
        return ~number >> bit & 1;
    }

    private static int number(Place place) {
        return switch (place) {
            case Register register -> register.number();
            case Memory memory -> memory.base().number();
        };
    }
}
