package dev.weft.tests.arm;

import dev.weft.lowering.target.Cpu;
import dev.weft.targets.arm.ArmCpus;
import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Emulators;
import java.util.ArrayList;
import java.util.List;

/** A vector unit, and a core that has it. */
enum Unit {
    NEON("cortex-a15", "thumbv7a-none-eabihf"),
    MVE("cortex-m55", "thumbv8.1m.main-none-eabihf");

    final String core;
    private final String triple;

    Unit(String core, String triple) {
        this.core = core;
        this.triple = triple;
    }

    Cpu cpu() {
        return ArmCpus.ALL.stream()
                .filter(cpu -> cpu.name().equals(core))
                .findFirst()
                .orElseThrow();
    }

    /** Compiles and links C with no library. */
    void clang(String... arguments) {
        List<String> command = new ArrayList<>(List.of("clang-22", "--target=" + triple, "-mcpu=" + core));
        command.addAll(List.of("-mthumb", "-ffreestanding", "-nostdlib", "-fuse-ld=lld", "-Wall", "-Werror"));
        command.addAll(List.of(arguments));
        Command.run(command).succeeded();
    }

    static List<String> qemu(String core, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Emulators.directory().resolve("qemu-arm").toString(), "-cpu", core));
        command.addAll(List.of(arguments));
        return command;
    }
}
