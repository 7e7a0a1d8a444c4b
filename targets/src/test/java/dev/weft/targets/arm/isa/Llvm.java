package dev.weft.targets.arm.isa;

import dev.weft.targets.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** LLVM's assembler for one of the two architectures. */
enum Llvm {
    NEON("thumbv7a-none-eabi", "+neon,+vfp4,+hwdiv"),
    MVE("thumbv8.1m.main-none-eabi", "+mve.fp,+fp64");

    private final String triple;
    private final String features;

    Llvm(String triple, String features) {
        this.triple = triple;
        this.features = features;
    }

    byte[] assemble(List<String> lines, Path scratch) throws IOException {
        Path source = Files.write(scratch.resolve("code.s"), lines);
        Path object = scratch.resolve("code.o");
        Tools.run(
                "llvm-mc-22",
                "-triple=" + triple,
                "-mattr=" + features,
                "-filetype=obj",
                "-o=" + object,
                source.toString());
        return Tools.run("llvm-objcopy-22", "-O", "binary", "--only-section=.text", object.toString(), "-");
    }
}
