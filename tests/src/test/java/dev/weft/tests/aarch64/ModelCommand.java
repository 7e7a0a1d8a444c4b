package dev.weft.tests.aarch64;

import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Effort;
import dev.weft.tests.harness.Verdict;
import dev.weft.tests.harness.Worker;
import dev.weft.tests.loops.Corpus;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Prints llvm-mca's cycles per element for the loops that Weft installs in an emulated JVM, and for clang's code for the
 * same loops in {@code peers.c}. The arguments are names of cores.
 */
public final class ModelCommand {
    private static final Pattern C_FUNCTION = Pattern.compile("(?m)^\\w+ (\\w+)\\(.*long n\\)");

    private ModelCommand() {}

    public static void main(String[] cores) throws IOException {
        for (String core : cores.length == 0 ? List.of("cortex-a57", "neoverse-n1") : List.of(cores)) {
            compare(core, Files.createTempDirectory("weft-" + core));
        }
    }

    private static void compare(String core, Path scratch) throws IOException {
        Path source = scratch.resolve("peers.c");
        try (InputStream peers = Objects.requireNonNull(ModelCommand.class.getResourceAsStream("peers.c"))) {
            Files.copy(peers, source);
        }
        Path object = Llvm.compile(source, core);
        List<String> names = C_FUNCTION
                .matcher(Files.readString(source))
                .results()
                .map(match -> match.group(1))
                .toList();
        List<Double> ratios = new ArrayList<>();
        System.out.printf(
                "%n%s (the code is in %s)%n%n| Loop | Weft | clang | clang / Weft |%n|---|--:|--:|--:|%n",
                core, scratch);
        try (Worker worker = new Worker(
                Emulated.jvm(core, scratch)
                        .with("-Dweft.force=true", "-Dweft.fp.reorder=" + PlainLoops.class.getName()),
                Effort.BRIEF)) {
            for (String name : names) {
                Class<?> owner = javaTwin(name).getDeclaringClass();
                Verdict verdict = worker.check(owner, name);
                double clang = cyclesPerElement(Llvm.function(object, name), core, scratch);
                // The harness wants the interpreter's bits, which a sum that may be reordered does not give.
                boolean reordered = name.equals("dot") && verdict.status() == Verdict.Status.WRONG;
                if (verdict.status() != Verdict.Status.VECTORIZED && !reordered) {
                    System.out.printf("| `%s` | %s | %.3f | |%n", name, verdict.status(), clang);
                    continue;
                }
                double weft = cyclesPerElement(Llvm.installed(scratch, owner, name), core, scratch);
                ratios.add(clang / weft);
                System.out.printf("| `%s` | %.3f | %.3f | %.2f |%n", name, weft, clang, clang / weft);
            }
        }
        double mean = Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
        System.out.printf("| geometric mean | | | %.2f |%n", mean);
    }

    private static Method javaTwin(String name) {
        return Stream.of(Cases.in(PlainLoops.class), Corpus.all())
                .flatMap(cases -> cases.methods().stream())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("peers.c has " + name + ", but no Java case does"));
    }

    private static double cyclesPerElement(Code function, String core, Path scratch) throws IOException {
        Code loop = function.mainLoop();
        return Llvm.cycles(loop, core, scratch) / loop.elements();
    }
}
