package dev.weft.plugin.tools.cli;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Target;
import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.options.BadOptionException;
import dev.weft.plugin.agent.options.CpuChoice;
import dev.weft.plugin.agent.options.Options;
import dev.weft.plugin.agent.runtime.Environment;
import dev.weft.plugin.tools.explain.ClassPath;
import dev.weft.plugin.tools.explain.Explainer;
import dev.weft.plugin.tools.explain.Finding;
import dev.weft.targets.Targets;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Says what Weft does with each loop, or why not and what would help.")
final class ExplainCommand implements Callable<Integer> {
    /** In bytes. A named CPU is explained with all that it has, whatever this JVM uses. */
    private static final int WIDEST_VECTOR = 64;

    @Option(
            names = {"--cp", "-cp"},
            paramLabel = "PATH",
            description = "Jars and directories, as for java -cp.")
    String classPath = "";

    @Option(
            names = "--cpu",
            paramLabel = "NAME",
            description = "An LLVM name, such as cortex-a57. The default is this CPU.")
    @Nullable
    String cpu;

    @Option(names = "--features", paramLabel = "+A,-B", description = "Features to add to the CPU or take from it.")
    @Nullable
    String features;

    @Option(names = "--initialize", description = "Runs static initializers, so that constants and tables are known.")
    boolean initialize;

    @Option(names = "--instructions", description = "Lists the instructions of each vector loop.")
    boolean instructions;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A weft.* property, such as weft.fp.contract.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Parameters(
            paramLabel = "WHAT",
            description = "pkg.Class, pkg.Class#method, a jar or a directory. The default is all of the class path.")
    List<String> subjects = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        List<String> paths = subjects.stream().filter(ExplainCommand::isPath).toList();
        List<String> names =
                subjects.stream().filter(subject -> !paths.contains(subject)).toList();
        if (subjects.isEmpty() && classPath.isEmpty()) {
            throw new BadOptionException("name a class or a jar to explain, or give --cp");
        }
        Options options = options();
        Target target = target(options);
        String surveyPath = String.join(File.pathSeparator, paths);
        try (ClassPath classes = new ClassPath(surveyPath + File.pathSeparator + classPath)) {
            List<HotSpotResolvedJavaMethod> named =
                    names.stream().flatMap(name -> find(classes, name)).toList();
            List<String> surveyed =
                    ClassPath.classNames(subjects.isEmpty() ? classPath : surveyPath, WeftCommand::warn);
            if (names.isEmpty() && surveyed.isEmpty()) {
                throw new BadOptionException("found no classes in " + (paths.isEmpty() ? classPath : surveyPath));
            }
            Explainer explainer =
                    new Explainer(target, options.settings(), initialize ? Linking.INITIALIZE : Linking.LOAD);
            List<Finding> findings = new ArrayList<>();
            named.forEach(method -> findings.addAll(explainer.explain(method)));
            findings.addAll(survey(classes, surveyed, explainer));

            findings.forEach(finding -> System.out.println(finding.text(instructions)));
            summarize(findings, target.cpu());
        }
        return 0;
    }

    private static boolean isPath(String subject) {
        return subject.endsWith(".jar") || subject.endsWith(".war") || new File(subject).isDirectory();
    }

    private Options options() {
        Properties all = Arguments.overSystemProperties(properties);
        if (cpu != null) {
            all.put("weft.cpu", cpu.equals("native") ? cpu : CpuChoice.cpu(cpu).name());
        }
        if (features != null) {
            all.put("weft.features", features);
        }
        return Options.parse(all);
    }

    private static Target target(Options options) {
        Outcome<Target> outcome = options.cpu()
                .map(named -> Targets.of(named.with(options.features()), WIDEST_VECTOR))
                .orElseGet(() -> Environment.target(options));
        return Arguments.require(outcome);
    }

    private static Stream<HotSpotResolvedJavaMethod> find(ClassPath classes, String subject) {
        String[] parts = subject.split("#", 2);
        return parts.length == 1
                ? Arguments.require(classes.methods(subject)).stream().filter(Explainer::hasSomethingToExplain)
                : Arguments.methods(classes, parts[0], parts[1]).stream();
    }

    /** Every loop of some classes, best first. */
    private static List<Finding> survey(ClassPath classes, List<String> classNames, Explainer explainer) {
        // All are loaded before any is examined, so that calls between them can be followed.
        List<HotSpotResolvedJavaMethod> methods = new ArrayList<>();
        for (String name : classNames) {
            switch (classes.methods(name)) {
                case Outcome.Done<List<HotSpotResolvedJavaMethod>> done -> methods.addAll(done.value());
                case Outcome.Declined<List<HotSpotResolvedJavaMethod>> declined -> WeftCommand.warn(declined.reason());
            }
        }
        List<Finding> findings = new ArrayList<>();
        try (Progress progress = new Progress(methods.size(), "methods")) {
            for (HotSpotResolvedJavaMethod method : methods) {
                findings.addAll(explainer.survey(method));
                progress.step();
            }
        }
        findings.sort(Comparator.comparingDouble(Finding::promise).reversed());
        return findings;
    }

    private void summarize(List<Finding> findings, Cpu target) {
        long optimized = findings.stream().filter(Finding::isOptimized).count();
        System.out.printf(
                "%d of %d optimized for %s. Speed-ups are a model's estimates.%n",
                optimized, findings.size(), target.name());
        if (!initialize
                && findings.stream().anyMatch(finding -> finding.hasUnknownStatics() && !finding.isOptimized())) {
            System.out.println(
                    "No static initializer was run, so tables in static fields were unknown. Add --initialize to run them.");
        }
    }
}
