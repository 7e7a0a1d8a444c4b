package dev.weft.lowering.testing;

import dev.weft.lowering.interpreter.Heap;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Random heaps for a loop: mostly friendly, but with nulls, short and shared arrays, and extreme numbers. */
public final class Inputs {
    private static final long[] EDGES = {
        0, 1, -1, 127, 128, -128, 255, 256, 32767, -32768, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE
    };
    private static final float[] SPECIAL_FLOATS = {0, -0f, Float.POSITIVE_INFINITY, Float.MIN_VALUE, 3e9f, 0.5f};

    private Inputs() {}

    public static Heap heap(LoopBuilder loop, Random random) {
        Heap heap = new Heap(new byte[0]);
        boolean friendly = random.nextInt(3) != 0;
        Map<Space, Long> previous = new HashMap<>();
        for (LoopBuilder.Array array : loop.arrays()) {
            Space space = array.space();
            Optional<Origin.Table> table = loop.table(array.reference());
            long reference;
            if (table.isPresent() && (friendly || table.get().proved())) {
                reference =
                        heap.allocate(space, bytes(space.element(), table.get().elements()));
            } else if (!friendly && random.nextInt(12) == 0) {
                reference = 0;
            } else if (previous.containsKey(space) && random.nextInt(friendly ? 5 : 2) == 0) {
                reference = previous.get(space);
            } else {
                int length = friendly ? 300 : random.nextInt(80);
                List<Long> elements = IntStream.range(0, length)
                        .mapToObj(_ -> number(space.element(), random))
                        .toList();
                reference = heap.allocate(space, bytes(space.element(), elements));
                previous.put(space, reference);
            }
            heap.bind(array.reference(), reference);
        }
        for (Node parameter : loop.scalarParameters()) {
            boolean small = parameter.type().isInteger() && random.nextInt(friendly ? 8 : 3) != 0;
            int bound = loop.name(parameter).equals("n") ? 40 : 6;
            heap.bind(parameter, small ? random.nextInt(bound) : number(parameter.type(), random));
        }
        return heap;
    }

    /** No NaN, whose bits Java leaves open. */
    public static long number(Type type, Random random) {
        if (type.isFloat()) {
            boolean special = random.nextInt(40) == 0;
            return Arithmetic.toBits(
                    type,
                    special
                            ? SPECIAL_FLOATS[random.nextInt(SPECIAL_FLOATS.length)]
                            : random.nextInt(-2000, 2000) / 4.0);
        }
        return type.wrap(
                switch (random.nextInt(4)) {
                    case 0 -> EDGES[random.nextInt(EDGES.length)] + random.nextInt(-1, 2);
                    case 1 -> random.nextInt(-40, 300);
                    default -> random.nextLong();
                });
    }

    private static byte[] bytes(Type type, List<Long> elements) {
        return Bytes.of(elements.size() * type.bytes(), type, elements::get).toArray();
    }
}
