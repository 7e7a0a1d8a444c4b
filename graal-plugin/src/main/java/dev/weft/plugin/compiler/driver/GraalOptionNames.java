package dev.weft.plugin.compiler.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import jdk.graal.compiler.options.OptionDescriptor;
import jdk.graal.compiler.options.OptionDescriptors;
import jdk.graal.compiler.options.OptionValues;
import jdk.graal.compiler.options.OptionsParser;
import jdk.graal.compiler.serviceprovider.GraalServices;
import org.graalvm.collections.EconomicMap;

/** Graal's options as {@code jdk.graal.*} properties. Graal itself finds their names only in the boot layer. */
public final class GraalOptionNames {
    private static final String PREFIX = "jdk.graal.";

    private GraalOptionNames() {}

    static OptionValues parse(Properties properties) {
        EconomicMap<String, String> settings = EconomicMap.create();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(PREFIX)) {
                settings.put(name.substring(PREFIX.length()), properties.getProperty(name));
            }
        }
        var values = OptionValues.newOptionMap();
        OptionsParser.parseOptions(settings, values, GraalServices.load(OptionDescriptors.class));
        return new OptionValues(values);
    }

    /** The JVM flags that give Graal these values. */
    public static List<String> flags(OptionValues values) {
        List<String> flags = new ArrayList<>();
        for (OptionDescriptors group : GraalServices.load(OptionDescriptors.class)) {
            for (OptionDescriptor option : group) {
                if (values.getMap().containsKey(option.getOptionKey())) {
                    flags.add("-D" + PREFIX + option.getName() + "="
                            + option.getOptionKey().getValue(values));
                }
            }
        }
        return flags;
    }
}
