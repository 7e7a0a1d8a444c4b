package dev.weft.intrinsics.crc;

import dev.weft.lowering.carried.Folder;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A CRC inside a kernel. One register holds blocks that are congruent to the message so far. A step multiplies that and
 * each of its own registers forward to the place of its last, so only one multiplication waits for the step before.
 *
 * <pre>
 * sum = sum * x^(4n) + r0 * x^(3n) + r1 * x^(2n) + r2 * x^n + r3        // four registers of n bits
 * </pre>
 */
final class Folding implements Folder.State {
    /** The factors that finishing takes. */
    private record Closing(Value toLastBlock, Value pastBlock, Barrett barrett) {
        Closing map(UnaryOperator<Value> f) {
            return new Closing(
                    f.apply(toLastBlock),
                    f.apply(pastBlock),
                    new Barrett(
                            barrett.blocks(),
                            f.apply(barrett.reciprocal()),
                            f.apply(barrett.polynomial()),
                            barrett.hasConstantTerm()));
        }
    }

    private final KernelBuilder kernel;
    private final Blocks blocks;
    private final CrcStep step;
    private final Factors factors;
    private final Supplier<Closing> closing;
    private final Value.Variable sum;

    /** The CRC's first value is added to the first eight bytes. This is what of it has yet to meet one, as a message. */
    private final Value.Variable pending;

    Folding(KernelBuilder kernel, Blocks blocks, CrcStep step, Node initial) {
        this.kernel = kernel;
        this.blocks = blocks;
        this.step = step;
        Register register = step.register();
        if (step.polynomial().isConstant()) {
            this.factors = ConstantFactors.of(blocks, step.polynomial().immediate());
            this.closing = this::closingFactors;
        } else {
            // Computed first, so that every step can build on them, and kept, since the epilogue sees only variables.
            this.factors = ComputedFactors.of(blocks, step.polynomial(), register);
            Closing kept = closingFactors().map(kernel::variable);
            this.closing = () -> kept;
        }
        this.sum = kernel.variable(blocks.words(_ -> 0));
        this.pending = kernel.variable(blocks.beginning(initial.to(Op.ZEXT, Type.I64)
                .apply(Op.XOR, step.inversion())
                .apply(Op.AND, register.mask())
                .apply(Op.SHL, register.shiftIn(Long.SIZE))));
    }

    /** Zeros in front of a piece change nothing, so it is padded there to whole registers. */
    @Override
    public Runnable take(int length, IntFunction<Source> message) {
        int size = blocks.size();
        Value fresh = register(length - size, length, message);
        for (int distance = size; distance < length; distance += size) {
            fresh = foldInto(fresh, register(length - size - distance, length, message), shifts(distance));
        }
        Value nextSum = foldInto(fresh, sum, shifts(length));
        Value nextPending = length >= Blocks.HALF ? blocks.words(_ -> 0) : pendingFrom(length, Blocks.HALF);
        return () -> {
            kernel.assign(sum, nextSum);
            kernel.assign(pending, nextPending);
        };
    }

    private Value register(int start, int length, IntFunction<Source> message) {
        Value bytes = blocks.read(at -> start + at < 0 ? Source.ZERO : message.apply(start + at));
        return start < Blocks.HALF ? blocks.add(bytes, pendingFrom(start, Math.min(length, Blocks.HALF))) : bytes;
    }

    /** A register of the pending bytes from {@code start}, which may be negative, with zeros from {@code end} on. */
    private Value pendingFrom(int start, int end) {
        return start == 0 && end == Blocks.HALF
                ? pending
                : blocks.read(at -> start + at < 0 || start + at >= end
                        ? Source.ZERO
                        : new Source.Register(pending, blocks.placeOf(start + at)));
    }

    @Override
    public Value finish() {
        Closing known = closing.get();
        Value block = collapse(known.toLastBlock());
        Value shifted = blocks.add(
                blocks.timesEarlyHalves(block, known.pastBlock()),
                blocks.add(blocks.moveHalf(block, blocks.lateHalf()), blocks.moveHalf(pending, blocks.earlyHalf())));
        Value word = blocks.part(known.barrett().remainder(shifted), blocks.lateHalf() * Blocks.HALF, Blocks.HALF);
        Value register = applyUnlessZero(Op.USHR, word, step.register().shiftIn(Long.SIZE));
        return applyUnlessZero(Op.XOR, register, step.inversion() | step.padding());
    }

    /** One block, the first, that stands for all of the sum's in the place of its last. */
    private Value collapse(Value toLastBlock) {
        int size = blocks.size();
        if (size == Blocks.BLOCK) {
            return sum;
        }
        Value lastBlock = blocks.gather(
                size, at -> at < Blocks.BLOCK ? new Source.Register(sum, size - Blocks.BLOCK + at) : Source.ZERO);
        Value total = foldInto(lastBlock, sum, toLastBlock);
        for (int half = size / 2; half >= Blocks.BLOCK; half /= 2) {
            total = blocks.add(total, blocks.part(total, half, half));
        }
        return total;
    }

    private Closing closingFactors() {
        return new Closing(
                shifts(block -> blocks.size() - Blocks.BLOCK * (block + 1)),
                factors.shifts(_ -> 2 * Long.SIZE),
                factors.barrett());
    }

    /** Adds to some blocks what earlier ones amount to in their place. */
    private Value foldInto(Value later, Value earlier, Value shifts) {
        return blocks.add(
                blocks.add(later, blocks.timesHalves(earlier, shifts, 0)), blocks.timesHalves(earlier, shifts, 1));
    }

    private Value shifts(int distance) {
        return shifts(_ -> distance);
    }

    /** What moves each block forward by so many bytes. One whose distance is 0 is dropped. */
    private Value shifts(IntUnaryOperator distanceOfBlock) {
        return factors.shifts(half -> {
            int bits = Byte.SIZE * distanceOfBlock.applyAsInt(half / 2);
            return bits != 0 && half % 2 == blocks.earlyHalf() ? bits + Long.SIZE : bits;
        });
    }

    private Value applyUnlessZero(Op op, Value value, long operand) {
        return operand == 0 ? value : blocks.emitter().apply(op, Type.I64, value, blocks.words(_ -> operand));
    }
}
