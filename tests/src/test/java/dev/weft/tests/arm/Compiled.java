package dev.weft.tests.arm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.ClassPaths;
import dev.weft.tests.harness.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What {@code weft aot} made of a method. */
record Compiled(Request request, Command command, Path object) {

    record Request(Method method, Unit unit, boolean flushes) {
        @Override
        public String toString() {
            return "%s %s.%s%s"
                    .formatted(
                            unit,
                            method.getDeclaringClass().getSimpleName(),
                            method.getName(),
                            flushes ? ", flushing" : "");
        }
    }

    static List<Compiled> all(List<Request> requests, Path scratch) {
        try {
            Path directory = Files.createTempDirectory(scratch, "objects");
            List<Path> objects = IntStream.range(0, requests.size())
                    .mapToObj(i -> directory.resolve(i + ".o"))
                    .toList();
            List<Command> commands = CommandBatch.run(
                    IntStream.range(0, requests.size())
                            .mapToObj(i -> commandLine(requests.get(i), objects.get(i)))
                            .toList(),
                    scratch);
            return IntStream.range(0, requests.size())
                    .mapToObj(i -> new Compiled(requests.get(i), commands.get(i), objects.get(i)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> commandLine(Request request, Path object) {
        Class<?> owner = request.method().getDeclaringClass();
        List<String> line =
                new ArrayList<>(List.of("aot", "--cp", ClassPaths.locationOf(owner), "--cpu", request.unit().core));
        line.addAll(List.of(owner.getName() + "#" + request.method().getName(), "--name", "kernel"));
        line.addAll(List.of("-o", object.toString(), "-Dweft.fp.reorder=" + Kernels.Reordered.class.getName()));
        if (request.flushes()) {
            line.add("--flush-subnormals");
        }
        return line;
    }

    /** Whether the method was turned down with a reason, as opposed to compiled, or failed on. */
    boolean isRefused() {
        return command.output().startsWith("weft: cannot compile");
    }

    /** The object's first section, which needs no relocation. */
    byte[] code() {
        assertThat(command.status()).as("%s: %s", request, command.output()).isZero();
        try {
            byte[] file = Files.readAllBytes(object);
            ByteBuffer elf = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
            int header = elf.getInt(32) + elf.getShort(46);
            int offset = elf.getInt(header + 16);
            return Arrays.copyOfRange(file, offset, offset + elf.getInt(header + 20));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
