package dev.weft.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The files that {@code weft.report} names. */
public final class Reports {
    private static final Pattern OPTIMIZED = Pattern.compile("\"method\":\"([^\"]+)\".*\"outcome\":\"optimized\"");

    private Reports() {}

    /** The methods that Weft took. */
    public static List<String> optimizedIn(Path report) throws IOException {
        return OPTIMIZED
                .matcher(Files.readString(report))
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }
}
