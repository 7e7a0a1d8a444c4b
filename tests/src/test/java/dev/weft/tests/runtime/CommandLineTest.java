package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static final String SOURCE = """
            class Codec {
                static { System.out.println("initializer ran"); }
                static void text(Object[] items) {
                    for (Object item : items) System.out.println(item);
                }
                static void prefix(int[] out) {
                    for (int i = 3; i < out.length; i++) out[i] = out[i - 3] * out[i] + out[i - 1];
                }
                static void mix(byte[] rgb, byte[] out) {
                    for (int i = 0; i < out.length; i++) out[i] = (byte) (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]);
                }
            }
            class Buffers {
                static void pairs(java.nio.ByteBuffer in, byte[] out) {
                    for (int i = 0; i < out.length; i++) out[i] = (byte) (in.get(2 * i) + in.get(2 * i + 1));
                }
            }
            class Missing {}
            class Orphan extends Missing {}
            """;
    private static final String MODULAR_BOOT_LAYER = "jdk.internal.vm.ci,java.instrument,java.logging,jdk.management";

    @TempDir
    static Path directory;

    private static String jar;

    @BeforeAll
    static void buildAJarWithFaults() throws IOException {
        Run.javac(directory.resolve("Codec.java"), SOURCE, "-g");
        Files.writeString(directory.resolve("Damaged.class"), "not a class");
        jar = directory.resolve("library.jar").toString();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(Path.of(jar)))) {
            for (String name : List.of("Codec.class", "Orphan.class", "Damaged.class")) {
                out.putNextEntry(new ZipEntry(name));
                Files.copy(directory.resolve(name), out);
            }
        }
    }

    @Test
    void explainListsAJarBestFirstPastItsFaultsAndRunsNoneOfIt() throws IOException {
        Path truncated = Files.writeString(directory.resolve("truncated.jar"), "PK");
        Run run = Run.weft("explain", "--cpu", "haswell", truncated.toString(), jar)
                .succeeded();
        assertThat(run.out())
                .containsSubsequence(
                        "Codec#mix, line 10", "optimized", "Codec#prefix, line 7", "declined", "Codec#text", "1 of 3")
                .doesNotContain("initializer ran");
        assertThat(run.err())
                .hasLineCount(3)
                .contains("truncated.jar is damaged", "Damaged cannot be loaded", "Orphan needs Missing");
    }

    @Test
    void explainRefusesAHugeClassFileUnreadAndListsTheRest(@TempDir Path unpacked) throws IOException {
        String huge = jarWithAHugeEntry("huge.jar", "Missing.class");
        String manifest = jarWithAHugeEntry("manifest.jar", "META-INF/MANIFEST.MF");
        try (RandomAccessFile sparse =
                new RandomAccessFile(unpacked.resolve("Loose.class").toFile(), "rw")) {
            sparse.setLength(3L << 30);
        }
        Run run = Run.weft("explain", huge, manifest, unpacked.toString(), jar).succeeded();
        assertThat(run.out()).contains("Codec#mix");
        assertThat(run.err().lines())
                .filteredOn(line -> line.endsWith("the limit for a class file is 16 MB"))
                .extracting(line -> line.split(" ", -1)[1])
                .containsExactly("Loose", "Missing", "Orphan");
        assertThat(run.err()).containsPattern("manifest.jar is damaged.*MANIFEST.MF");
    }

    private static String jarWithAHugeEntry(String name, String entry) throws IOException {
        Path file = directory.resolve(name);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(file))) {
            out.putNextEntry(new ZipEntry(entry));
            out.write(new byte[20 << 20]);
        }
        return file.toString();
    }

    @ParameterizedTest
    @CsvSource({"haswell, vpshufb", "cortex-a57, ld3", "cortex-a15, vld3"})
    void explainShowsTheInstructionsForAnyCpu(String cpu, String instruction) {
        assertThat(Run.weft("explain", "--cp", jar, "--cpu", cpu, "--instructions", "Codec#mix")
                        .succeeded()
                        .out())
                .contains(instruction)
                .doesNotContain("prefix", "initializer ran");
    }

    @Test
    void explainSeesThroughBuffersAndListsOnlyWhatWasNamed() {
        assertThat(Run.weft("explain", "--cp", directory.toString(), "Buffers")
                        .succeeded()
                        .out())
                .contains("1 of 1 optimized");
    }

    @Test
    void explainTakesADirectoryAndSaysHowToReachNestedClasses(@TempDir Path unpacked) throws IOException {
        Path nest = Files.createDirectories(unpacked.resolve("BOOT-INF/classes"));
        Files.copy(directory.resolve("Codec.class"), nest.resolve("Codec.class"));
        Files.copy(directory.resolve("Missing.class"), unpacked.resolve("Missing.class"));
        assertThat(Run.weft("explain", unpacked.toString()).succeeded().err())
                .hasLineCount(1)
                .contains("explain BOOT-INF/classes with --cp 'BOOT-INF/lib/*'");
    }

    @Test
    void noCommandGetsTheHelpAndTheVersionIsKnown() {
        assertThat(Run.weft().succeeded().out()).contains("explain", "flag");
        assertThat(Run.weft("--version").succeeded().out()).matches("weft \\d\\S+\n");
    }

    /** Test runners pass -ea, and a modular application's boot layer has only part of the JDK. */
    @Test
    void assertionsAndASmallBootLayerDoNotStopGraal() {
        assertThat(Run.java(Pixels.class, "-ea", "--limit-modules=" + MODULAR_BOOT_LAYER)
                        .succeeded()
                        .out())
                .contains("installed");
    }

    @Test
    void aRuntimeWithoutGraalsModulesGetsOneLine() {
        Path home = directory.resolve("linked");
        Run.of(Run.command(
                        Path.of(System.getProperty("java.home"), "bin", "jlink"),
                        "--add-modules=jdk.internal.vm.ci,java.instrument,java.logging",
                        "--output=" + home))
                .succeeded();
        String flag = Run.weft("flag").succeeded().out().strip();
        assertThat(Run.of(Run.command(home.resolve("bin/java"), flag, "--version"))
                        .succeeded()
                        .err())
                .hasLineCount(1)
                .startsWith("weft: off:")
                .contains("--add-modules jdk.management,jdk.unsupported");
    }

    @Test
    void explainRunsInitializersWhenAsked() {
        assertThat(Run.weft("explain", "--initialize", "--cp", jar, "Codec")
                        .succeeded()
                        .out())
                .contains("initializer ran", "Codec#mix");
    }

    @ParameterizedTest
    @CsvSource({
        "explian, did you mean explain?",
        "flag --top, --top-tier",
        "java -XX:VMOptionsFile=mine, only one",
        "explain --cpus haswell Codec, did you mean --cpu?",
        "explain --cp JAR --cpu znver44 Codec, did you mean znver4?",
        "explain --cp JAR Codex, did you mean Codec?",
        "explain --cp JAR Codec#mixx, did you mean mix?",
        "explain --cp /no/such.jar Codec, /no/such.jar"
    })
    void aBadCommandLineGetsOneLine(String words, String message) {
        assertThat(Run.weft(words.replace("JAR", jar).split(" ", -1)).onlyError())
                .contains(message);
    }

    @Test
    void aJdkWithoutJvmciIsRefusedBeforeItCanRejectTheOptions() throws IOException {
        Path home = Files.createDirectories(directory.resolve("small-jdk/bin")).getParent();
        Files.createFile(
                home.resolve("bin/java"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"25.0.3\"\nMODULES=\"java.base\"\n");
        ProcessBuilder flag = Run.command(Run.WEFT, "flag");
        flag.environment().put("WEFT_JAVA_HOME", home.toString());
        assertThat(Run.of(flag).onlyError()).contains("jdk.internal.vm.ci");
    }

    @Test
    void theOptionsFileNeverGoesWhereOthersCanWrite() throws IOException {
        Path open = Files.createDirectories(directory.resolve("cache/weft"));
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
        ProcessBuilder flag = Run.command(Run.WEFT, "flag");
        flag.environment().put("XDG_CACHE_HOME", open.getParent().toString());
        String printed = Run.of(flag).succeeded().out();

        assertThat(printed).matches("-XX:VMOptionsFile=/\\S+\n");
        assertThat(Files.getPosixFilePermissions(
                        Path.of(printed.strip().split("=", 2)[1]).getParent()))
                .doesNotContain(PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE);
        assertThat(open).isEmptyDirectory();
    }

    @Test
    void theTopTierReordersSumsWhenAllowed() {
        Run.of(Run.command(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        Run.weft("flag", "--top-tier").succeeded().out().strip(),
                        "-ea:jdk.graal.compiler.phases...",
                        "-XX:ReservedCodeCacheSize=200m", // With this, the agent starts JVMCI.
                        "-Djdk.graal.GraalCompileOnly=UntilReordered.sum",
                        "-Dweft.fp.reorder=" + UntilReordered.class.getName(),
                        "-cp",
                        Run.TEST_CLASSES,
                        UntilReordered.class.getName()))
                .succeeded();
    }

    @Test
    void theZipWorksFromAPathWithSpaces() throws IOException {
        Path zip;
        try (Stream<Path> files = Files.list(Jvm.PROJECT_ROOT.resolve("graal-plugin/target"))) {
            zip = files.filter(file -> file.toString().endsWith(".zip"))
                    .findFirst()
                    .orElseThrow();
        }
        Path home = directory.resolve("a path with spaces");
        Run.of(Run.command(Path.of("unzip"), "-q", zip.toString(), "-d", home.toString()))
                .succeeded();
        Path weft = home.resolve("bin/weft");
        assertThat(home.resolve("THIRD-PARTY-NOTICES.md")).content().contains("Classpath Exception");

        assertThat(Run.of(Run.command(weft, "demo")).succeeded().out())
                .containsPattern("(?s)Whole jobs.*QR code.*\\dx  match.*Single loops.*luminance.*\\dx  match");
        // Whether the sample is faster is a matter of timing, so the exit status is not.
        assertThat(Run.of(Run.command(weft, "doctor")).out())
                .containsSubsequence("JDK:", "Collector:", "CPU:", "Features:", "Sample:", "Verdict:");

        ProcessBuilder java = Run.command(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-cp",
                Run.TEST_CLASSES,
                Pixels.class.getName());
        java.environment()
                .put(
                        "JAVA_TOOL_OPTIONS",
                        Run.of(Run.command(weft, "flag")).out().strip());
        assertThat(Run.of(java).succeeded().out()).contains("installed");
    }
}
