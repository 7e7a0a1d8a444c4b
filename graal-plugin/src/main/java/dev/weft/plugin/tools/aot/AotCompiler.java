package dev.weft.plugin.tools.aot;

import dev.weft.intrinsics.Intrinsics;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.Settings;
import dev.weft.lowering.ir.Origin;
import dev.weft.plugin.agent.bridge.Linking;
import dev.weft.plugin.agent.hotspot.Jvmci;
import dev.weft.plugin.compiler.driver.Graal;
import dev.weft.plugin.compiler.planning.Compilation;
import dev.weft.targets.arm.ArmTarget;
import dev.weft.targets.arm.backend.Routine;
import dev.weft.targets.arm.backend.RoutineCompiler;
import dev.weft.targets.arm.isa.Assembler.Image;
import dev.weft.targets.arm.isa.ElfObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.graal.compiler.nodes.StructuredGraph;
import jdk.graal.compiler.nodes.spi.CoreProviders;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;

/** From a method to a function: Graal's front end and the shared passes, as in the JIT, and then the ARM back end. */
public record AotCompiler(ArmTarget target, Settings settings) {
    private static final Graal GRAAL = new Graal();

    /** The function runs where there is no JVM to change a table, so proved ones are built in. */
    public AotCompiler {
        settings = settings.withProvedTables();
    }

    public record Function(Prototype prototype, ArmTarget target, Image image) {
        public byte[] object(String symbol) {
            return ElfObject.write(symbol, target.cpu(), image);
        }

        public String header(String symbol) {
            return Header.write(symbol, prototype, target);
        }
    }

    /** Runs the static initializers that the method depends on, so that its tables are known. */
    public Outcome<Function> compile(HotSpotResolvedJavaMethod method) {
        return Prototype.of(method).then(prototype -> {
            method.getDeclaringClass().initialize();
            List<Outcome<Function>> outcome = new ArrayList<>();
            Compilation compilation = Compilation.toHandOver(
                    target, settings, (graph, providers) -> outcome.add(compile(prototype, graph, providers)));
            GRAAL.inspect(method, Linking.INITIALIZE, compilation);
            return outcome.getFirst();
        });
    }

    /** The proof of a table reads its nest, and loads nothing itself. */
    private static void linkNests(StructuredGraph graph) {
        Stream.concat(Stream.of(graph.method()), graph.getMethods().stream())
                .map(Jvmci::holder)
                .flatMap(holder -> Stream.of(holder.getNestMembers()))
                .distinct()
                .forEach(AotCompiler::link);
    }

    private static void link(Class<?> type) {
        try {
            Jvmci.type(type).link();
        } catch (LinkageError _) {
            // A table of this nest stays unproved, and a method that reads one is declined for that.
        }
    }

    private Outcome<Function> compile(Prototype prototype, StructuredGraph graph, CoreProviders providers) {
        linkNests(graph);
        return LiftedMethod.lift(graph, providers, settings).then(method -> {
            Origin origin = method.loop().versions().getFirst().loop().origin();
            Bindings bindings = new Bindings(prototype, method.loop().hosts(), origin, providers);
            try {
                return RoutineWriter.write(
                                method, bindings, target, Intrinsics.pipeline().with(settings.switches()))
                        .map(routine ->
                                new Function(prototype, target, RoutineCompiler.compile(routine, target.cpu())));
            } catch (Routine.UnsupportedException e) {
                return Outcome.declined(origin.line(), String.valueOf(e.getMessage()));
            }
        });
    }
}
