package dev.weft.plugin.tools.cli;

import java.io.Console;

/** A count that rewrites itself on a terminal, and prints nothing anywhere else. */
final class Progress implements AutoCloseable {
    private static final String ERASE_LINE = "\r\033[K";
    private static final long REDRAW_NANOS = 100_000_000;

    private final boolean visible;
    private final int total;
    private final String unit;
    private int done;
    private long drawn = System.nanoTime() - REDRAW_NANOS;

    @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again when there is no terminal.
    Progress(int total, String unit) {
        this.total = total;
        this.unit = unit;
        Console console = System.console();
        visible = console != null && console.isTerminal();
    }

    void step() {
        done++;
        if (visible && System.nanoTime() - drawn >= REDRAW_NANOS) {
            drawn = System.nanoTime();
            System.err.print(ERASE_LINE + done + " of " + total + " " + unit);
        }
    }

    @Override
    public void close() {
        if (visible) {
            System.err.print(ERASE_LINE);
        }
    }
}
