package dev.weft.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.tests.harness.Case.Expect;
import dev.weft.tests.harness.Verdict.Status;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Turns the {@link Case}s of some classes into tests that share one JVM. The system property {@code cases}, a regular
 * expression, selects among names of the form {@code Class.method}.
 *
 * <pre>
 * &#64;TestFactory
 * Stream&lt;DynamicTest&gt; avx2() {
 *     return Cases.in(Pixels.class).on(Jvm.host().with("-XX:UseAVX=2"), Effort.THOROUGH);
 * }
 * </pre>
 */
public record Cases(List<Method> methods, Set<String> excused) {

    public static Cases in(Class<?>... owners) {
        List<Method> methods = Arrays.stream(owners)
                .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(Case.class))
                .sorted(Comparator.comparing(Cases::name))
                .toList();
        assertThat(methods).as("cases in %s", Arrays.toString(owners)).isNotEmpty();
        return new Cases(methods, Set.of()).matching(System.getProperty("cases", ""));
    }

    public Cases and(Cases others) {
        return new Cases(
                        Stream.concat(methods.stream(), others.methods.stream()).toList(), excused)
                .mayDecline(others.excused.toArray(String[]::new));
    }

    /** Those whose name holds a match of the regular expression. */
    public Cases matching(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return new Cases(
                methods.stream().filter(m -> pattern.matcher(name(m)).find()).toList(), excused);
    }

    /** One in every {@code stride}, starting with number {@code first}. */
    public Cases every(int stride, int first) {
        return new Cases(
                methods.stream()
                        .filter(m -> methods.indexOf(m) % stride == first)
                        .toList(),
                excused);
    }

    /**
     * About half of the cases, for a run that is dear: the first that names each pass, the first of each class, those
     * that are needed, and every one whose name has an even hash, so that a new case displaces no other. The system
     * properties {@code all} and {@code cases} turn this off.
     */
    public Cases sample(Predicate<Method> isNeeded) {
        if (Boolean.getBoolean("all") || System.getProperty("cases") != null) {
            return this;
        }
        Set<Object> covered = new HashSet<>();
        List<Method> chosen = new ArrayList<>();
        for (Method method : methods) {
            boolean hasNewPass =
                    covered.addAll(List.of(method.getAnnotation(Case.class).passes()));
            boolean hasNewClass = covered.add(method.getDeclaringClass());
            if (hasNewPass
                    || hasNewClass
                    || isNeeded.test(method)
                    || name(method).hashCode() % 2 == 0) {
                chosen.add(method);
            }
        }
        return new Cases(chosen, excused);
    }

    /** Lets a target decline the cases with these names. Their results must still be right. */
    public Cases mayDecline(String... names) {
        Set<String> all = new HashSet<>(excused);
        all.addAll(List.of(names));
        return new Cases(methods, all);
    }

    public Stream<DynamicTest> on(Jvm jvm, Effort effort) {
        Worker worker = new Worker(jvm, effort);
        // Force overrides the cost model, which is what declines some of them.
        Cases judged = jvm.forces() ? mayDecline(expecting(Expect.DECLINED)) : this;
        return methods.stream()
                .map(m -> dynamicTest(name(m), () -> judged.judge(m, judged.check(m, worker))))
                .onClose(worker::close);
    }

    private String[] expecting(Expect expect) {
        return methods.stream()
                .filter(method -> expectation(method) == expect)
                .map(Cases::name)
                .toArray(String[]::new);
    }

    /** Only a case that asks for it gets a second try, and never after a fault. */
    private Verdict check(Method method, Worker worker) {
        Verdict verdict = worker.check(method.getDeclaringClass(), method.getName());
        if (!method.getAnnotation(Case.class).sharesProfiles()
                || verdict.status().isFault()
                || isExpected(method, verdict.status())) {
            return verdict;
        }
        System.out.println("trying " + name(method) + " alone, after " + verdict);
        try (Worker alone = worker.another()) {
            return alone.check(method.getDeclaringClass(), method.getName());
        }
    }

    /** For a JVM that no test can start: checks the cases in this one, prints each verdict, and counts the failures. */
    public int checkInThisJvm(Effort effort) throws ClassNotFoundException {
        InterpretedLoader oracles = new InterpretedLoader(ClassLoader.getSystemClassLoader());
        int failures = 0;
        for (Method method : methods) {
            Verdict verdict = new Checker(method.getDeclaringClass(), method.getName(), oracles, effort).check();
            try {
                judge(method, verdict);
                System.out.println("ok " + name(method) + ": " + verdict.status());
            } catch (AssertionError e) {
                System.out.println("FAILED " + e.getMessage());
                failures++;
            }
        }
        return failures;
    }

    private void judge(Method method, Verdict verdict) {
        assertThat(isExpected(method, verdict.status()))
                .withFailMessage("%s: %s", name(method), verdict)
                .isTrue();
        if (expectation(method) == Expect.VECTORIZED) {
            assertThat(verdict.screenedOut()).as(name(method)).isEmpty();
        }
        if (expectation(method) != Expect.ANYTHING) {
            assertThat(verdict.passes())
                    .as("passes of %s", name(method))
                    .containsAll(List.of(method.getAnnotation(Case.class).passes()));
        }
    }

    private boolean isExpected(Method method, Status status) {
        return switch (expectation(method)) {
            case VECTORIZED -> status == Status.VECTORIZED;
            case INSTALLED -> status == Status.VECTORIZED || status == Status.INSTALLED;
            case DECLINED -> status == Status.DECLINED;
            case ANYTHING -> !status.isFault();
        };
    }

    private Expect expectation(Method method) {
        return excused.contains(name(method))
                ? Expect.ANYTHING
                : method.getAnnotation(Case.class).value();
    }

    private static String name(Method method) {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }
}
