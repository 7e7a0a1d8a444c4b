package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Proves that an update is a CRC's by comparing their matrices. The polynomial is one of the columns. */
final class MatrixProof {
    private final Node state;
    private final BitForm next;
    private final long[] stateColumns;
    private final Map<InputByte, long[]> dataColumns;

    private MatrixProof(Node state, BitForm next) {
        this.state = state;
        this.next = next;
        this.stateColumns = new long[state.type().bits()];
        next.terms().stream()
                .filter(term -> term.input().equals(state))
                .forEach(term -> stateColumns[term.bit()] = term.column());
        this.dataColumns = next.columnsByByte();
        dataColumns.keySet().removeIf(from -> from.input().equals(state));
    }

    static Optional<CrcStep> prove(Node state, BitForm next) {
        MatrixProof proof = new MatrixProof(state, next);
        return Register.allWithin(state.type().bits())
                .flatMap(register -> proof.dataColumns.values().stream()
                        .map(last -> new Crc(register, last[register.lastBit()] & register.mask())))
                .flatMap(crc -> proof.as(crc).stream())
                .findFirst();
    }

    private Optional<CrcStep> as(Crc crc) {
        List<InputByte> data = orderOfData(crc);
        if (crc.polynomial() == 0 || data.size() < dataColumns.size() || !movesStateAs(crc) || isPlainSum(crc)) {
            return Optional.empty();
        }
        Register register = crc.register();
        long constant = next.constant() & register.mask();
        long inversion = constant == 0 ? 0 : register.mask();
        Node polynomial = state.graph().constant(Type.I64, crc.polynomial() << register.shiftIn(Long.SIZE));
        return constant == (crc.afterZeros(inversion, data.size()) ^ inversion)
                ? CrcStep.of(state, next, register, polynomial, inversion, data)
                : Optional.empty();
    }

    /** The bytes that act as the last ones of the CRC's input, as far back as there are any. */
    private List<InputByte> orderOfData(Crc crc) {
        Map<InputByte, long[]> unplaced = new LinkedHashMap<>(dataColumns);
        List<InputByte> backwards = new ArrayList<>();
        while (true) {
            Optional<InputByte> found = unplaced.entrySet().stream()
                    .filter(candidate -> entersAs(crc, candidate.getValue(), backwards.size()))
                    .map(Map.Entry::getKey)
                    .findFirst();
            if (found.isEmpty()) {
                return List.copyOf(backwards.reversed());
            }
            unplaced.remove(found.get());
            backwards.add(found.get());
        }
    }

    private static boolean entersAs(Crc crc, long[] columns, int following) {
        long mask = crc.register().mask();
        return IntStream.range(0, Byte.SIZE)
                .allMatch(bit -> (columns[bit] & mask) == crc.afterZeros(crc.update(0, 1 << bit), following));
    }

    /** An XOR of whole words is a CRC too, by {@code x^width + 1}, but a reduction does it faster. */
    private boolean isPlainSum(Crc crc) {
        return IntStream.range(0, crc.register().width())
                .allMatch(bit -> crc.afterZeros(1L << bit, dataColumns.size()) == 1L << bit);
    }

    private boolean movesStateAs(Crc crc) {
        long mask = crc.register().mask();
        return IntStream.range(0, stateColumns.length)
                .allMatch(bit -> (stateColumns[bit] & mask) == crc.afterZeros((1L << bit) & mask, dataColumns.size()));
    }
}
