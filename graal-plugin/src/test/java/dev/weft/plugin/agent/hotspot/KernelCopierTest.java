package dev.weft.plugin.agent.hotspot;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KernelCopierTest {
    private static final int LARGEST_PAGE = 1 << 16;
    /** Several times what a pipe holds. */
    private static final int SIZE = 1 << 20;

    private static final int PROT_NONE = 0;

    private final KernelCopier copier = new KernelCopier();
    private final byte[] data = new byte[SIZE];
    private final MemorySegment memory = Arena.global().allocate(SIZE + LARGEST_PAGE, LARGEST_PAGE);

    KernelCopierTest() {
        new Random(1).nextBytes(data);
        memory.copyFrom(MemorySegment.ofArray(data));
    }

    private void assertCopies(int offset, int length) {
        byte[] copy = new byte[length];
        assertThat(copier.copy(memory.address() + offset, copy)).isTrue();
        assertThat(Arrays.equals(copy, memory.asSlice(offset, length).toArray(JAVA_BYTE)))
                .isTrue();
    }

    @Test
    void aRangeMayHaveAnySizeAndAlignment() {
        assertCopies(0, 0);
        assertCopies(4093, 8);
        assertCopies(3, SIZE - 3);
    }

    @Test
    void aFaultLeavesNothingBehindForTheNextCopy() throws Throwable {
        Linker linker = Linker.nativeLinker();
        int status = (int) linker.downcallHandle(
                        linker.defaultLookup().findOrThrow("mprotect"),
                        FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT))
                .invokeExact(memory.asSlice(SIZE), (long) LARGEST_PAGE, PROT_NONE);
        assertThat(status).isZero();
        long end = memory.address() + SIZE;
        for (long address : new long[] {0, -1, Long.MIN_VALUE, end, end - 1, end - 8191}) {
            for (int i = 0; i < 300; i++) {
                assertThat(copier.copy(address, new byte[8192])).isFalse();
            }
            assertCopies(SIZE - 5000, 5000);
        }
    }

    @Test
    void anInterruptIsKeptAndClosesNothing() {
        Thread.currentThread().interrupt();
        assertCopies(0, 8);
        assertThat(Thread.interrupted()).isTrue();
        assertCopies(8, 8);
    }

    @Test
    void aChildProcessDoesNotInheritThePipe() throws IOException {
        Process child = new ProcessBuilder("ls", "-l", "/proc/self/fd/").start();
        assertThat(child.inputReader().readAllAsString()).contains("1 -> pipe:").doesNotContain("socket:");
    }
}
