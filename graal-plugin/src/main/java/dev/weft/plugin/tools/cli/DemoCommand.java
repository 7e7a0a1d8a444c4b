package dev.weft.plugin.tools.cli;

import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.runtime.Environment;
import dev.weft.plugin.tools.demo.Sample;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "demo",
        description = "Runs whole jobs and single loops with and without Weft, and prints the speed-ups.")
final class DemoCommand implements Callable<Integer> {
    @ParentCommand
    @Nullable
    WeftCommand weft;

    @Override
    public Integer call() throws IOException {
        Optional<String> obstacle = Environment.obstacle(Options.parse(System.getProperties()));
        if (obstacle.isPresent()) {
            WeftCommand.warn(obstacle.get());
            return 1;
        }
        System.out.println("Warming up a stock JVM and one with Weft. This takes up to a minute and a half.");
        List<Race.Result> results = Race.run(Objects.requireNonNull(weft).lib(), List.of(Sample.values()));
        print("Whole jobs", Sample.Kind.JOB, results);
        print("Single loops of 4,096 elements", Sample.Kind.LOOP, results);
        if (!results.stream().allMatch(Race.Result::isWarm)) {
            System.out.printf(
                    "%nWeft had not finished compiling, for which it waits for an idle core. Try a quieter machine.%n");
        }
        return results.stream().allMatch(Race.Result::matches) ? 0 : 1;
    }

    private static void print(String heading, Sample.Kind kind, List<Race.Result> results) {
        System.out.printf("%n%-34s %10s %10s %9s  %s%n", heading, "stock ns", "Weft ns", "speed-up", "results");
        results.stream()
                .filter(result -> result.sample().kind() == kind)
                .forEach(result -> System.out.printf(
                        Locale.ROOT,
                        "  %-32s %10.0f %10.0f %8.1fx  %s%n",
                        result.sample().title(),
                        result.stock(),
                        result.weft(),
                        result.speedUp(),
                        result.matches() ? "match" : "DIFFER"));
    }
}
