package dev.weft.plugin.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.weft.plugin.agent.options.Options;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** Sends decisions and code where the options say. A place that cannot be written is named once, and then dropped. */
public final class Reporter {
    private final PrintStream err;
    private final boolean log;
    private final long start = System.nanoTime();
    private @Nullable SharedFile report;
    private @Nullable Path dumpDirectory;
    private int dumped;

    public Reporter(Options options, PrintStream err) {
        this.err = err;
        this.log = options.log();
        this.dumpDirectory = options.dump().orElse(null);
        if (options.report().isPresent()) {
            try {
                report = new SharedFile(options.report().get());
            } catch (IOException e) {
                complain("weft.report", e);
            }
        }
    }

    public synchronized void report(Decision decision) {
        double seconds = seconds();
        if (log) {
            err.println("weft: " + decision.text(seconds));
        }
        if (report != null) {
            try {
                report.append((decision.json(seconds) + "\n").getBytes(UTF_8));
            } catch (IOException e) {
                report = null;
                complain("weft.report", e);
            }
        }
        if (isRecording()) {
            DecisionEvent.emit(decision);
        }
    }

    /** Says something in the log that is about no method. */
    public void log(String message) {
        if (log) {
            err.println("weft: " + message + " [at " + Decision.rounded(seconds(), 10) + " s]");
        }
    }

    /** Whether a decision would go anywhere. */
    public synchronized boolean hasReader() {
        return log || report != null || isRecording();
    }

    /** Since Weft started. */
    public double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /** Touching an event class would start Flight Recorder's machinery in a JVM that has no use for it. */
    private static boolean isRecording() {
        return ModuleLayer.boot().findModule("jdk.jfr").isPresent() && FlightRecorder.isInitialized();
    }

    /** Saves a method's code, unless the supplier finds it already thrown away. */
    public synchronized void dump(String className, String methodName, Supplier<byte @Nullable []> machineCode) {
        byte[] code = dumpDirectory == null ? null : machineCode.get();
        if (dumpDirectory == null || code == null) {
            return;
        }
        try {
            Files.createDirectories(dumpDirectory);
            writeNew(dumpDirectory, Escape.fileName(className + "." + methodName), code);
        } catch (IOException e) {
            dumpDirectory = null;
            complain("weft.dump", e);
        }
    }

    private void writeNew(Path directory, String stem, byte[] code) throws IOException {
        while (true) {
            try {
                Files.write(directory.resolve(stem + "-" + ++dumped + ".bin"), code, CREATE_NEW);
                return;
            } catch (FileAlreadyExistsException _) {
                // Another JVM has used that number.
            }
        }
    }

    private void complain(String property, IOException cause) {
        err.println(
                Escape.printable("weft: cannot write " + property + ", so going on without it: " + cause.getMessage()));
    }
}
