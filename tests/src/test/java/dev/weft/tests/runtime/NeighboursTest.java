package dev.weft.tests.runtime;

import static dev.weft.tests.runtime.Pixels.COUNT;
import static dev.weft.tests.runtime.Pixels.RGB;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.BreakpointEvent;
import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jvm;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Weft beside the other tools and settings that people run their JVMs with. */
class NeighboursTest {
    @TempDir
    Path directory;

    /** Loops for a coverage tool and a compiler directive to act on. */
    static final class Watched {
        static void covered(byte[] out) {
            for (int i = 0; i < out.length; i++) {
                out[i] = Pixels.sum(RGB, i);
            }
        }

        static void neverCompiled(byte[] out) {
            covered(out);
            for (int i = 0; i < out.length; i++) {
                out[i] = Pixels.sum(RGB, i);
            }
        }

        public static void main(String[] args) {
            byte[] out = new byte[COUNT];
            Pixels.runUntilInstalled(Pixels.class, "mix", out, () -> {
                neverCompiled(out);
                Pixels.check(out);
                Pixels.mix(RGB, out);
            });
        }
    }

    @Test
    void jacocoDirectivesAModulePathAndWeftsOwnLibraries() throws IOException {
        Path jacoco = directory.resolve("jacocoagent.jar");
        try (InputStream agent = getClass().getResourceAsStream("/jacocoagent.jar")) {
            Files.copy(agent, jacoco);
        }
        Path coverage = directory.resolve("jacoco.exec");
        Path directives = Files.writeString(
                directory.resolve("directives.json"), "[{match: \"*.neverCompiled\", Exclude: true}]");
        Path lib = Jvm.PROJECT_ROOT.resolve("graal-plugin/target/weft/lib");
        Run run = Run.java(
                        Watched.class,
                        "-javaagent:" + jacoco + "=includes=*Watched,destfile=" + coverage,
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:CompilerDirectivesFile=" + directives,
                        "--module-path=" + lib.resolve("graal/word.jar"),
                        "--add-modules=org.graalvm.word",
                        "-cp",
                        String.join(File.pathSeparator, Run.TEST_CLASSES, lib + "/*", lib + "/graal/*"),
                        "-Dweft.log=true")
                .succeeded();
        assertThat(run.err())
                .contains("optimized " + Pixels.class.getName() + "#mix")
                .doesNotContain("neverCompiled", "failed");
        assertThat(new String(Files.readAllBytes(coverage), ISO_8859_1)).contains("NeighboursTest$Watched");
    }

    /** Its own agent. Once its loop is installed, it turns the loop's addition into a multiplication. */
    public static final class Redefiner {
        private static Instrumentation instrumentation;

        public static void premain(String options, Instrumentation granted) {
            instrumentation = granted;
        }

        static final class Subject {
            static void combine(float[] pairs, float[] out) {
                for (int i = 0; i < out.length; i++) {
                    out[i] = pairs[2 * i] + pairs[2 * i + 1];
                }
            }
        }

        public static void main(String[] args) throws Exception {
            printOnceInstalled();
            try (InputStream file = Subject.class.getResourceAsStream("NeighboursTest$Redefiner$Subject.class")) {
                ClassFile classFile = ClassFile.of();
                byte[] multiplying = classFile.transformClass(
                        classFile.parse(file.readAllBytes()),
                        ClassTransform.transformingMethodBodies((code, element) -> code.with(
                                element instanceof OperatorInstruction op && op.opcode() == Opcode.FADD
                                        ? OperatorInstruction.of(Opcode.FMUL)
                                        : element)));
                instrumentation.redefineClasses(new ClassDefinition(Subject.class, multiplying));
            }
            printOnceInstalled();
        }

        private static void printOnceInstalled() {
            float[] pairs = new float[2 * COUNT];
            float[] out = new float[COUNT];
            pairs[0] = 3;
            pairs[1] = 4;
            Method method = Pixels.method(Subject.class, "combine");
            Pixels.runUntil(() -> Weft.isInstalled(method), () -> Subject.combine(pairs, out));
            Subject.combine(pairs, out);
            System.out.println(out[0]);
        }
    }

    @Test
    void aRedefinedMethodRunsItsNewCodeAndIsTakenOverAgain() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Redefiner.class.getName());
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        Path agent = directory.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(agent), manifest).close();

        Run run = Run.java(Redefiner.class, "-javaagent:" + agent).succeeded();
        assertThat(run.out().lines()).containsExactly("7.0", "12.0");
        assertThat(run.err()).as("a working Weft prints nothing").isEmpty();
    }

    static final class Debuggee {
        public static void main(String[] args) {
            Pixels.main(args);
            byte[] out = new byte[COUNT];
            Pixels.runUntil(() -> false, () -> Pixels.mix(RGB, out));
        }
    }

    @Test
    @Timeout(180)
    void aBreakpointInOptimizedCodeIsHit() throws Exception {
        Process process = Run.javaCommand(
                        Debuggee.class, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader out = process.inputReader()) {
            String port = out.readLine().replaceAll(".*: ", "");
            assertThat(out.readLine()).isEqualTo("installed");

            var connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                    .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketAttach"))
                    .findFirst()
                    .orElseThrow();
            var arguments = connector.defaultArguments();
            arguments.get("hostname").setValue("127.0.0.1");
            arguments.get("port").setValue(port);
            VirtualMachine vm = connector.attach(arguments);
            Location loopBody = vm.classesByName(Pixels.class.getName())
                    .getFirst()
                    .methodsByName("mix")
                    .getFirst()
                    .allLineLocations()
                    .get(1);
            vm.eventRequestManager().createBreakpointRequest(loopBody).enable();

            assertThat(vm.eventQueue().remove(60_000))
                    .singleElement()
                    .isInstanceOfSatisfying(BreakpointEvent.class, hit -> assertThat(hit.location())
                            .isEqualTo(loopBody));
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void graalAsTheTopTierRunsTheSamePhases() {
        String flag = Run.weft("flag", "--top-tier").succeeded().out().strip();
        Path report = directory.resolve("report.jsonl");
        Run.of(Run.command(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        flag,
                        "-Djdk.graal.GraalCompileOnly=Pixels.mix,Pixels.sum",
                        "-Dweft.report=" + report,
                        "-cp",
                        Run.TEST_CLASSES,
                        UntilReported.class.getName()))
                .succeeded();
        assertThat(report).content().contains("Pixels#mix", "\"optimized\"");
    }
}
