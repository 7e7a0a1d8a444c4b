package dev.weft.plugin.tools.cli;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.runtime.Environment;
import dev.weft.plugin.tools.demo.Sample;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "doctor",
        description =
                "Shows the JDK, collector and CPU as Weft sees them, and tries a sample loop. JVM options come from JAVA_TOOL_OPTIONS.")
final class DoctorCommand implements Callable<Integer> {
    private static final double CLEARLY_FASTER = 1.2;

    @ParentCommand
    @Nullable
    WeftCommand weft;

    @Override
    public Integer call() throws IOException {
        Options options = Options.parse(System.getProperties());
        print(
                "JDK",
                System.getProperty("java.vendor") + " " + Runtime.version() + " in " + System.getProperty("java.home"));
        print("Collector", collector());
        if (Environment.cpu(options) instanceof Outcome.Done<Cpu>(Cpu cpu)) {
            print(
                    "CPU",
                    cpu.name() + " (" + System.getProperty("os.arch") + "), vectors of up to "
                            + 8 * Jvmci.maxVectorSize() + " bits");
            print(
                    "Features",
                    cpu.features().stream().sorted().map(Feature::llvmName).collect(Collectors.joining(" ")));
        }
        Optional<String> obstacle = Environment.obstacle(options);
        if (obstacle.isPresent()) {
            print("Verdict", "Weft steps aside: " + obstacle.get());
            return 1;
        }
        Race.Result result = Race.run(Objects.requireNonNull(weft).lib(), List.of(Sample.GRAY))
                .getFirst();
        print(
                "Sample",
                String.format(
                        Locale.ROOT,
                        "%s runs at %.1fx the speed of stock Java",
                        result.sample().title(),
                        result.speedUp()));
        if (!result.matches()) {
            print("Verdict", "the sample's results DIFFER; do not use Weft here, and please report this");
            return 1;
        }
        boolean isFaster = result.speedUp() >= CLEARLY_FASTER;
        print(
                "Verdict",
                isFaster
                        ? "Weft works: the sample is faster"
                        : "the sample is no faster; JAVA_TOOL_OPTIONS=-Dweft.log=true shows why");
        return isFaster ? 0 : 1;
    }

    private static String collector() {
        return Stream.of("G1", "Parallel", "Serial", "Z", "Shenandoah", "Epsilon")
                .filter(name -> Jvmci.flag("Use" + name + "GC", Boolean.class, false))
                .findFirst()
                .map(name -> name.equals("Z") ? "ZGC" : name)
                .orElse("unknown");
    }

    private static void print(String label, String value) {
        System.out.printf("%-11s%s%n", label + ":", value);
    }
}
