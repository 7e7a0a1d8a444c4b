package dev.weft.benchmarks.overhead;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;

/** A program whose work comes in rounds, each some tenths of a second long. */
enum Program {
    JAVAC("javac"),
    H2("H2"),
    HUNDRED_LOOPS("100 hot loops"),
    THOUSAND_LOOPS("1,000 hot loops");

    private final String title;

    Program(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    /** Each call does one round, and gives a number that depends on its results. */
    Callable<Long> start(Path scratch) throws IOException, SQLException, ReflectiveOperationException {
        return switch (this) {
            case JAVAC -> new Compiling(scratch);
            case H2 -> new Querying();
            case HUNDRED_LOOPS -> new ManyLoops(100);
            case THOUSAND_LOOPS -> new ManyLoops(1000);
        };
    }
}
