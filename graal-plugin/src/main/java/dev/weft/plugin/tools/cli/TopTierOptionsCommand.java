package dev.weft.plugin.tools.cli;

import dev.weft.plugin.agent.runtime.Environment;
import dev.weft.plugin.compiler.driver.GraalOptimizations;
import dev.weft.plugin.compiler.driver.GraalOptionNames;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.graal.compiler.options.OptionValues;
import jdk.vm.ci.runtime.JVMCI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** Prints the contents of the options file that {@code weft flag --top-tier} names. */
@Command(name = "top-tier-options", hidden = true)
final class TopTierOptionsCommand implements Runnable {
    /** The automatic modules that use Graal. Their names come from their jars'. */
    private static final String READERS = "weft.graal.plugin,weft.targets";

    @ParentCommand
    @Nullable
    WeftCommand weft;

    @Override
    public void run() {
        Path lib = Objects.requireNonNull(weft).lib();
        // Not --module-path, which the application's own would replace.
        String modules = Stream.of(
                        "graal",
                        "weft-graal-plugin.jar",
                        "weft-lowering.jar",
                        "weft-targets.jar",
                        "weft-intrinsics.jar")
                .map(name -> lib.resolve(name).toString())
                .collect(Collectors.joining(File.pathSeparator));
        System.out.printf("""
                -XX:+UnlockExperimentalVMOptions
                -XX:+EnableJVMCI
                -XX:+UseJVMCICompiler
                -XX:-UseJVMCINativeLibrary
                "-javaagent:%s=%s"
                "--upgrade-module-path=%s"
                --add-modules=weft.graal.plugin
                --add-exports=java.base/jdk.internal.misc=jdk.graal.compiler,weft.graal.plugin
                --add-exports=java.base/jdk.internal.loader=weft.graal.plugin
                -Djdk.graal.CompilerConfiguration=%s
                """, lib.resolve("weft-agent.jar"), lib, modules, Environment.TOP_TIER_CONFIGURATION);
        GraalOptionNames.flags(GraalOptimizations.options(new OptionValues(OptionValues.newOptionMap())))
                .forEach(System.out::println);
        for (Module module : List.of(JVMCI.class.getModule(), OptionValues.class.getModule())) {
            module.getPackages().stream()
                    .sorted()
                    .forEach(
                            name -> System.out.println("--add-opens=" + module.getName() + "/" + name + "=" + READERS));
        }
    }
}
