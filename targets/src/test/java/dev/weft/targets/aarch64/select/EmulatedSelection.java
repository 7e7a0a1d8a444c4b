package dev.weft.targets.aarch64.select;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import dev.weft.targets.Targets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A test that writes seeded snippets, which then run under the emulator. */
abstract class EmulatedSelection {
    /** They differ in what is cheap, and so in what is selected. */
    static final List<Target> TARGETS = List.of(target("cortex-a57", Map.of()), target("neoverse-n1", Map.of()));

    final Random random = new Random(1);
    private final List<Snippet> snippets = new ArrayList<>();

    static Target target(String cpu, Map<Feature, Boolean> switches) {
        return ((Outcome.Done<Target>)
                        Targets.of(Targets.named(cpu).orElseThrow().with(switches), 16))
                .value();
    }

    /** Adds so many snippets for each target. */
    void add(String name, int times, Consumer<Snippet> contents) {
        for (Target target : TARGETS) {
            for (int i = 0; i < times; i++) {
                Snippet snippet = new Snippet(
                        "%s #%d on %s".formatted(name, i, target.cpu().name()), target, random);
                contents.accept(snippet);
                snippets.add(snippet);
            }
        }
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @AfterEach
    void run(@TempDir Path directory) throws IOException {
        Machine.check(snippets, directory);
    }
}
