package dev.weft.intrinsics.crc;

import static dev.weft.intrinsics.crc.Blocks.BLOCK;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The steps that reduce a message of at least one block to a single block with the same remainder: several registers at
 * a time, then one register, then one block, and then 8, 4, 2 and 1 bytes, so that no scalar tail is left.
 *
 * @param size the bytes in a register
 * @param spared how many of the offered iterations to leave undone
 */
record Folding(KernelBuilder kernel, Blocks blocks, int size, Message message, int spared) {
    /** Enough independent chains to hide a multiplication's latency. */
    static final int ACCUMULATORS = 4;

    /** Folds the whole message, with {@code start} added to its beginning. */
    Value run(Value start) {
        Value.Variable sum = kernel.variable(start);
        if (size == BLOCK) {
            byRegisters(sum, start);
        } else {
            // The short case goes first, since nothing that it leaves can pass the test of the long one.
            kernel.when(has(size).apply(Op.NOT), () -> take(sum, blocks.add(start, read(0, BLOCK)), BLOCK));
            kernel.when(has(size), () -> byRegisters(sum, start));
            repeatedly(BLOCK, () -> take(sum, blocks.foldInto(read(0, BLOCK), sum, BLOCK), BLOCK));
        }
        kernel.when(has(message.bytesPerIteration()), () -> {
            for (int bytes = BLOCK / 2; bytes >= message.bytesPerIteration(); bytes /= 2) {
                partOfBlock(sum, bytes);
            }
        });
        return sum;
    }

    private void byRegisters(Value.Variable sum, Value start) {
        Value.Variable first = kernel.variable(blocks.add(start, read(0, size)));
        advance(size);
        kernel.when(has((ACCUMULATORS - 1) * size), () -> inParallel(first));
        repeatedly(size, () -> take(first, blocks.foldInto(read(0, size), first, size), size));
        kernel.assign(sum, blocks.collapse(first));
    }

    private void inParallel(Value.Variable first) {
        List<Value.Variable> sums = new ArrayList<>(List.of(first));
        while (sums.size() < ACCUMULATORS) {
            sums.add(kernel.variable(read((sums.size() - 1) * size, size)));
        }
        advance((ACCUMULATORS - 1) * size);
        int step = ACCUMULATORS * size;
        repeatedly(step, () -> {
            for (int i = 0; i < ACCUMULATORS; i++) {
                kernel.assign(sums.get(i), blocks.foldInto(read(i * size, size), sums.get(i), step));
            }
            advance(step);
        });
        Value total = sums.getLast();
        for (int i = 0; i < ACCUMULATORS - 1; i++) {
            total = blocks.foldInto(total, sums.get(i), (ACCUMULATORS - 1 - i) * size);
        }
        kernel.assign(first, total);
    }

    /** Reads the whole block that ends with these bytes, and clears those that were taken before. */
    private void partOfBlock(Value.Variable sum, int bytes) {
        kernel.when(has(bytes), () -> {
            IntFunction<Source> block = message.piece(bytes - BLOCK, BLOCK);
            Value fresh = blocks.read(BLOCK, at -> at < BLOCK - bytes ? Source.ZERO : block.apply(at));
            take(sum, blocks.foldInto(fresh, sum, bytes), bytes);
        });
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
