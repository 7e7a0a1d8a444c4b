package dev.weft.intrinsics.aes;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.lowering.ir.AesField;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.List;

/** The steps of a round as FIPS 197 defines them. Byte {@code 4 * column + row} of a block is that cell of the state. */
enum Direction {
    FORWARD(Op.AES_SUB, Op.AES_MIX, 1, List.of(2, 3, 1, 1)),
    INVERSE(Op.AES_INVERSE_SUB, Op.AES_INVERSE_MIX, -1, List.of(14, 11, 13, 9));

    static final int ROWS = 4;
    static final int BLOCK_BYTES = 16;
    static final int BOX_SIZE = 256;

    private static final int[] INVERSE_BOX = new int[BOX_SIZE];

    static {
        for (int x = 0; x < BOX_SIZE; x++) {
            INVERSE_BOX[AesField.sBox(x)] = x;
        }
    }

    private final Op subOp;
    private final Op mixOp;
    private final int shift;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Integer> coefficients;

    Direction(Op subOp, Op mixOp, int shift, List<Integer> coefficients) {
        this.subOp = subOp;
        this.mixOp = mixOp;
        this.shift = shift;
        this.coefficients = coefficients;
    }

    Op subOp() {
        return subOp;
    }

    Op mixOp() {
        return mixOp;
    }

    Direction opposite() {
        return this == FORWARD ? INVERSE : FORWARD;
    }

    int substitute(int x) {
        return this == FORWARD ? AesField.sBox(x) : INVERSE_BOX[x];
    }

    /** Where ShiftRows moves a byte to. */
    int shifted(int position) {
        return Math.floorMod(position - shift * ROWS * (position % ROWS), BLOCK_BYTES);
    }

    /** The factor with which MixColumns adds one row of a column to another. */
    int coefficient(int fromRow, int toRow) {
        return coefficients.get(Math.floorMod(fromRow - toRow, ROWS));
    }

    List<BitForm> mix(List<BitForm> state) {
        List<BitForm> mixed = new ArrayList<>();
        for (int position = 0; position < BLOCK_BYTES; position++) {
            int toRow = position % ROWS;
            BitForm sum = BitForm.ZERO;
            for (int row = 0; row < ROWS; row++) {
                int factor = coefficient(row, toRow);
                sum = sum.xor(state.get(position - toRow + row).map(x -> AesField.multiply((int) x, factor)));
            }
            mixed.add(sum);
        }
        return mixed;
    }
}
