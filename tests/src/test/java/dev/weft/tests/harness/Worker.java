package dev.weft.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.tests.harness.Verdict.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One JVM that checks case after case. It starts when first needed, and again after a crash. */
public final class Worker implements AutoCloseable {
    private final Jvm jvm;
    private final Effort effort;
    private @Nullable Process process;

    public Worker(Jvm jvm, Effort effort) {
        this.jvm = jvm;
        this.effort = effort;
    }

    /** With a JVM of its own, in which C1's code keeps the profiles of the JDK's helpers up. */
    Worker another() {
        return new Worker(jvm.withC2(), effort);
    }

    public Verdict check(Class<?> owner, String method) {
        return request(owner.getName() + "\t" + method + "\t");
    }

    /** Checks a case that is not on the class path. */
    public Verdict check(Path classDirectory, String className, String method) {
        return request(className + "\t" + method + "\t" + classDirectory);
    }

    private Verdict request(String line) {
        if (process == null) {
            process = jvm.onRequest().start(WorkerMain.class, effort.name());
        }
        Future<?> watchdog = jvm.killAfterTimeLimit(process);
        StringBuilder output = new StringBuilder();
        try {
            process.outputWriter(UTF_8).append(line).append('\n').flush();
            for (String reply; (reply = process.inputReader(UTF_8).readLine()) != null; ) {
                if (reply.startsWith(WorkerMain.REPLY)) {
                    System.out.print(output);
                    return Verdict.decode(reply.substring(WorkerMain.REPLY.length()));
                }
                output.append(reply).append('\n');
            }
        } catch (IOException e) {
            throw new UncheckedIOException(output.toString(), e);
        } finally {
            watchdog.cancel(false);
        }
        close();
        return Verdict.of(Status.CRASHED, watchdog.isCancelled() ? output.toString() : "no answer in time\n" + output);
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly();
            process = null;
        }
    }
}
