package dev.weft.tests.aes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.harness.Jvm;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

public class AesTest {
    /** Keeps the engines and their callers in the interpreter, from which every call goes to Weft's code at once. */
    private static final String[] ONLY_WEFT_COMPILES = {
        "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,*::*crypt*", "-XX:CompileCommand=exclude,*::process*"
    };

    @TestFactory
    Stream<DynamicTest> host() {
        return run(Jvm.host(), List.copyOf(AesMain.checks().keySet()));
    }

    @TestFactory
    Stream<DynamicTest> withEveryTableChecked() {
        return run(Jvm.host().with("-XX:UseAVX=2", "-Dweft.tables.check=true"), List.of("AESEngine", "AES", "pages"));
    }

    /** Runs some of the checks that {@link AesMain} names, all in one JVM. */
    public static Stream<DynamicTest> run(Jvm jvm, List<String> checks) {
        String output = jvm.with(ONLY_WEFT_COMPILES).onRequest().run(AesMain.class, checks.toArray(String[]::new));
        return checks.stream()
                .map(name -> dynamicTest(name, () -> assertThat(output.lines()).contains(AesMain.PASSED + name)));
    }
}
