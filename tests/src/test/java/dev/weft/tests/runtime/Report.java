package dev.weft.tests.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the file that {@code weft.report} names. */
final class Report {
    private static final long REREAD_NANOS = 20_000_000;
    private static List<String> lines = List.of();
    private static long lastRead = System.nanoTime();

    private Report() {}

    /** Asks about this JVM's report, cheaply enough to leave the time to the loop under test. */
    static synchronized boolean has(String method, String text) {
        if (System.nanoTime() - lastRead > REREAD_NANOS) {
            lines = read(Path.of(System.getProperty("weft.report")));
            lastRead = System.nanoTime();
        }
        return lines.stream().anyMatch(line -> line.contains(method) && line.contains(text));
    }

    static List<String> read(Path report) {
        try {
            return Files.readAllLines(report);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A number in the first line that has both texts. */
    static double number(List<String> report, String method, String text, String field) {
        String line = report.stream()
                .filter(each -> each.contains(method) && each.contains(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + text + " for " + method + " in " + report));
        Matcher value = Pattern.compile("\"" + field + "\":([-\\d.E]+)").matcher(line);
        if (!value.find()) {
            throw new AssertionError("no " + field + " in " + line);
        }
        return Double.parseDouble(value.group(1));
    }
}
