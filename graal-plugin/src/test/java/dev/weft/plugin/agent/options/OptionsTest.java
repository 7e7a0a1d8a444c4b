package dev.weft.plugin.agent.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.target.Feature;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    private static Options parse(String... settings) {
        Properties properties = new Properties();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            properties.setProperty(parts[0], parts[1]);
        }
        return Options.parse(properties);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weft.reprot=x             | did you mean weft.report?
            weft.contract=x           | did you mean weft.fp.contract?
            weft.log=ture             | did you mean true?
            weft.log=                 | did you mean true?
            weft.auto=no              | did you mean false?
            weft.report=              | needs a path
            weft.features=gfni        | did you mean +gfni?
            weft.features=+avx2,-gnfi | did you mean -gfni?
            weft.include=com/acme/*   | did you mean com.acme.*?
            weft.exclude=a.B::c       | did you mean a.B#c?
            weft.exclude=a.B,,a.C     | is not a pattern
            weft.fp.reorder=a.B#c     | did you mean a.B?
            weft.print=narowing       | did you mean narrowing?
            weft.disable=pairs,afine  | did you mean affine?
            weft.disable=streams      | the optional passes are
            weft.timeout=0            | milliseconds
            """)
    void aFaultNamesThePropertyAndTheNearestValidSpelling(String setting, String message) {
        assertThatThrownBy(() -> parse(setting))
                .isInstanceOf(BadOptionException.class)
                .hasMessageContainingAll(setting.split("=", 2)[0], message);
    }

    @ParameterizedTest
    @CsvSource({
        "com.acme.deep.Codec, run, true",
        "com.acmeX.Codec, run, false",
        "com.acme.Slow, run, false",
        "com.acme.Slower, run, true",
        "org.Codec$Inner, <init>, true",
        "org.Codec$Inner, encode, false"
    })
    void exclusionWinsOverInclusion(String className, String method, boolean allowed) {
        Options options = parse("weft.include=com.acme.*, org.Codec$Inner#<init>", "weft.exclude=*.Slow");
        assertThat(options.allows(className, method)).isEqualTo(allowed);
    }

    @Test
    void floatingPointFreedomNeverReachesTheJdk() {
        var rounding = parse("weft.fp.contract=*", "weft.fp.reorder=com.acme.Sums,java.*")
                .settings()
                .rounding();
        assertThat(rounding.apply("com.acme.Sums")).isEqualTo(Rounding.REORDER);
        assertThat(rounding.apply("Unpackaged")).isEqualTo(Rounding.CONTRACT);
        assertThat(rounding.apply("java.util.DoubleSummaryStatistics")).isEqualTo(Rounding.STRICT);
        assertThat(rounding.apply("sun.java2d.marlin.Curve")).isEqualTo(Rounding.STRICT);
        assertThat(parse().settings().rounding().apply("com.acme.Sums")).isEqualTo(Rounding.STRICT);
    }

    @Test
    void valuesArriveWhereTheyAreUsed() {
        Options options = parse("weft.features=+gfni,-fma", "weft.tables.check=false", "weft.report=r-%p.jsonl");
        assertThat(options.features()).isEqualTo(Map.of(Feature.GFNI, true, Feature.FMA, false));
        assertThat(options.settings().alwaysCheckTables()).isFalse();
        assertThat(parse().settings().alwaysCheckTables()).isTrue();
        assertThat(options.report())
                .contains(Path.of("r-" + ProcessHandle.current().pid() + ".jsonl"));
    }

    @Test
    void everyPropertyIsDocumented() {
        assertThat(Path.of(System.getProperty("project.root"), "docs", "options.md"))
                .content()
                .contains(Options.NAMES);
    }
}
