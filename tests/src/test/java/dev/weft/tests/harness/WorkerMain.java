package dev.weft.tests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.tests.harness.Verdict.Status;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** The other end of a {@link Worker}: reads one request a line, and prints one verdict for each. */
final class WorkerMain {
    static final String REPLY = "verdict: ";

    private final Effort effort;
    private String directory = "";
    private ClassLoader subjects = ClassLoader.getSystemClassLoader();
    private InterpretedLoader oracles = new InterpretedLoader(subjects);

    private WorkerMain(Effort effort) {
        this.effort = effort;
    }

    public static void main(String[] args) throws IOException {
        WorkerMain worker = new WorkerMain(Effort.valueOf(args[0]));
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String[] request = line.split("\t", 3);
            System.out.println(
                    REPLY + worker.check(request[0], request[1], request[2]).encode());
        }
    }

    private Verdict check(String className, String method, String classDirectory) throws IOException {
        if (!classDirectory.equals(directory)) {
            directory = classDirectory;
            subjects = new URLClassLoader(new URL[] {Path.of(directory).toUri().toURL()});
            oracles = new InterpretedLoader(subjects);
        }
        try {
            return new Checker(Class.forName(className, true, subjects), method, oracles, effort).check();
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
            e.printStackTrace(System.out);
            return Verdict.of(Status.INVALID, e.toString());
        }
    }
}
