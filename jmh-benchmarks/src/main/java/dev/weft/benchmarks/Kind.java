package dev.weft.benchmarks;

import java.util.Arrays;
import java.util.List;

/** The benchmarks that one mean covers. */
enum Kind {
    JOBS("Whole jobs", 1.6, "Jobs"),
    CIPHERS("Whole cipher modes and hashes", 2, "Gcm", "Modes", "Sha"),
    LOOPS("Single loops", 1),
    SETBACKS("Loops that look like gains, and are not", 1, "Setbacks");

    final String title;

    /** In times that of a single loop, since there is more to compile. */
    final double warmUp;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it.
    private final List<String> classes;

    Kind(String title, double warmUp, String... classes) {
        this.title = title;
        this.warmUp = warmUp;
        this.classes = List.of(classes);
    }

    /** Of a benchmark named {@code Class.method}. */
    static Kind of(String benchmark) {
        String owner = benchmark.substring(0, benchmark.indexOf('.'));
        return Arrays.stream(values())
                .filter(kind -> kind.classes.contains(owner))
                .findFirst()
                .orElse(LOOPS);
    }
}
