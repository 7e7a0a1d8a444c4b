package dev.weft.lowering.target;

import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** A core is a name and a list of features. */
public record Cpu(Family family, String name, Set<Feature> features) {
    public enum Family {
        X86,
        AARCH64,
        ARM
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** This core with some features switched on or off. */
    public Cpu with(Map<Feature, Boolean> switches) {
        Set<Feature> changed = EnumSet.noneOf(Feature.class);
        for (Feature feature : Feature.values()) {
            if (switches.getOrDefault(feature, has(feature))) {
                changed.add(feature);
            }
        }
        return new Cpu(family, name, changed);
    }
}
