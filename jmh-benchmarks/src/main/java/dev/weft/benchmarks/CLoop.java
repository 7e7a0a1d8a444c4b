package dev.weft.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** A function of {@code loops.c}, compiled for this CPU at its first call, and run on the same Java arrays. */
final class CLoop {
    /** The system property that names the compiler. */
    static final String COMPILER = "bench.cc";

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG),
                    Linker.Option.critical(true));

    private final String name;
    private MemorySegment function = MemorySegment.NULL;

    CLoop(String name) {
        this.name = name;
    }

    private static final class Library {
        static final SymbolLookup FUNCTIONS = compile(System.getProperty(COMPILER, Side.CLANG.title()));
    }

    static boolean isInstalled(String compiler) {
        try {
            return new ProcessBuilder(compiler, "--version").start().waitFor() == 0;
        } catch (IOException | InterruptedException _) {
            return false;
        }
    }

    int call(MemorySegment a, MemorySegment b, MemorySegment c, int count) throws Throwable {
        if (function.address() == 0) {
            function = Library.FUNCTIONS.findOrThrow(name);
        }
        return (int) CALL.invokeExact(function, a, b, c, (long) count);
    }

    private static SymbolLookup compile(String compiler) {
        try (InputStream source = Objects.requireNonNull(CLoop.class.getResourceAsStream("loops.c"))) {
            Path library = Files.createTempFile("loops", ".so");
            // Java may not fuse a product and a sum either. GCC 12 fuses complex products all the same.
            Process process = new ProcessBuilder(
                            compiler,
                            "-O3",
                            "-march=native",
                            "-ffp-contract=off",
                            "-shared",
                            "-fPIC",
                            "-xc",
                            "-",
                            "-lm",
                            "-o",
                            library.toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (OutputStream input = process.getOutputStream()) {
                source.transferTo(input);
            }
            if (process.waitFor() != 0) {
                throw new IllegalStateException(compiler + " could not compile loops.c");
            }
            SymbolLookup functions = SymbolLookup.libraryLookup(library, Arena.global());
            Files.delete(library);
            return functions;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("could not run " + compiler, e);
        }
    }
}
