package dev.weft.tests.aes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

public class AesTest {
    /** Keeps the engines and their callers in the interpreter, from which every call goes to Weft's code at once. */
    private static final String[] ONLY_WEFT_COMPILES = {
        "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,*::*crypt*", "-XX:CompileCommand=exclude,*::process*"
    };

    private static final Pattern ENDING = Pattern.compile("(?s)vmovdqu\\t%xmm\\d+, \\w*\\(%r(?!sp).*?retq");

    private static final String PROVED_TABLES = "-Dweft.tables.check=false";

    /** Checking their four round tables for a single block costs about what the instructions save. */
    private static final List<String> LARGE_TABLES = List.of("AESFastEngine", "AES", "FourTables", "FlatTable");

    @TestFactory
    Stream<DynamicTest> host() {
        return run(
                Jvm.host(),
                AesMain.checks().keySet().stream()
                        .filter(name -> !LARGE_TABLES.contains(name)
                                && !ModeChecks.all().containsKey(name))
                        .toList());
    }

    /** In a JVM of their own, where no engine has code by the block. */
    @TestFactory
    Stream<DynamicTest> modes() {
        return run(
                Jvm.host().interpreting("org.bouncycastle.*::*", "dev.weft.tests.aes.*::*"),
                List.copyOf(ModeChecks.all().keySet()));
    }

    @TestFactory
    Stream<DynamicTest> withProvedTables() {
        return run(
                Jvm.host().with("-XX:UseAVX=2", PROVED_TABLES),
                List.of("AESEngine", "AESFastEngine", "AES", "otherClone"));
    }

    @Test
    void noKeyOrDataIsWrittenDown(@TempDir Path directory) throws IOException {
        String log = Jvm.host()
                .with(ONLY_WEFT_COMPILES)
                .with(
                        PROVED_TABLES,
                        "-Dweft.log=true",
                        "-Dweft.dump=" + directory,
                        "-Dweft.report=" + directory.resolve("report"))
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

    /** The engine keeps its state in fields. From the store of its block to its return there is only a safepoint's test. */
    @Test
    @EnabledOnOs(architectures = {"amd64", "x86_64"})
    void nothingBranchesOnTheState(@TempDir Path directory) throws IOException {
        Jvm jvm = Jvm.host().with(ONLY_WEFT_COMPILES).with(PROVED_TABLES, "-Dweft.dump=" + directory);
        assertThat(jvm.onRequest().run(AesMain.class, "FlatTable")).contains(AesMain.PASSED);
        try (Stream<Path> dumps = Files.list(directory)) {
            assertThat(dumps.toList()).isNotEmpty().allSatisfy(dump -> {
                List<String> endings = ENDING.matcher(disassemble(dump))
                        .results()
                        .map(MatchResult::group)
                        .toList();
                assertThat(endings).isNotEmpty().allSatisfy(ending -> assertThat(ending)
                        .doesNotContainPattern("\\tjn?e\\t"));
            });
        }
    }

    private static String disassemble(Path dump) {
        String object = dump + ".o";
        Command.run(List.of("llvm-objcopy-22", "-Ibinary", "-Oelf64-x86-64", dump.toString(), object))
                .succeeded();
        return Command.run(List.of("llvm-objdump-22", "--no-show-raw-insn", "-D", object))
                .succeeded();
    }

    /** Runs some of the checks that {@link AesMain} names, all in one JVM. */
    public static Stream<DynamicTest> run(Jvm jvm, List<String> checks) {
        String output = jvm.with(ONLY_WEFT_COMPILES).onRequest().run(AesMain.class, checks.toArray(String[]::new));
        return checks.stream()
                .map(name -> dynamicTest(name, () -> assertThat(output.lines()).contains(AesMain.PASSED + name)));
    }
}
