package dev.weft.tests.aes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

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
        return run(Jvm.host().with("-XX:UseAVX=2", "-Dweft.tables.check=true"), List.of("AESEngine", "pages"));
    }

    @Test
    void noKeyOrDataIsWrittenDown(@TempDir Path directory) throws IOException {
        String log = Jvm.host()
                .with(ONLY_WEFT_COMPILES)
                .with("-Dweft.log=true", "-Dweft.dump=" + directory, "-Dweft.report=" + directory.resolve("report"))
                .onRequest()
                .run(AesMain.class, "FourTables");
        assertThat(log).contains(AesMain.PASSED);

        StringBuilder written = new StringBuilder(log);
        try (Stream<Path> files = Files.list(directory)) {
            List<Path> reportAndDumps = files.toList();
            assertThat(reportAndDumps).hasSize(5);
            for (Path file : reportAndDumps) {
                written.append(Files.readString(file, ISO_8859_1));
            }
        }
        ByteBuffer secrets = ByteBuffer.wrap(Vectors.bytes(Vectors.KEY_128 + Vectors.MESSAGE));
        while (secrets.hasRemaining()) {
            int word = secrets.getInt();
            for (int secret : List.of(word, Integer.reverseBytes(word))) {
                String raw = new String(ByteBuffer.allocate(4).putInt(secret).array(), ISO_8859_1);
                assertThat(written).doesNotContain(raw, Integer.toHexString(secret), Integer.toString(secret));
            }
        }
    }

    /** Runs some of the checks that {@link AesMain} names, all in one JVM. */
    public static Stream<DynamicTest> run(Jvm jvm, List<String> checks) {
        String output = jvm.with(ONLY_WEFT_COMPILES).onRequest().run(AesMain.class, checks.toArray(String[]::new));
        return checks.stream()
                .map(name -> dynamicTest(name, () -> assertThat(output.lines()).contains(AesMain.PASSED + name)));
    }
}
