package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Arguments;
import dev.weft.tests.harness.Case;
import dev.weft.tests.harness.Cases;
import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Observation;
import dev.weft.tests.harness.Trial;
import dev.weft.tests.loops.Corpus;
import dev.weft.tests.loops.Filters;
import dev.weft.tests.vm.GuardedMemory.Side;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Runs the corpus with every array and buffer against a page that faults. A stray access kills the JVM. */
final class GuardPages {
    static final String[] OPTIONS = {
        "-XX:+UseSerialGC",
        "-XX:-UseCompressedOops",
        "-Xms600m",
        "-Xmn400m",
        "--enable-native-access=ALL-UNNAMED",
        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"
    };

    private static final int MOST_ARRAYS = 8;
    private static final long ROOM_FOR_ONE_CASE = 100 << 20;

    private final List<GuardedMemory> memories = new ArrayList<>();

    private GuardPages() throws Throwable {
        while (memories.size() < MOST_ARRAYS) {
            memories.add(new GuardedMemory());
        }
    }

    /** An argument says to take only one case in so many. */
    public static void main(String[] args) throws Throwable {
        GuardPages pages = new GuardPages();
        List<Method> methods = Corpus.all()
                .and(Cases.in(Filters.class))
                .every(args.length == 0 ? 1 : Integer.parseInt(args[0]), 0)
                .methods()
                .stream()
                .filter(method -> method.getAnnotation(Case.class).compile().length == 0)
                .toList();
        int taken = 0;
        for (Method method : methods) {
            System.out.println(method.getName());
            Runnable call = () -> Observation.ofCall(method, arguments(method, 1024));
            if (!Jit.offer(method.getDeclaringClass(), method.getName(), call).isEmpty()) {
                makeRoom();
                pages.runAtEverySize(method, call);
                taken++;
            }
        }
        assertThat(taken).as("methods that Weft took").isGreaterThan(methods.size() / 2);
    }

    /** So that no collection runs while a copy is in use. */
    private static void makeRoom() {
        var eden = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().contains("Eden"))
                .findFirst()
                .orElseThrow()
                .getUsage();
        if (eden.getCommitted() - eden.getUsed() < ROOM_FOR_ONE_CASE) {
            System.gc();
        }
    }

    private void runAtEverySize(Method method, Runnable warmUp) {
        for (int size : IntStream.concat(IntStream.range(0, 140), IntStream.range(505, 520))
                .toArray()) {
            Observation onTheHeap = Observation.ofCall(method, arguments(method, size));
            for (Side side : Side.values()) {
                // Graal's scalar loop deoptimizes when, for instance, a counter comes near to overflow.
                if (!Jit.isInstalled(method.getDeclaringClass(), method.getName())) {
                    assertThat(Jit.offer(method.getDeclaringClass(), method.getName(), warmUp))
                            .as("%s is installed again", method)
                            .isNotEmpty();
                    makeRoom();
                }
                Object[] guarded = (Object[]) guard(arguments(method, size), side, memories.iterator());
                assertThat(Observation.ofCall(method, guarded).differenceFrom(onTheHeap))
                        .as("%s of size %d", method, size)
                        .isEmpty();
            }
        }
    }

    private static Object[] arguments(Method method, int size) {
        return Arguments.of(method, new Trial(Trial.Kind.PLAIN, size, size));
    }

    private static Object guard(Object value, Side side, Iterator<GuardedMemory> free) {
        if (value instanceof Object[] parts) {
            // Of a jagged array's many rows, the two at its ends.
            Arrays.setAll(
                    parts,
                    i -> isJagged(parts) && i > 0 && i < parts.length - 1 ? parts[i] : guard(parts[i], side, free));
            return parts;
        }
        return value.getClass().isArray() || value instanceof ByteBuffer
                ? free.next().copy(value, side)
                : value;
    }

    private static boolean isJagged(Object[] array) {
        return array.getClass().getComponentType().isArray();
    }
}
