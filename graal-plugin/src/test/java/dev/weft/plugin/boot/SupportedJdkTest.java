package dev.weft.plugin.boot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SupportedJdkTest {
    @ParameterizedTest
    @CsvSource({
        "21.0.8, false",
        "25, false",
        "25.0.1+8, false",
        "25.0.2+10, true",
        "25.0.3+9-LTS, true",
        "25.0.11, true",
        "26.0.3, false"
    })
    void onlyJdk25FromItsSecondUpdateOnIsServed(String version, boolean served) {
        assertThat(SupportedJdk.obstacle(Runtime.Version.parse(version), true).isEmpty())
                .isEqualTo(served);
    }
}
