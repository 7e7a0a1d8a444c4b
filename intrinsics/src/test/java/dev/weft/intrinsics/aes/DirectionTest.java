package dev.weft.intrinsics.aes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.intrinsics.bits.BitForm;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Against the first round of the example in appendix B of FIPS 197. */
class DirectionTest {
    private static final List<BitForm> START = state("193de3bea0f4e22b9ac68d2ae9f84808");
    private static final List<BitForm> SHIFTED = state("d4bf5d30e0b452aeb84111f11e2798e5");
    private static final List<BitForm> MIXED = state("046681e5e0cb199a48f8d37a2806264c");

    @Test
    void substitutesAndShifts() {
        assertThat(subBytes(Direction.FORWARD, START)).isEqualTo(SHIFTED);
        assertThat(subBytes(Direction.INVERSE, SHIFTED)).isEqualTo(START);
    }

    @Test
    void mixesColumns() {
        assertThat(Direction.FORWARD.mix(SHIFTED)).isEqualTo(MIXED);
        assertThat(Direction.INVERSE.mix(MIXED)).isEqualTo(SHIFTED);
    }

    private static List<BitForm> subBytes(Direction direction, List<BitForm> state) {
        List<BitForm> result = new ArrayList<>(state);
        for (int i = 0; i < state.size(); i++) {
            result.set(direction.shifted(i), BitForm.constant(direction.substitute((int)
                    state.get(i).constant())));
        }
        return result;
    }

    private static List<BitForm> state(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        return IntStream.range(0, bytes.length)
                .mapToObj(i -> BitForm.constant(bytes[i] & 255))
                .toList();
    }
}
