package dev.weft.benchmarks.overhead;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;

/** Many copies of one class, each with a hot loop that Weft would take. */
final class ManyLoops implements Callable<Long> {
    private static final int PIXELS = 512;
    private static final int CALLS = 100_000;

    private final List<BiConsumer<byte[], byte[]>> copies = new ArrayList<>();
    private final byte[] rgb = new byte[3 * PIXELS];
    private final byte[] gray = new byte[PIXELS];

    static final class Gray implements BiConsumer<byte[], byte[]> {
        @Override
        public void accept(byte[] rgb, byte[] gray) {
            for (int i = 0; i < gray.length; i++) {
                gray[i] = (byte) (((rgb[3 * i] & 255) + 2 * (rgb[3 * i + 1] & 255) + (rgb[3 * i + 2] & 255)) >> 2);
            }
        }
    }

    @SuppressWarnings("unchecked") // Each copy is a Gray in all but name.
    ManyLoops(int count) throws IOException, ReflectiveOperationException {
        new Random(1).nextBytes(rgb);
        try (InputStream file = Objects.requireNonNull(Gray.class.getResourceAsStream("ManyLoops$Gray.class"))) {
            byte[] bytes = file.readAllBytes();
            for (int i = 0; i < count; i++) {
                Class<?> copy =
                        MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
                copies.add((BiConsumer<byte[], byte[]>)
                        copy.getDeclaredConstructor().newInstance());
            }
        }
    }

    @Override
    public Long call() {
        for (int call = 0; call < CALLS; call++) {
            copies.get(call % copies.size()).accept(rgb, gray);
        }
        return (long) Arrays.hashCode(gray);
    }
}
