package dev.weft.tests.arm;

import dev.weft.tests.harness.Jvm;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** An emulated core that runs loader.c. Its memory is one area for code and several for data, with holes in between. */
@SuppressWarnings("ByteBufferBackingArray") // Its buffers are whole arrays of their own.
final class Board implements AutoCloseable {
    static final int CODE = 0x2000_0000;
    static final int CODE_SIZE = 1 << 22;
    static final int AREAS = 16;
    static final int AREA_SIZE = 1 << 20;
    static final Path RESOURCES = Jvm.PROJECT_ROOT.resolve("tests/src/test/resources/arm");

    private static final int MAP = 0;
    private static final int WRITE = 1;
    private static final int READ = 2;
    private static final int CALL = 3;
    private static final int SECONDS_PER_CALL = 120;

    /** What the registers that a function must keep hold. */
    private static final int[] KEPT =
            IntStream.range(0, 24).map(i -> 0x51a7_0000 + i).toArray();

    /** The code crashed, hung, or broke the calling convention. */
    static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1;

        Fault(String message) {
            super(message);
        }
    }

    private final Process process;
    private final OutputStream requests;

    Board(Unit unit, String core, Path scratch, String... qemuOptions) {
        Path loader = scratch.resolve("loader-" + unit);
        unit.clang("-mcpu=" + core, "-O1", RESOURCES.resolve("loader.c").toString(), "-o", loader.toString());
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh"));
        command.addAll(Unit.qemu(core, qemuOptions));
        command.add(loader.toString());
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        requests = new BufferedOutputStream(process.getOutputStream(), 1 << 16);
        send(words(MAP, CODE, CODE_SIZE));
        IntStream.range(0, AREAS).forEach(index -> send(words(MAP, area(index), AREA_SIZE)));
    }

    static int area(int index) {
        return CODE + CODE_SIZE + (2 * index + 1) * AREA_SIZE;
    }

    void write(int address, byte[] bytes) {
        send(words(WRITE, address, bytes.length));
        send(bytes);
    }

    byte[] read(int address, int size) {
        send(words(READ, address, size));
        return receive(size);
    }

    /** @param arguments r0 to r3, s0 to s15, and 32 words of stack */
    int call(int entry, int[] arguments) {
        send(words(CALL, entry | 1, 0));
        send(words(arguments));
        send(words(KEPT));
        CompletableFuture<Boolean> answered = new CompletableFuture<>();
        var unused = answered.completeOnTimeout(false, SECONDS_PER_CALL, TimeUnit.SECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        process.destroyForcibly();
                    }
                });
        byte[] reply = receive(Integer.BYTES * (1 + KEPT.length));
        answered.complete(true);
        if (!Arrays.equals(Arrays.copyOfRange(reply, Integer.BYTES, reply.length), words(KEPT))) {
            throw new Fault("a callee-saved register changed");
        }
        return ByteBuffer.wrap(reply).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    private static byte[] words(int... words) {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Integer.BYTES);
        bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(words);
        return bytes.array();
    }

    private void send(byte[] bytes) {
        try {
            requests.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] receive(int size) {
        try {
            requests.flush();
            byte[] bytes = process.getInputStream().readNBytes(size);
            if (bytes.length < size) {
                throw new Fault(
                        "QEMU ended with status " + process.onExit().join().exitValue() + ": "
                                + String.join(" ", process.errorReader().lines().toList()));
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The loader ends when its input does. */
    @Override
    public void close() {
        try {
            requests.close();
        } catch (IOException _) {
            process.destroyForcibly();
        }
        process.onExit().join();
    }
}
