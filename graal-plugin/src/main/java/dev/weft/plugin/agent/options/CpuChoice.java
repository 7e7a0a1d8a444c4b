package dev.weft.plugin.agent.options;

import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import dev.weft.targets.Targets;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Parses the names of CPUs and features, for properties and command lines alike. */
public final class CpuChoice {
    private CpuChoice() {}

    public static Cpu cpu(String name) {
        return Targets.named(name)
                .orElseThrow(() -> new BadOptionException("unknown CPU '" + name + "'"
                        + Spelling.suggest(
                                name, Targets.cpus().stream().map(Cpu::name).toList())));
    }

    /** Parses a list such as {@code +gfni,-avx512f}. */
    public static Map<Feature, Boolean> features(String list) {
        List<String> names =
                Arrays.stream(Feature.values()).map(Feature::llvmName).toList();
        Map<Feature, Boolean> switches = new EnumMap<>(Feature.class);
        for (String item : list.split(",", -1)) {
            String typed = item.strip();
            boolean signed = typed.startsWith("+") || typed.startsWith("-");
            String sign = typed.startsWith("-") ? "-" : "+";
            Feature feature = Feature.named(signed ? typed.substring(1) : "")
                    .orElseThrow(() -> new BadOptionException(
                            (signed ? "unknown feature '" : "no + or - before feature '") + typed + "'"
                                    + Spelling.suggest(
                                            typed,
                                            names.stream().map(sign::concat).toList())));
            switches.put(feature, sign.equals("+"));
        }
        return switches;
    }
}
