package dev.weft.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** Many checks in one JVM of their own, each of which is a test. */
public final class NamedChecks {
    private static final String PASSED = "passed ";

    private NamedChecks() {}

    /** In that JVM: runs those that are named, and prints a line for each. */
    public static void run(Map<String, Executable> checks, String... names) {
        for (String name : names) {
            Throwable failure = catchThrowable(Objects.requireNonNull(checks.get(name))::execute);
            System.out.println((failure == null ? PASSED : "failed ") + name);
            if (failure != null) {
                failure.printStackTrace(System.out);
            }
        }
    }

    public static Stream<DynamicTest> in(Jvm jvm, Class<?> main, Collection<String> names) {
        String output = jvm.onRequest().run(main, names.toArray(String[]::new));
        return names.stream()
                .map(name -> dynamicTest(name, () -> assertThat(output).contains(PASSED + name + "\n")));
    }
}
