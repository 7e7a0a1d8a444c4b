package dev.weft.tests.ghash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.tests.harness.InterpretedLoader;
import dev.weft.tests.harness.Jit;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;

/** Runs in a JVM with Weft, spoils GHASH's tables in every place, and compares with the interpreter. */
public final class ChangingTables {
    private static final byte[] MESSAGE = new byte[1000];

    /** The key, the message and the hash of the second test case of GCM's specification. */
    private static final long H0 = 0x66e94bd4ef8a2c3bL, H1 = 0x884cfa59ca342b2eL;

    private static final String BLOCKS = "0388dace60b6a392f328c2b971b2fe78" + "00000000000000000000000000000080";
    private static final long[] HASH = {0xf38cbb1ad69223dcL, 0xc3457ae5b6b0f885L};

    private ChangingTables() {}

    static void main() throws ReflectiveOperationException {
        // Zeros in front of a message leave its hash as it is, and make it long enough for a kernel.
        byte[] published = HexFormat.of().parseHex("00".repeat(1024) + BLOCKS);
        new Random(1).nextBytes(MESSAGE);
        long[][] table = Ghashes.multiples(H0, H1, 4, 0xe1L << 56);
        long[] upper = Ghashes.column(table, 0), lower = Ghashes.column(table, 1);
        Jit.optimize(Ghashes.class, "rows", () -> Ghashes.rows(MESSAGE, new long[2], table));
        Jit.optimize(Ghashes.class, "nibbles", () -> Ghashes.nibbles(MESSAGE, new long[2], upper, lower));
        long[] byRows = new long[2], byNibbles = new long[2];
        Jit.runVectorized(() -> Ghashes.rows(published, byRows, table));
        Jit.runVectorized(() -> Ghashes.nibbles(published, byNibbles, upper, lower));
        assertThat(byRows).isEqualTo(byNibbles).isEqualTo(HASH);

        Class<?> oracle = new InterpretedLoader(ClassLoader.getSystemClassLoader()).loadClass(Ghashes.class.getName());
        Method rows = oracle.getDeclaredMethod("rows", byte[].class, long[].class, long[][].class);
        rows.setAccessible(true);
        for (int entry = 0; entry < table.length; entry++) {
            int i = entry;
            compare(rows, (y, t) -> t[i][i % 2] ^= 1L << (4 * i));
            compare(rows, (y, t) -> t[i] = Arrays.copyOf(t[i], 3));
            compare(rows, (y, t) -> {
                System.arraycopy(t[i], 0, y, 0, 2);
                t[i] = y;
            });
            compare(rows, (y, t) -> Arrays.fill(t, i, i + 1, null));
            compare(rows, (y, t) -> t[i] = Arrays.copyOf(t[i], 1));
        }
        // This table is linear, but its entries are not each x times the next.
        compare(rows, (y, t) -> System.arraycopy(Ghashes.multiples(H0, H1, 4, 0xd1L << 56), 0, t, 0, t.length));
        for (int entry = 0; entry < table.length; entry++) {
            for (long[] half : List.of(upper, lower)) {
                half[entry] ^= 1L << (4 * entry);
                compareNibbles(oracle, upper, lower);
                half[entry] ^= 1L << (4 * entry);
            }
        }
        Ghashes.OVERFLOW[5] ^= 1;
        Field overflow = oracle.getDeclaredField("OVERFLOW");
        overflow.setAccessible(true);
        ((int[]) overflow.get(null))[5] ^= 1;
        compareNibbles(oracle, upper, lower);
    }

    private static void compare(Method oracle, BiConsumer<long[], long[][]> spoil) {
        long[] actual = {1, 2}, expected = {1, 2};
        long[][] table = Ghashes.multiples(H0, H1, 4, 0xe1L << 56), copy = Ghashes.multiples(H0, H1, 4, 0xe1L << 56);
        spoil.accept(actual, table);
        spoil.accept(expected, copy);
        if (!Jit.isInstalled(Ghashes.class, "rows")) {
            // An exception has thrown the code away.
            long[][] whole = Ghashes.multiples(H0, H1, 4, 0xe1L << 56);
            Jit.optimize(Ghashes.class, "rows", () -> Ghashes.rows(MESSAGE, new long[2], whole));
        }
        Throwable thrown = catchThrowable(() -> Ghashes.rows(MESSAGE, actual, table));
        Throwable due = catchThrowable(() -> oracle.invoke(null, MESSAGE, expected, copy));
        assertThat(thrown == null ? null : thrown.getClass())
                .isEqualTo(
                        due == null
                                ? null
                                : Objects.requireNonNull(due.getCause()).getClass());
        assertThat(actual).isEqualTo(expected);
    }

    private static void compareNibbles(Class<?> oracle, long[] upper, long[] lower)
            throws ReflectiveOperationException {
        Method nibbles = oracle.getDeclaredMethod("nibbles", byte[].class, long[].class, long[].class, long[].class);
        nibbles.setAccessible(true);
        long[] actual = {1, 2}, expected = {1, 2};
        assertThat(Jit.isInstalled(Ghashes.class, "nibbles")).isTrue();
        Ghashes.nibbles(MESSAGE, actual, upper, lower);
        nibbles.invoke(null, MESSAGE, expected, upper, lower);
        assertThat(actual).isEqualTo(expected);
    }
}
