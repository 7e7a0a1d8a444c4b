package dev.weft.intrinsics.ghash;

import dev.weft.intrinsics.crc.Blocks;
import dev.weft.lowering.carried.Folder;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * GHASH is a polynomial in its key, so each block of a step can be multiplied by its own power of the key, and only
 * their sum reduced.
 *
 * <pre>
 * hash = (hash + b0) * key^4 + b1 * key^3 + b2 * key^2 + b3 * key
 * </pre>
 *
 * The nodes are the big-endian halves of the hash before the loop, and of the key.
 */
record GhashFolder(Node first, Node last, Node keyFirst, Node keyLast) implements Folder {
    /** Wider registers would need more powers of the key than most messages repay. */
    private static final int WIDEST = 32;

    /** The most blocks for one reduction. */
    private static final int MOST_BLOCKS = 16;

    /** A multiplication and its reduction, from the first instruction to the last. */
    private static final int LATENCY = 26;

    /** So many products wait for each other on the way to the key's powers. */
    private static final int DOUBLINGS = 3;

    @Override
    public State start(KernelBuilder kernel, Emitter emitter, int vectorSize) {
        Field field = new Field(new Blocks(emitter, vectorSize, false));
        List<Value> powers = field.powers(field.key(keyFirst, keyLast), MOST_BLOCKS);
        Value.Variable hash = kernel.variable(field.alone(field.everywhere(first, last)));
        return new State() {
            @Override
            public Runnable take(int length, IntFunction<Source> message) {
                Value next = hash;
                for (int start = 0; start < length; start += MOST_BLOCKS * Product.BYTES) {
                    next = absorb(next, start, Math.min(length, start + MOST_BLOCKS * Product.BYTES), message);
                }
                Value result = next;
                return () -> kernel.assign(hash, result);
            }

            private Value absorb(Value before, int start, int end, IntFunction<Source> message) {
                List<Field.Wide> products = new ArrayList<>();
                for (int at = start; at < end; at += vectorSize) {
                    int offset = at;
                    Value blocks = field.blocks().read(i -> offset + i < end ? message.apply(offset + i) : Source.ZERO);
                    products.add(field.times(
                            at == start ? field.blocks().add(blocks, before) : blocks,
                            powers.get((end - at) / Product.BYTES - 1)));
                }
                // Only the first product waits for the step before, so it is added last.
                return field.total(field.reduce(
                        products.reversed().stream().reduce(field::plus).orElseThrow()));
            }

            @Override
            public Value finish() {
                return hash;
            }
        };
    }

    @Override
    public int widestVector(Target target) {
        return Math.min(WIDEST, target.widestFor(Op.CRC));
    }

    @Override
    public double latency() {
        return LATENCY;
    }

    @Override
    public int registersToHideLatency(int vectorSize) {
        return MOST_BLOCKS / 2 * Product.BYTES / vectorSize;
    }

    @Override
    public int spared() {
        return 0;
    }

    @Override
    public int fewestTrips() {
        return 2;
    }

    @Override
    public double fixedCycles() {
        return (DOUBLINGS + 1.0) * LATENCY;
    }
}
