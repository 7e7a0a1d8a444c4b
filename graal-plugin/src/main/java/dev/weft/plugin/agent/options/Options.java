package dev.weft.plugin.agent.options;

import dev.weft.lowering.Settings;
import dev.weft.lowering.Switches;
import dev.weft.lowering.ir.Rounding;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;

/** The checked values of the {@code weft.*} system properties. */
public final class Options {
    /** Every property, as docs/options.md describes them. */
    public static final List<String> NAMES = List.of(
            "weft.log",
            "weft.report",
            "weft.dump",
            "weft.print",
            "weft.disable",
            "weft.include",
            "weft.exclude",
            "weft.cpu",
            "weft.features",
            "weft.fp.contract",
            "weft.fp.reorder",
            "weft.tables.check",
            "weft.force",
            "weft.timeout",
            "weft.auto");

    private boolean log;
    private Optional<Path> report = Optional.empty();
    private Optional<Path> dump = Optional.empty();
    private Set<String> printed = Set.of();
    private Set<String> disabled = Set.of();
    private Patterns include = Patterns.NONE;
    private Patterns exclude = Patterns.NONE;
    private Optional<Cpu> cpu = Optional.empty();
    private Map<Feature, Boolean> features = Map.of();
    private Patterns contract = Patterns.NONE;
    private Patterns reorder = Patterns.NONE;
    private boolean alwaysCheckTables = true;
    private boolean force;
    private Duration timeout = Duration.ofSeconds(20);
    private boolean auto = true;

    private Options() {}

    /** Reads the properties, or throws {@link BadOptionException} for the first that is unknown or malformed. */
    public static Options parse(Properties properties) {
        Options options = new Options();
        for (String name : new TreeSet<>(properties.stringPropertyNames())) {
            if (name.startsWith("weft.")) {
                if (!NAMES.contains(name)) {
                    throw new BadOptionException("unknown property " + name + Spelling.suggest(name, NAMES));
                }
                try {
                    options.set(name, properties.getProperty(name, ""));
                } catch (BadOptionException e) {
                    throw new BadOptionException(name + ": " + e.getMessage());
                }
            }
        }
        return options;
    }

    private void set(String name, String value) {
        switch (name) {
            case "weft.log" -> log = bool(value);
            case "weft.report" -> report = Optional.of(path(value));
            case "weft.dump" -> dump = Optional.of(path(value));
            case "weft.print" -> printed = PassNames.any(value);
            case "weft.disable" -> disabled = PassNames.optional(value);
            case "weft.include" -> include = Patterns.ofMethods(value);
            case "weft.exclude" -> exclude = Patterns.ofMethods(value);
            case "weft.cpu" -> cpu = value.equals("native") ? Optional.empty() : Optional.of(CpuChoice.cpu(value));
            case "weft.features" -> features = CpuChoice.features(value);
            case "weft.fp.contract" -> contract = Patterns.ofClasses(value);
            case "weft.fp.reorder" -> reorder = Patterns.ofClasses(value);
            case "weft.tables.check" -> alwaysCheckTables = bool(value);
            case "weft.force" -> force = bool(value);
            case "weft.timeout" -> timeout = milliseconds(value);
            case "weft.auto" -> auto = bool(value);
            default -> throw new IllegalArgumentException("no parser for " + name);
        }
    }

    private static boolean bool(String value) {
        return switch (value) {
            case "true" -> true;
            case "false" -> false;
            default -> {
                String meant =
                        switch (value) {
                            case "", "1", "on", "yes" -> "true";
                            case "0", "off", "no" -> "false";
                            default -> value;
                        };
                throw new BadOptionException(
                        "'" + value + "' is not true or false" + Spelling.suggest(meant, List.of("false", "true")));
            }
        };
    }

    private static Path path(String value) {
        if (value.isBlank()) {
            throw new BadOptionException("it needs a path");
        }
        try {
            return Path.of(
                    value.contains("%p")
                            ? value.replace("%p", "" + ProcessHandle.current().pid())
                            : value);
        } catch (InvalidPathException e) {
            throw new BadOptionException("not a path: " + e.getReason());
        }
    }

    private static Duration milliseconds(String value) {
        if (!value.matches("[1-9][0-9]{0,8}")) {
            throw new BadOptionException("'" + value + "' is not a positive number of milliseconds, such as 10000");
        }
        return Duration.ofMillis(Long.parseLong(value));
    }

    public boolean log() {
        return log;
    }

    public Optional<Path> report() {
        return report;
    }

    public Optional<Path> dump() {
        return dump;
    }

    public Optional<Cpu> cpu() {
        return cpu;
    }

    public Map<Feature, Boolean> features() {
        return features;
    }

    /** The longest that one compilation may take. */
    public Duration timeout() {
        return timeout;
    }

    /** Whether Weft takes what it can, without regard to models or the clock. */
    public boolean force() {
        return force;
    }

    /** Whether Weft looks for hot methods by itself. */
    public boolean auto() {
        return auto;
    }

    /** Whether {@code weft.include} and {@code weft.exclude} let Weft take a method. */
    public boolean allows(String className, String methodName) {
        return (include.isEmpty() || include.matches(className, methodName)) && !exclude.matches(className, methodName);
    }

    /** Whether {@code weft.fp.contract} or {@code weft.fp.reorder} is set. */
    public boolean relaxesRounding() {
        return !contract.isEmpty() || !reorder.isEmpty();
    }

    public Settings settings() {
        return new Settings(this::rounding, alwaysCheckTables, force, new Switches(printed, disabled, Options::print));
    }

    /** A name from a class file may hold anything, so only the listing's own line breaks and ASCII get through. */
    private static void print(String listing) {
        System.err.print("weft: " + listing.replaceAll("[^\\n -~]", "?"));
    }

    private Rounding rounding(String className) {
        Rounding chosen = reorder.matches(className)
                ? Rounding.REORDER
                : contract.matches(className) ? Rounding.CONTRACT : Rounding.STRICT;
        return chosen == Rounding.STRICT || JdkClasses.contains(className) ? Rounding.STRICT : chosen;
    }
}
