package dev.weft.plugin.tools.cli;

import dev.weft.lowering.Outcome;
import dev.weft.plugin.agent.options.BadOptionException;
import dev.weft.plugin.agent.options.Spelling;
import dev.weft.plugin.tools.explain.ClassPath;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** What the commands share in reading their arguments. */
final class Arguments {
    private Arguments() {}

    /** A command's own -D options win over the JVM's. */
    static Properties overSystemProperties(Map<String, String> given) {
        Properties all = new Properties();
        all.putAll(System.getProperties());
        all.putAll(given);
        return all;
    }

    /** The methods of a class that are called {@code name} or {@code name(int[],int)}. There is at least one. */
    static List<HotSpotResolvedJavaMethod> methods(ClassPath classes, String className, String member) {
        List<HotSpotResolvedJavaMethod> methods = require(classes.methods(className));
        String wanted = member.replace(" ", "");
        Function<HotSpotResolvedJavaMethod, String> name =
                method -> method.format(wanted.contains("(") ? "%n(%p)" : "%n").replace(" ", "");
        List<HotSpotResolvedJavaMethod> found = methods.stream()
                .filter(method -> name.apply(method).equals(wanted))
                .toList();
        if (found.isEmpty()) {
            throw new BadOptionException(className + " has no method " + wanted
                    + Spelling.suggest(wanted, methods.stream().map(name).toList()));
        }
        return found;
    }

    /** The user asked for this by name, so a reason to decline it is an error. */
    static <T> T require(Outcome<T> outcome) {
        return switch (outcome) {
            case Outcome.Done<T> done -> done.value();
            case Outcome.Declined<T> declined -> throw new BadOptionException(declined.reason());
        };
    }
}
