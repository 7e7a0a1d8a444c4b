package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weft under {@code java.system.class.loader}. */
class SystemLoaderTest {
    private static final String PROPERTY = "-Djava.system.class.loader=";
    private static final String REMEDY = "appendToClassPathForInstrumentation(String jar)";

    public static final class Closed extends ClassLoader {
        public Closed(ClassLoader parent) {
            super(parent);
        }
    }

    public static final class Open extends URLClassLoader {
        public Open(ClassLoader parent) {
            super(new URL[0], parent);
        }

        void appendToClassPathForInstrumentation(String jar) throws MalformedURLException {
            addURL(Path.of(jar).toUri().toURL());
        }
    }

    /** The application's own loader cannot see the agent's jar, so this learns of the takeover from the report. */
    @Test
    void aLoaderThatTakesAgentsIsServed(@TempDir Path directory) {
        Path report = directory.resolve("report.jsonl");
        Run.java(
                        UntilReported.class,
                        PROPERTY + Open.class.getName(),
                        "-Dweft.include=*Pixels#mix",
                        "-Dweft.report=" + report)
                .succeeded();
        assertThat(report).content().contains("Pixels#mix", "\"optimized\"");
    }

    @Test
    void aLoaderThatTakesNoAgentIsNamedWithTheRemedy(@TempDir Path directory) throws IOException {
        String option = PROPERTY + Closed.class.getName();
        assertThat(Run.java(Pixels.class, option).onlyError()).contains(Closed.class.getName(), REMEDY);

        Path file = Files.writeString(directory.resolve("options"), "# the loader's name\r\n\"" + option + "\"\r\n");
        assertThat(Run.java(Pixels.class, "@" + file).onlyError()).contains(REMEDY);

        ProcessBuilder doctor = Run.command(Run.WEFT, "doctor");
        doctor.environment().put("JAVA_TOOL_OPTIONS", option);
        doctor.environment().put("CLASSPATH", Run.TEST_CLASSES);
        Run verdict = Run.of(doctor);
        assertThat(verdict.out()).contains(REMEDY);
        assertThat(verdict.status()).isOne();
    }

    static final class Echo {
        public static void main(String[] args) {
            System.out.print(String.join(" ", args));
        }
    }

    @Test
    void theProgramsOwnArgumentsAreNotJvmOptions() {
        String closed = PROPERTY + Closed.class.getName();
        assertThat(Run.weft("java", "-cp", Run.TEST_CLASSES, Echo.class.getName(), closed, "-XX:VMOptionsFile=x")
                        .succeeded()
                        .out())
                .isEqualTo(closed + " -XX:VMOptionsFile=x");
    }
}
