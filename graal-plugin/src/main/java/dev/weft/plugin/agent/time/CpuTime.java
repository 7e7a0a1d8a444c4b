package dev.weft.plugin.agent.time;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.StringTokenizer;

/** Linux's counts of CPU time, in seconds and to a hundredth. The management API would take far longer to start. */
public final class CpuTime {
    private static final double TICKS_PER_SECOND = 100;
    private static final int LONGEST_LINE = 1024;
    /** Counting from the field after the thread's name. The system time comes next. */
    private static final int USER_TIME = 11;
    /** The time spent waiting for I/O comes next. */
    private static final int IDLE_TIME = 4;

    private CpuTime() {}

    public static double ofThisThread() {
        return sumOfTwoFields("/proc/thread-self/stat", USER_TIME);
    }

    public static double ofThisProcess() {
        return sumOfTwoFields("/proc/self/stat", USER_TIME);
    }

    /** For how long the machine's cores have had nothing to run. */
    static double idle() {
        return sumOfTwoFields("/proc/stat", IDLE_TIME);
    }

    /** Zero where the file is hidden: then no core seems idle, and a compilation has its usual cost. */
    private static double sumOfTwoFields(String path, int first) {
        try (InputStream file = new FileInputStream(path)) {
            String text = new String(file.readNBytes(LONGEST_LINE), ISO_8859_1);
            StringTokenizer fields = new StringTokenizer(text.substring(text.lastIndexOf(')') + 1));
            for (int i = 0; i < first; i++) {
                fields.nextToken();
            }
            return (Long.parseLong(fields.nextToken()) + Long.parseLong(fields.nextToken())) / TICKS_PER_SECOND;
        } catch (IOException _) {
            return 0;
        }
    }
}
