package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.lowering.ir.Node;
import java.util.List;
import java.util.Optional;

/**
 * An update that is proved to feed some bytes to a CRC in the low bits of a variable.
 *
 * @param polynomial an invariant I64, as it would be XORed into a register of 64 bits
 * @param inversion what the variable's bits are XORed with to give the register: none, or all
 * @param data in the order that the CRC takes them
 * @param padding the bits above the register, where they are constant
 * @param lag after how many updates the bits above the register are right, whatever they were. It is 0 if they are
 *     constant, and more for code that masks a 16-bit register only once the loop is over.
 */
record CrcStep(Register register, Node polynomial, long inversion, List<InputByte> data, long padding, int lag) {

    /** The step, unless the bits above the register have a memory of their own. */
    static Optional<CrcStep> of(
            Node state, BitForm next, Register register, Node polynomial, long inversion, List<InputByte> data) {
        long above = ~register.mask();
        long wrong = (next.varying() & above) == 0 ? 0 : above;
        for (int lag = 0; lag <= state.type().bits(); lag++) {
            if (wrong == 0) {
                return Optional.of(new CrcStep(register, polynomial, inversion, data, next.constant() & above, lag));
            }
            long spread = 0;
            for (BitForm.Term term : next.terms()) {
                spread |= term.input().equals(state) && ((wrong >>> term.bit()) & 1) != 0 ? term.column() : 0;
            }
            wrong = spread;
        }
        return Optional.empty();
    }
}
