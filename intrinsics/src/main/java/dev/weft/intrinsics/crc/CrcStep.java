package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.lowering.ir.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The proof that an update feeds some bytes to a CRC in the low bits of a variable: the two have the same matrix.
 *
 * @param inversion what the variable's bits are XORed with to give the register: none, or all
 * @param data in the order that the CRC takes them
 * @param padding the bits above the register, where they are constant
 * @param lag after how many updates the bits above the register are right, whatever they were. It is 0 if they are
 *     constant, and more for code that masks a 16-bit register only once the loop is over.
 */
record CrcStep(Crc crc, long inversion, List<InputByte> data, long padding, int lag) {

    static Optional<CrcStep> prove(Node state, BitForm next) {
        Update update = Update.of(state, next);
        for (int width = state.type().bits(); width >= Byte.SIZE; width--) {
            long mask = -1L >>> (Long.SIZE - width);
            for (long[] last : update.data().values()) {
                // The last bit to enter leaves just the polynomial behind.
                Crc reflected = new Crc(width, last[Byte.SIZE - 1] & mask, true);
                Crc forward = new Crc(width, last[0] & mask, false);
                Optional<CrcStep> step = update.as(reflected).or(() -> update.as(forward));
                if (step.isPresent()) {
                    return step;
                }
            }
        }
        return Optional.empty();
    }

    /** A form's columns, split into those of the state's bits and those of everything else. */
    private record Update(BitForm next, List<Long> state, Map<InputByte, long[]> data) {
        static Update of(Node state, BitForm next) {
            long[] columns = new long[state.type().bits()];
            next.terms().stream()
                    .filter(term -> term.input().equals(state))
                    .forEach(term -> columns[term.bit()] = term.column());
            Map<InputByte, long[]> data = next.columnsByByte();
            data.keySet().removeIf(from -> from.input().equals(state));
            return new Update(next, LongStream.of(columns).boxed().toList(), data);
        }

        Optional<CrcStep> as(Crc crc) {
            List<InputByte> order = orderOfData(crc);
            if (crc.polynomial() == 0 || order.size() < data.size() || !movesStateAs(crc)) {
                return Optional.empty();
            }
            long constant = next.constant() & crc.mask();
            long inversion = constant == 0 ? 0 : crc.mask();
            OptionalInt lag = lagAbove(crc.mask());
            if (constant != (crc.afterZeros(inversion, data.size()) ^ inversion) || lag.isEmpty()) {
                return Optional.empty();
            }
            return Optional.of(new CrcStep(crc, inversion, order, next.constant() & ~crc.mask(), lag.getAsInt()));
        }

        /** The bytes that act as the last ones of the CRC's input, as far back as there are any. */
        private List<InputByte> orderOfData(Crc crc) {
            Map<InputByte, long[]> unplaced = new LinkedHashMap<>(data);
            List<InputByte> backwards = new ArrayList<>();
            while (true) {
                int following = backwards.size();
                Optional<InputByte> found = unplaced.entrySet().stream()
                        .filter(candidate -> entersAs(crc, candidate.getValue(), following))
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
            return IntStream.range(0, Byte.SIZE)
                    .allMatch(bit -> (columns[bit] & crc.mask()) == crc.afterZeros(crc.update(0, 1 << bit), following));
        }

        private boolean movesStateAs(Crc crc) {
            return IntStream.range(0, state.size())
                    .allMatch(bit ->
                            (state.get(bit) & crc.mask()) == crc.afterZeros((1L << bit) & crc.mask(), data.size()));
        }

        private OptionalInt lagAbove(long register) {
            long wrong = (next.varying() & ~register) == 0 ? 0 : ~register;
            for (int lag = 0; lag <= state.size(); lag++) {
                if (wrong == 0) {
                    return OptionalInt.of(lag);
                }
                long spread = 0;
                for (int bit = 0; bit < state.size(); bit++) {
                    spread |= -((wrong >>> bit) & 1) & state.get(bit);
                }
                wrong = spread;
            }
            return OptionalInt.empty();
        }
    }
}
