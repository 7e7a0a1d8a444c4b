package dev.weft.plugin.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.hotspot.Nmethod;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MentionsTest {
    private final Map<Integer, long[]> metadata = new HashMap<>();
    private int reads;
    private final Mentions mentions = new Mentions(code -> {
        reads++;
        return metadata.get(code.id());
    });

    private static Nmethod code(int id) {
        return new Nmethod(0, id, Nmethod.TOP_TIER, 0, -1);
    }

    private static long method(int number) {
        return 0x7f00_0000_0000L + 88L * number;
    }

    private void compile(int count) {
        Random random = new Random(1);
        for (int id = 1; id <= count; id++) {
            metadata.put(
                    id, random.ints(8, 0, 100).mapToLong(MentionsTest::method).toArray());
        }
    }

    private void askAboutAll(long method) {
        metadata.forEach((id, addresses) -> assertThat(mentions.has(code(id), method))
                .isEqualTo(Arrays.stream(addresses).anyMatch(address -> address == method)));
    }

    @Test
    void isExactWithMoreCodeThanItCanRemember() {
        compile(40_000);
        for (int number = 0; number < 5; number++) {
            askAboutAll(method(number));
        }
    }

    @Test
    void seldomReadsAgain() {
        compile(1000);
        for (int number = 100; number < 120; number++) {
            askAboutAll(method(number));
        }
        assertThat(reads).isBetween(1000, 3000);
    }

    @Test
    void forgetsAReadThatFailed() {
        metadata.put(1, new long[2]);
        assertThat(mentions.has(code(1), method(7))).isFalse();
        metadata.put(1, new long[] {method(6), method(7)});
        assertThat(mentions.has(code(1), method(7))).isTrue();
    }
}
