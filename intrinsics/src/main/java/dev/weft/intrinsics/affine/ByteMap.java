package dev.weft.intrinsics.affine;

import dev.weft.intrinsics.bits.Diagonals;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A linear map from one byte to another, and the ways to compute it.
 *
 * @param columns byte {@code j} is the image of bit {@code j}
 */
record ByteMap(long columns) {
    private static final long IDENTITY = 0x8040201008040201L;

    /** More shifts than this cost more than two look-ups. */
    private static final int MAX_DIAGONALS = 3;

    /** Byte number {@code index} of each of eight wider columns. */
    static ByteMap of(long[] wideColumns, int index) {
        long columns = 0;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            columns |= ((wideColumns[bit] >>> (Byte.SIZE * index)) & 0xff) << (Byte.SIZE * bit);
        }
        return new ByteMap(columns);
    }

    static ByteMap withColumns(IntUnaryOperator columnOfBit) {
        return of(
                IntStream.range(0, Byte.SIZE).mapToLong(columnOfBit::applyAsInt).toArray(), 0);
    }

    Optional<ByteMap> inverse() {
        int[] preimages = new int[1 << Byte.SIZE];
        for (int x = 1; x < preimages.length; x++) {
            preimages[(int) imageOf(x)] = x;
        }
        return preimages[0] == 0 ? Optional.of(withColumns(bit -> preimages[1 << bit])) : Optional.empty();
    }

    boolean isZero() {
        return columns == 0;
    }

    boolean isIdentity() {
        return columns == IDENTITY;
    }

    /** The cheapest node for {@code M·x + constant}. Of equally cheap ones, the plainest. */
    Node apply(Node x, int constant, Prices prices) {
        List<Node> spellings = new ArrayList<>();
        long[] forward = IntStream.range(0, Byte.SIZE).mapToLong(this::column).toArray();
        long[] backward =
                IntStream.range(0, Byte.SIZE).mapToLong(bit -> column(7 - bit)).toArray();
        if (Diagonals.count(forward) <= MAX_DIAGONALS) {
            spellings.add(Diagonals.apply(x, forward).apply(Op.XOR, constant));
        }
        if (prices.target().supports(Op.REVERSE_BITS, Type.I8) && Diagonals.count(backward) <= MAX_DIAGONALS) {
            spellings.add(Diagonals.apply(x.apply(Op.REVERSE_BITS), backward).apply(Op.XOR, constant));
        }
        if (prices.target().supports(Op.AFFINE, Type.I8)) {
            spellings.add(affine(x, Arrays.stream(forward).mapToObj(x::constant).toList(), constant));
        } else if (Diagonals.count(forward) > 1 || constant != 0) {
            spellings.add(byNibbles(x, constant));
        }
        return Collections.min(spellings, Comparator.comparingInt(node -> prices.between(List.of(x), node)));
    }

    static Node affine(Node x, List<Node> columns, int constant) {
        return x.graph().make(Op.AFFINE, Type.I8, prepend(x, columns), constant);
    }

    static Node lookUp(Node index, List<Node> entries) {
        return index.graph().make(Op.LOOKUP, Type.I8, prepend(index, entries), 0);
    }

    private Node byNibbles(Node x, int constant) {
        Node low = x.apply(Op.AND, 15);
        Node high = x.apply(Op.USHR, 4);
        if (columns >>> Integer.SIZE == 0) {
            return ofNibble(low, 0, constant);
        }
        Node fromHigh = ofNibble(high, 4, constant);
        return (int) columns == 0 ? fromHigh : ofNibble(low, 0, 0).apply(Op.XOR, fromHigh);
    }

    private Node ofNibble(Node nibble, int shift, int constant) {
        return lookUp(
                nibble,
                IntStream.range(0, 16)
                        .mapToObj(value -> nibble.constant(imageOf(value << shift) ^ constant))
                        .toList());
    }

    long imageOf(int x) {
        long image = 0;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            image ^= -((x >> bit) & 1) & column(bit);
        }
        return image;
    }

    private long column(int bit) {
        return (columns >>> (Byte.SIZE * bit)) & 0xff;
    }

    private static List<Node> prepend(Node first, List<Node> rest) {
        List<Node> all = new ArrayList<>(List.of(first));
        all.addAll(rest);
        return all;
    }
}
