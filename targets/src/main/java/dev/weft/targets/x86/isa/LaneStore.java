package dev.weft.targets.x86.isa;

import dev.weft.lowering.machine.Opcode;

/**
 * A masked store made of plain ones, for where {@code vpmaskmov} is slow or has no form. Unless it packs, a full or empty mask takes a
 * short cut. Otherwise every lane is stored, with no branch to mispredict, and the inactive ones land below the stack
 * pointer.
 *
 * <p>The operands are the mask as a bit for each byte, the vector, and its high half if it has one.
 *
 * @param packs whether the active lanes go side by side
 */
public record LaneStore(int laneBytes, int size, boolean packs) implements Opcode {
    @Override
    public String mnemonic() {
        return "cmov+" + Insn.storeOfLane(laneBytes, 1).mnemonic(false);
    }

    public int lanes() {
        return size / laneBytes;
    }
}
