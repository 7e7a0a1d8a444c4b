package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Command;
import dev.weft.tests.harness.Emulators;
import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two examples of docs/arm.md, by the steps that it gives. */
class ExamplesTest {
    private static final Path EXAMPLES = Jvm.PROJECT_ROOT.resolve("examples");

    @TempDir
    Path scratch;

    @Test
    void aCProgramForTheCortexM55() {
        aot("cortex-m55/com/acme/Dsp.java", "cortex-m55", "com.acme.Dsp#mix", "mix");
        Unit.MVE.clang("-O2", "-I" + scratch, example("cortex-m55/main.c"), file("mix.o"), "-o", file("mix.elf"));
        assertThat(Command.run(Unit.qemu("cortex-m55", file("mix.elf")))
                        .succeeded()
                        .lines())
                .containsExactly("status 0", "status 1", "5", "110", "-85", "32767", "-32768", "0", "2");
        assertThat(disassembly("mix.o")).contains("dlstp", "letp");
        assertThat(Command.run("llvm-readelf-22", "-A", "-r", file("mix.o")).succeeded())
                .contains("ARM v8.1-M Mainline", "MVE integer and float", "AAPCS VFP", "There are no relocations");
    }

    @Test
    void aJniCallFromAnArmhfJvm() throws IOException {
        aot("jni/com/acme/Pixels.java", "cortex-a7", "com.acme.Pixels#toGray", "to_gray");
        // jni.h includes stdio.h and uses nothing of it, which spares the test a C library for ARM.
        Files.createFile(scratch.resolve("stdio.h"));
        Path include = Path.of(System.getProperty("java.home"), "include");
        Unit.NEON.clang(
                "--target=armv7a-linux-gnueabihf",
                "-shared",
                "-fPIC",
                "-I" + scratch,
                "-I" + include,
                "-I" + include.resolve("linux"),
                example("jni/pixels.c"),
                file("to_gray.o"),
                "-o",
                file("libpixels.so"));
        List<String> java = new ArrayList<>(Emulators.java("arm", "cortex-a7"));
        java.addAll(List.of("-Xint", "-Djava.library.path=" + scratch, "-cp", file("classes"), "com.acme.Pixels"));
        assertThat(Command.run(java).succeeded().lines())
                .containsExactly("NEON: true, same as Java: true", "Index 3003 out of bounds for length 3003");
        assertThat(disassembly("to_gray.o")).contains("vld3.8", "vmlal.u8");
    }

    private void aot(String source, String cpu, String method, String symbol) {
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-g", "--release", "21", "-d", file("classes"), example(source)))
                .isZero();
        String weft = Jvm.PROJECT_ROOT.resolve("bin/weft").toString();
        Command.run(
                        weft,
                        "aot",
                        "--cp",
                        file("classes"),
                        "--cpu",
                        cpu,
                        method,
                        "--name",
                        symbol,
                        "-o",
                        file(symbol + ".o"))
                .succeeded();
    }

    private String disassembly(String object) {
        return Command.run("llvm-objdump-22", "-d", file(object)).succeeded();
    }

    private String file(String name) {
        return scratch.resolve(name).toString();
    }

    private static String example(String name) {
        return EXAMPLES.resolve(name).toString();
    }
}
