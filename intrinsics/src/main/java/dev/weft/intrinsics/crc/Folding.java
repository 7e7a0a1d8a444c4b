package dev.weft.intrinsics.crc;

import static dev.weft.intrinsics.crc.Blocks.BLOCK;
import static dev.weft.intrinsics.crc.Blocks.HALF;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * XX
 *
 * @param spared how many of the offered iterations to leave undone
 */
record Folding(KernelBuilder kernel, Blocks blocks, Factors factors, Message message, int spared) {
    /** Enough independent chains to hide a multiplication's latency. */
    static final int ACCUMULATORS = 4;

    /** The 64-bit register after the whole message, in the first lane, given an invariant for the one before. */
    Value run(Node register) {
        int size = blocks.size();
        // Asked for first, so that where factors are computed, every later step can build on this one.
        Value pastBlock = factors.shifts(_ -> 2 * Long.SIZE);
        Value start = blocks.beginning(register);
        Value.Variable sum = kernel.variable(start);
        if (size == BLOCK) {
            byRegisters(sum, start);
        } else {
            // The short case goes first, since nothing that it leaves can pass the test of the long one.
            kernel.when(has(size).apply(Op.NOT), () -> take(sum, blocks.add(start, read(0, BLOCK)), BLOCK));
            kernel.when(has(size), () -> byRegisters(sum, start));
            repeatedly(BLOCK, () -> take(sum, foldInto(read(0, BLOCK), sum, BLOCK), BLOCK));
        }
        kernel.when(has(message.bytesPerIteration()), () -> {
            for (int bytes = BLOCK / 2; bytes >= message.bytesPerIteration(); bytes /= 2) {
                partOfBlock(sum, bytes);
            }
        });
        Value shifted = blocks.add(blocks.timesEarlyHalves(sum, pastBlock), blocks.moveHalf(sum, blocks.lateHalf()));
        return blocks.part(factors.barrett().remainder(shifted), blocks.lateHalf() * HALF, HALF);
    }

    private void byRegisters(Value.Variable sum, Value start) {
        int size = blocks.size();
        Value.Variable first = kernel.variable(blocks.add(start, read(0, size)));
        advance(size);
        kernel.when(has((ACCUMULATORS - 1) * size), () -> inParallel(first));
        repeatedly(size, () -> take(first, foldInto(read(0, size), first, size), size));
        kernel.assign(sum, collapse(first));
    }

    private void inParallel(Value.Variable first) {
        int size = blocks.size();
        List<Value.Variable> sums = new ArrayList<>(List.of(first));
        while (sums.size() < ACCUMULATORS) {
            sums.add(kernel.variable(read((sums.size() - 1) * size, size)));
        }
        advance((ACCUMULATORS - 1) * size);
        int step = ACCUMULATORS * size;
        repeatedly(step, () -> {
            for (int i = 0; i < ACCUMULATORS; i++) {
                kernel.assign(sums.get(i), foldInto(read(i * size, size), sums.get(i), step));
            }
            advance(step);
        });
        Value total = sums.getLast();
        for (int i = 0; i < ACCUMULATORS - 1; i++) {
            total = foldInto(total, sums.get(i), (ACCUMULATORS - 1 - i) * size);
        }
        kernel.assign(first, total);
    }

    /** Reads the whole block that ends with these bytes, and clears those that were taken before. */
    private void partOfBlock(Value.Variable sum, int bytes) {
        kernel.when(has(bytes), () -> {
            IntFunction<Source> block = message.piece(bytes - BLOCK, BLOCK);
            Value fresh = blocks.read(BLOCK, at -> at < BLOCK - bytes ? Source.ZERO : block.apply(at));
            take(sum, foldInto(fresh, sum, bytes), bytes);
        });
    }

    /** One block, the first, that stands for all of a register's in the place of its last. */
    private Value collapse(Value register) {
        int size = blocks.size();
        if (size == BLOCK) {
            return register;
        }
        Value last =
                blocks.gather(size, at -> at < BLOCK ? new Source.Register(register, size - BLOCK + at) : Source.ZERO);
        Value sum = foldInto(last, register, block -> size - BLOCK * (block + 1));
        for (int half = size / 2; half >= BLOCK; half /= 2) {
            sum = blocks.add(sum, blocks.part(sum, half, half));
        }
        return sum;
    }

    /** Adds to some blocks what the ones so many bytes before them amount to in their place. */
    private Value foldInto(Value later, Value earlier, int distance) {
        return foldInto(later, earlier, _ -> distance);
    }

    /** A block whose distance is 0 is dropped. */
    private Value foldInto(Value later, Value earlier, IntUnaryOperator distanceOfBlock) {
        Value shifts = factors.shifts(half -> {
            int bits = Byte.SIZE * distanceOfBlock.applyAsInt(half / 2);
            return bits != 0 && half % 2 == blocks.earlyHalf() ? bits + Long.SIZE : bits;
        });
        return blocks.add(
                blocks.add(later, blocks.timesHalves(earlier, shifts, 0)), blocks.timesHalves(earlier, shifts, 1));
    }

    private void repeatedly(int bytes, Runnable step) {
        kernel.when(has(bytes), () -> kernel.repeat(message.iterationsIn(bytes) + spared, step));
    }

    private void take(Value.Variable sum, Value next, int bytes) {
        kernel.assign(sum, next);
        advance(bytes);
    }

    private void advance(int bytes) {
        kernel.advance(kernel.graph().int32(message.iterationsIn(bytes)));
    }

    private Node has(int bytes) {
        return kernel.atLeast(message.iterationsIn(bytes) + spared);
    }

    private Value read(int start, int bytes) {
        return blocks.read(bytes, message.piece(start, bytes));
    }
}
