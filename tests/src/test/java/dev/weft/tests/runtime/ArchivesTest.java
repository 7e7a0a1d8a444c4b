package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.boot.Weft;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import jdk.vm.ci.runtime.JVMCI;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weft beside AOT caches and CDS archives. */
class ArchivesTest {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final List<String> SEEING_JVMCI = List.of(
            "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED",
            "--add-exports=jdk.internal.vm.ci/jdk.vm.ci.runtime=ALL-UNNAMED");

    @TempDir
    static Path directory;

    private static String jar;

    /** Does what each argument says, in turn. */
    static final class Program {
        public static void main(String[] steps) throws IOException, InterruptedException {
            Method mix = Pixels.method(Pixels.class, "mix");
            for (String step : steps) {
                switch (step) {
                    case "takeover" -> Pixels.main(steps);
                    case "request" -> {
                        Weft.optimize(mix);
                        System.out.println(Weft.isInstalled(mix) ? "installed" : "not installed");
                    }
                    case "inspect" -> System.out.println(mayBeInlined(mix) ? "may be inlined" : "never inlined");
                    case "halt" -> Runtime.getRuntime().halt(0);
                    case "exit" -> System.exit(0);
                    default -> dumpWithJcmd(step);
                }
            }
        }

        private static boolean mayBeInlined(Method method) {
            return !JVMCI.getRuntime()
                    .getHostJVMCIBackend()
                    .getMetaAccess()
                    .lookupJavaMethod(method)
                    .hasNeverInlineDirective();
        }

        private static void dumpWithJcmd(String archive) throws IOException, InterruptedException {
            String jcmd = System.getProperty("java.home") + "/bin/jcmd";
            String pid = String.valueOf(ProcessHandle.current().pid());
            new ProcessBuilder(jcmd, pid, "VM.cds", "dynamic_dump", archive)
                    .start()
                    .waitFor();
        }
    }

    /** HotSpot archives classes only from jars. */
    @BeforeAll
    static void buildAJar() {
        jar = directory.resolve("program.jar").toString();
        String classes = Program.class.getPackageName().replace('.', '/');
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "cfe",
                                jar,
                                Program.class.getName(),
                                "-C",
                                Run.TEST_CLASSES,
                                classes))
                .isZero();
    }

    @Test
    void aCacheTrainedWithTheFlagHoldsGraalAndLeavesInliningAlone() {
        Path cache = directory.resolve("weft.aot");
        assertThat(withWeft(List.of("-XX:AOTCacheOutput=" + cache), "takeover", "exit")
                        .out())
                .startsWith("installed");
        assertInliningIsLeftAlone("-XX:AOTCache=" + cache);

        Path loaded = directory.resolve("loaded.log");
        List<String> options = List.of("-XX:AOTMode=on", "-XX:AOTCache=" + cache, "-Xlog:class+load:file=" + loaded);
        Run run = withWeft(options, "takeover", "request", "inspect");
        assertThat(run.out().lines()).containsExactly("installed", "installed", "never inlined");
        assertThat(run.err()).isEmpty();
        assertThat(loaded).content().contains("jdk.graal.compiler.graph.Node source: shared objects file");
    }

    @Test
    void anArchiveIsCreatedOnAHaltAndThenUsed() {
        Path archive = directory.resolve("auto.jsa");
        List<String> options = List.of("-XX:+AutoCreateSharedArchive", "-XX:SharedArchiveFile=" + archive);
        assertThat(withWeft(options, "request", "halt").out().lines()).containsExactly("installed");
        assertInliningIsLeftAlone("-XX:SharedArchiveFile=" + archive);
        assertThat(withWeft(options, "request", "inspect").out().lines()).containsExactly("installed", "never inlined");
    }

    @Test
    void anArchiveIsDumpedOnRequest() {
        Path archive = directory.resolve("jcmd.jsa");
        assertThat(withWeft(List.of("-XX:+RecordDynamicDumpInfo"), "request", archive.toString())
                        .out())
                .startsWith("installed");
        assertInliningIsLeftAlone("-XX:SharedArchiveFile=" + archive);
    }

    @Test
    void weftCanStartWorkAfterADump() {
        List<String> options = List.of("-XX:+RecordDynamicDumpInfo", "-Dweft.auto=false");
        String archive = directory.resolve("early.jsa").toString();
        assertThat(withWeft(options, archive, "request").out()).contains("installed");
    }

    @Test
    void anArchiveIsWrittenAtExit() {
        Path archive = directory.resolve("exit.jsa");
        assertThat(withWeft(List.of("-XX:ArchiveClassesAtExit=" + archive)).out())
                .isEmpty();
        assertThat(archive).isNotEmptyFile();
    }

    @Test
    void aCacheTrainedWithoutTheFlagIsNamedWithTheRemedy() {
        Path cache = directory.resolve("stock cache.aot");
        Run.of(Run.command(JAVA, "-XX:AOTCacheOutput=" + cache, "-jar", jar)).succeeded();
        Run run = withWeft(List.of("-XX:AOTCache=" + cache));
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith("weft: ").contains("trained without", "-XX:AOTCacheOutput");

        ProcessBuilder doctor = Run.command(Run.WEFT, "doctor");
        doctor.environment().put("JAVA_TOOL_OPTIONS", "'-XX:AOTCache=" + cache + "'");
        Run verdict = Run.of(doctor);
        assertThat(verdict.out()).contains("trained without", "-XX:AOTCacheOutput");
        assertThat(verdict.status()).isOne();
    }

    @Test
    void weftsOwnCommandsDoNotOverwriteTheApplicationsArchive() {
        Path archive = directory.resolve("untouched.jsa");
        ProcessBuilder help = Run.command(Run.WEFT, "--help");
        help.environment().put("JAVA_TOOL_OPTIONS", "-Dkept='a b' -XX:ArchiveClassesAtExit=" + archive);
        assertThat(Run.of(help).succeeded().err()).contains("-Dkept=a b");
        assertThat(archive).doesNotExist();
    }

    /** In a JVM that has Weft's modules, and so takes the archive, but has no Weft. */
    private static void assertInliningIsLeftAlone(String archiveOption) {
        ProcessBuilder java = Run.command(
                JAVA,
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:+EnableJVMCI",
                "--add-modules=java.instrument",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+AllowArchivingWithJavaAgent",
                "-Xlog:class+load",
                archiveOption);
        assertThat(run(java, "inspect").out().lines())
                .anyMatch(line -> line.contains(Pixels.class.getName() + " source: shared objects file"))
                .contains("may be inlined");
    }

    private static Run withWeft(List<String> options, String... steps) {
        ProcessBuilder java = Run.command(Run.WEFT, "java");
        java.command().addAll(options);
        return run(java, steps);
    }

    private static Run run(ProcessBuilder java, String... steps) {
        java.command().addAll(SEEING_JVMCI);
        java.command().addAll(List.of("-jar", jar));
        java.command().addAll(List.of(steps));
        return Run.of(java).succeeded();
    }
}
