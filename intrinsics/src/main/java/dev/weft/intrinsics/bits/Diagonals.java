package dev.weft.intrinsics.bits;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import java.util.Map;
import java.util.TreeMap;

/** Any linear map as plain operations: each diagonal of its matrix is a shift and a mask. */
public final class Diagonals {
    private Diagonals() {}

    /** How many shifts, that by zero included, a map with at most 32 inputs and outputs takes. */
    public static int count(long[] columns) {
        long shifts = 0;
        for (int from = 0; from < columns.length; from++) {
            shifts |= columns[from] << (columns.length - from);
        }
        return Long.bitCount(shifts);
    }

    /** The XOR of {@code columns[j]} for each bit {@code j} that is set in {@code x}, in the type of {@code x}. */
    public static Node apply(Node x, long[] columns) {
        Map<Integer, Long> maskByShift = new TreeMap<>();
        for (int from = 0; from < columns.length; from++) {
            for (long rest = columns[from]; rest != 0; rest &= rest - 1) {
                maskByShift.merge(Long.numberOfTrailingZeros(rest) - from, Long.lowestOneBit(rest), Long::sum);
            }
        }
        long ones = x.type().unsigned(-1);
        Node sum = x.constant(0);
        for (Map.Entry<Integer, Long> diagonal : maskByShift.entrySet()) {
            int shift = diagonal.getKey();
            long mask = diagonal.getValue();
            Node shifted = shift < 0 ? x.apply(Op.USHR, -shift) : x.apply(Op.SHL, shift);
            long surviving = shift < 0 ? ones >>> -shift : (ones << shift) & ones;
            sum = sum.apply(Op.XOR, mask == surviving ? shifted : shifted.apply(Op.AND, mask));
        }
        return sum;
    }
}
