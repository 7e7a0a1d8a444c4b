package dev.weft.intrinsics.affine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.AesField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InversionTest {
    private final Random random = new Random(1);

    @Test
    void anyTwoMapsAroundAReciprocalAreFound() {
        for (int i = 0; i < 200; i++) {
            List<Long> table = randomBox(i % 2 == 0 ? 1 : 0x0100_0401_0101L);
            Inversion inversion = Inversion.of(table).orElseThrow();

            // Three reciprocals that add up to a fourth must have entries that do.
            long[] byReciprocal = new long[256];
            IntStream.range(0, 256).forEach(x -> byReciprocal[AesField.reciprocal(inversion.apply(x))] = table.get(x));
            for (int a = 0; a < 256; a++) {
                int b = random.nextInt(256);
                assertThat(byReciprocal[a] ^ byReciprocal[b] ^ byReciprocal[0]).isEqualTo(byReciprocal[a ^ b]);
            }
        }
    }

    @Test
    void nearMissesAreRefused() {
        for (int i = 0; i < 100; i++) {
            List<Long> table = randomBox(1);
            Collections.swap(table, i, 100 + random.nextInt(156));
            assertThat(Inversion.of(table)).isEmpty();
            table.set(i, 256L);
            assertThat(Inversion.of(table)).isEmpty();
        }
        assertThat(Inversion.of(LongStream.range(0, 256).boxed().toList())).isEmpty();
        assertThat(Inversion.of(Collections.nCopies(256, 5L))).isEmpty();
    }

    /** @param spread copies an entry to places that do not overlap */
    private List<Long> randomBox(long spread) {
        ByteMap first = randomPermutation();
        ByteMap last = randomPermutation();
        int before = random.nextInt(256);
        int after = random.nextInt(256);
        return new ArrayList<>(IntStream.range(0, 256)
                .map(x -> AesField.reciprocal((int) first.imageOf(x) ^ before))
                .mapToObj(x -> (last.imageOf(x) ^ after) * spread)
                .toList());
    }

    private ByteMap randomPermutation() {
        return Stream.generate(() -> new ByteMap(random.nextLong()))
                .filter(map -> map.inverse().isPresent())
                .findFirst()
                .orElseThrow();
    }
}
