package dev.weft.plugin.tools.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** For each sample named on standard input, runs it for a moment and replies with its time per call and a digest. */
public final class Worker {
    /** Tells a reply from whatever the user's JVM options may print. */
    public static final String REPLY = "reply ";

    private static final long WINDOW_NANOS = 20_000_000;

    private Worker() {}

    public static void main(String[] arguments) throws Exception {
        Map<Sample, Callable<Object>> calls = new EnumMap<>(Sample.class);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            Sample sample = Sample.valueOf(request);
            Callable<Object> call = calls.get(sample);
            if (call == null) {
                call = Workload.of(sample);
                calls.put(sample, call);
            }
            System.out.println(REPLY + measure(call));
        }
    }

    private static String measure(Callable<Object> call) throws Exception {
        long start = System.nanoTime();
        long elapsed;
        int calls = 0;
        Object result;
        do {
            result = call.call();
            calls++;
            elapsed = System.nanoTime() - start;
        } while (elapsed < WINDOW_NANOS);
        return elapsed / (double) calls + " " + Arrays.deepHashCode(new Object[] {result});
    }
}
