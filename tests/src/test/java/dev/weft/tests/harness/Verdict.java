package dev.weft.tests.harness;

import java.util.List;
import java.util.Optional;

/**
 * How a case fared.
 *
 * @param passes those that the report names
 * @param detail the difference, reason or stack trace behind the status
 */
public record Verdict(Status status, List<String> passes, String detail) {

    public enum Status {
        /** Weft's code agreed with the interpreter, and some iterations ran in a vector kernel. */
        VECTORIZED,
        /** Weft's code agreed with the interpreter, but no vector kernel ran. */
        INSTALLED,
        DECLINED,
        /** The compiler threw an exception. */
        FAILED,
        /** Weft's code and the interpreter differ. */
        WRONG,
        /** The JVM died or hung. */
        CRASHED,
        /** Weft's code could not be put in place for every trial. */
        UNCHECKED,
        /** The case itself is at fault. */
        INVALID;

        public boolean isFault() {
            return this != VECTORIZED && this != INSTALLED && this != DECLINED;
        }
    }

    static Verdict of(Status status, String detail) {
        return new Verdict(status, List.of(), detail);
    }

    /** Weft's note that a running JVM would never have compiled the case, if the detail has one. */
    Optional<String> screenedOut() {
        return detail.lines()
                .filter(line -> line.startsWith("note: the screen"))
                .findFirst();
    }

    /** As one line. */
    String encode() {
        return status + "\t" + String.join(",", passes) + "\t" + detail.replace('\n', '\f');
    }

    static Verdict decode(String line) {
        String[] fields = line.split("\t", 3);
        List<String> passes = fields[1].isEmpty() ? List.of() : List.of(fields[1].split(",", -1));
        return new Verdict(Status.valueOf(fields[0]), passes, fields[2].replace('\f', '\n'));
    }

    @Override
    public String toString() {
        return (status + " " + (passes.isEmpty() ? "" : passes + " ") + detail).strip();
    }
}
