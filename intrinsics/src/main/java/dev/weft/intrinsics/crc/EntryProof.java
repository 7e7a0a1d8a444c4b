package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.List;
import java.util.Optional;

/**
 * Proves that an update is a CRC's whatever its polynomial, and so with no matrix to compare. A table entry is the CRC of
 * its index, and {@code crc(s, p, b) == crc(0, p, leaving(s) ^ b) ^ staying(s)} for every p. What remains is to show that
 * the bits around the entry are those of that identity.
 */
final class EntryProof {
    private EntryProof() {}

    static Optional<CrcStep> prove(Node state, Node next, BitForms forms) {
        BitForm update = forms.of(next);
        return update.terms().stream()
                .map(BitForm.Term::input)
                .filter(input -> input.is(Op.CRC)
                        && input.args().size() == 3
                        && input.arg(0).isConstant(0))
                .findFirst()
                .flatMap(entry -> Register.allWithin(
                                Math.min(state.type().bits(), entry.type().bits()))
                        .filter(register -> register.reflected() == (entry.immediate() != 0))
                        .flatMap(register -> as(register, state, update, entry, forms).stream())
                        .findFirst());
    }

    private static Optional<CrcStep> as(Register register, Node state, BitForm update, Node entry, BitForms forms) {
        int shift = register.shiftIn(entry.type().bits());
        Node polynomial = entry.arg(1);
        BitForm old = BitForms.opaque(state);
        BitForm expected = BitForms.opaque(entry)
                .map(bits -> bits >>> shift)
                .xor(old.map(bits -> register.staying(bits, Byte.SIZE)));
        BitForm data = forms.of(entry.arg(2)).xor(old.map(bits -> register.leaving(bits, Byte.SIZE)));
        List<InputByte> bytes = List.copyOf(data.columnsByByte().keySet());
        boolean proved = polynomial.isInvariant()
                && (forms.of(polynomial).possible() & ~(register.mask() << shift)) == 0
                && update.xor(expected).mask(register.mask()).equals(BitForm.ZERO)
                && bytes.size() == 1
                && !data.reads(state)
                && data.equals(BitForms.opaque(bytes.getFirst().input())
                        .byteAt(bytes.getFirst().index()));
        if (!proved) {
            return Optional.empty();
        }
        Node wide = polynomial.to(Op.ZEXT, Type.I64).apply(Op.SHL, register.shiftIn(Long.SIZE) - shift);
        return CrcStep.of(state, update, register, wide, 0, bytes);
    }
}
