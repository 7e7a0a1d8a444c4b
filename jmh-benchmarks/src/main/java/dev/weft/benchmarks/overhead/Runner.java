package dev.weft.benchmarks.overhead;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** A JVM that runs a program, one round each time that it is asked. */
final class Runner implements AutoCloseable {
    /** All of it is resident from the start, so what Weft keeps in the heap is counted apart. */
    private static final List<String> HEAP = List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");

    private static final String ROUND = "round";
    private static final String MEMORY = "memory";

    /** {@code weftNanoseconds} is the CPU time of Weft's thread since the JVM started. */
    record Round(long nanoseconds, long digest, long weftNanoseconds) {}

    record Memory(long peakResidentBytes, long liveHeapBytes) {}

    private final Process process;

    Runner(Program program, Path scratch, List<String> options) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(HEAP);
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Runner.class.getName()));
        command.addAll(List.of(program.name(), scratch.toString()));
        process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    }

    Round round() throws IOException {
        long[] reply = ask(ROUND);
        return new Round(reply[0], reply[1], reply[2]);
    }

    Memory memory() throws IOException {
        long[] reply = ask(MEMORY);
        return new Memory(reply[0], reply[1]);
    }

    private long[] ask(String request) throws IOException {
        process.outputWriter(UTF_8).append(request).append('\n').flush();
        String reply = process.inputReader(UTF_8).readLine();
        if (reply == null) {
            throw new IOException("the measured JVM ended early");
        }
        return Arrays.stream(reply.split(" ")).mapToLong(Long::parseLong).toArray();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] args) throws Exception {
        Callable<Long> round = Program.valueOf(args[0]).start(Path.of(args[1]));
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            if (request.equals(ROUND)) {
                long start = System.nanoTime();
                long digest = round.call();
                System.out.println((System.nanoTime() - start) + " " + digest + " " + weftNanoseconds());
            } else {
                ManagementFactory.getMemoryMXBean().gc();
                long live =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                System.out.println(peakResidentBytes() + " " + live);
            }
        }
    }

    private static long weftNanoseconds() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("Weft"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
    }

    private static long peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
