package dev.weft.targets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Target;
import dev.weft.targets.aarch64.AArch64Cpus;
import dev.weft.targets.aarch64.AArch64Target;
import dev.weft.targets.arm.ArmCpus;
import dev.weft.targets.arm.ArmTarget;
import dev.weft.targets.x86.X86Cpus;
import dev.weft.targets.x86.X86Target;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.vm.ci.aarch64.AArch64;
import jdk.vm.ci.amd64.AMD64;
import jdk.vm.ci.code.Architecture;

/** The way from a CPU's name, or from the running JVM, to a target. */
public final class Targets {
    private Targets() {}

    public static List<Cpu> cpus() {
        return Stream.of(X86Cpus.ALL, AArch64Cpus.ALL, ArmCpus.ALL)
                .flatMap(List::stream)
                .toList();
    }

    /** A core that has both a 64-bit and a 32-bit state is taken to be in the first. */
    public static Optional<Cpu> named(String name) {
        return cpus().stream().filter(cpu -> cpu.name().equals(name)).findFirst();
    }

    /** The CPU that this JVM runs on, unless it is of a family that Weft does not know. */
    public static Optional<Cpu> host(Architecture architecture) {
        return switch (architecture) {
            case AMD64 amd64 -> Optional.of(X86Cpus.host(amd64, cpuInfo(false)));
            // With big and little cores, the big ones usually come last, and busy threads run on them.
            case AArch64 aarch64 -> Optional.of(AArch64Cpus.host(aarch64, cpuInfo(true)));
            default -> Optional.empty();
        };
    }

    /**
     * The target for a CPU, or why Weft cannot serve it.
     *
     * @param maxVectorSize in bytes, as in {@code -XX:MaxVectorSize}
     */
    public static Outcome<Target> of(Cpu cpu, int maxVectorSize) {
        return switch (cpu.family()) {
            case X86 -> X86Target.of(cpu, maxVectorSize);
            case AARCH64 -> AArch64Target.of(cpu, maxVectorSize);
            case ARM -> Outcome.done(ArmTarget.of(cpu, false));
        };
    }

    /** The first or the last processor's entry in Linux's cpuinfo, or nothing on another system. */
    private static Map<String, String> cpuInfo(boolean last) {
        // A file channel would start the JDK's networking, before the program has set its properties for that.
        try (var file = new BufferedReader(new FileReader("/proc/cpuinfo", ISO_8859_1))) {
            return file.lines()
                    .takeWhile(line -> last || !line.isBlank())
                    .map(line -> line.split(":", 2))
                    .filter(pair -> pair.length == 2)
                    .collect(Collectors.toMap(pair -> pair[0].strip(), pair -> pair[1].strip(), (_, later) -> later));
        } catch (IOException _) {
            return Map.of();
        }
    }
}
