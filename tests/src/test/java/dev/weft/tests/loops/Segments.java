package dev.weft.tests.loops;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Case.Length;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** Memory that belongs to an arena, whose every access checks the arena's state and owner. */
final class Segments {
    private Segments() {}

    /** The message of the exception holds the segment's address, so it is not compared. */
    @Case(compile = "#leftChannel", sharesProfiles = true)
    static boolean confinedSegment(@Length(per = 4) byte[] stereo, float[] out) {
        try (Arena arena = Arena.ofConfined()) {
            leftChannel(arena.allocateFrom(JAVA_BYTE, stereo), out);
            return true;
        } catch (IndexOutOfBoundsException _) {
            return false;
        }
    }

    static void leftChannel(MemorySegment stereo, float[] out) {
        for (int i = 0; i < out.length; i++) out[i] = stereo.get(JAVA_SHORT_UNALIGNED, 4L * i);
    }

    @Case(compile = "#differences", sharesProfiles = true)
    static void confinedBuffer(@Length(per = 2) byte[] in, byte[] out) {
        try (Arena arena = Arena.ofConfined()) {
            differences(arena.allocateFrom(JAVA_BYTE, in).asByteBuffer(), out);
        }
    }

    static void differences(ByteBuffer in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] = (byte) (in.get(2 * i) - in.get(2 * i + 1));
    }

    /** The warm-up has neither of the two lengths at which Java throws. */
    @Case(compile = "#sums", sharesProfiles = true)
    static void closedOrForeignArena(@Length(per = 2) byte[] in, byte[] out) {
        if (out.length % 7 == 1) {
            var foreign = CompletableFuture.supplyAsync(() -> Arena.ofConfined().allocate(in.length));
            sums(foreign.join().asByteBuffer(), out);
        }
        ByteBuffer buffer;
        try (Arena arena = Arena.ofConfined()) {
            buffer = arena.allocateFrom(JAVA_BYTE, in).asByteBuffer();
            sums(buffer, out);
        }
        if (out.length % 7 == 3) sums(buffer, out);
    }

    static void sums(ByteBuffer in, byte[] out) {
        for (int i = 0; i < out.length; i++) out[i] += (byte) (in.get(2 * i) + in.get(2 * i + 1));
    }
}
