package dev.weft.intrinsics.crc;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Arithmetic on registers of 16-byte blocks, each a polynomial of which only the remainder matters. The earlier a bit is
 * in the message, the higher its power of x: a reflected block has those bits in its low half, a forward one in its high.
 */
final class Blocks {
    static final int BLOCK = 16;
    private static final int HALF = 8;

    private final Emitter emitter;
    private final int size;
    private final Modulus modulus;
    private final boolean reflected;

    Blocks(Emitter emitter, int size, Crc crc) {
        this.emitter = emitter;
        this.size = size;
        this.modulus = Modulus.of(crc);
        this.reflected = crc.reflected();
    }

    /** The blocks of a piece of the message, given where each of its bytes is. Any further blocks hold anything. */
    Value read(int bytes, IntFunction<Source> message) {
        return gather(bytes, at -> message.apply(reflected ? at : at ^ (BLOCK - 1)));
    }

    /** What a 64-bit register adds to the next piece of the message. */
    Value startFrom(Value register) {
        Value everywhere = emitter.broadcast(Type.I64, register);
        return gather(size, at -> at / HALF == earlyHalf() ? new Source.Register(everywhere, at) : Source.ZERO);
    }

    Value add(Value a, Value b) {
        return emitter.apply(Op.XOR, Type.I64, a, b);
    }

    /** Blocks that count the same as these would, but so many bytes later in the message, added to what is there. */
    Value foldInto(Value later, Value blocks, int distance) {
        return foldInto(later, blocks, _ -> distance);
    }

    /** One block, the first, that stands for all of a register's in the place of its last. */
    Value collapse(Value blocks) {
        if (size == BLOCK) {
            return blocks;
        }
        Value last = gather(size, at -> at < BLOCK ? new Source.Register(blocks, size - BLOCK + at) : Source.ZERO);
        Value sum = foldInto(last, blocks, block -> size - BLOCK * (block + 1));
        for (int half = size / 2; half >= BLOCK; half /= 2) {
            sum = add(sum, bytesFrom(sum, half, half));
        }
        return sum;
    }

    /** The 64-bit register after a message that ends with the first block, in the first lane. */
    Value register(Value block) {
        Value shifted = add(timesEarlyHalf(block, modulus.shiftBy(2 * Long.SIZE)), swapHalf(block, 1 - earlyHalf()));
        // Barrett's reduction. Each factor lacks one of its 65 terms, which is added apart where it matters.
        Value quotient = timesEarlyHalf(shifted, modulus.reciprocal());
        if (!reflected) {
            return add(shifted, timesEarlyHalf(add(quotient, shifted), modulus.polynomial()));
        }
        Value rest = modulus.hasConstantTerm() ? add(shifted, swapHalf(quotient, 0)) : shifted;
        return bytesFrom(add(rest, timesEarlyHalf(quotient, modulus.polynomial())), HALF, HALF);
    }

    /** A block whose distance is 0 is dropped. */
    private Value foldInto(Value later, Value blocks, IntUnaryOperator distanceOfBlock) {
        Value factors = emitter.constant(Bytes.of(size, Type.I64, half -> {
            int bits = Byte.SIZE * distanceOfBlock.applyAsInt(half / 2);
            return bits == 0 ? 0 : modulus.shiftBy(half % 2 == earlyHalf() ? bits + Long.SIZE : bits);
        }));
        Value low = emitter.carrylessMultiply(blocks, factors, false);
        return add(add(later, low), emitter.carrylessMultiply(blocks, factors, true));
    }

    private Value timesEarlyHalf(Value block, long factor) {
        return emitter.carrylessMultiply(block, emitter.constant(Bytes.of(size, Type.I64, _ -> factor)), !reflected);
    }

    /** One half of the first block in the place of the other, and zeros in its own. */
    private Value swapHalf(Value block, int half) {
        return gather(BLOCK, at -> at / HALF == half ? Source.ZERO : new Source.Register(block, at ^ HALF));
    }

    private Value bytesFrom(Value register, int first, int count) {
        return gather(count, at -> new Source.Register(register, first + at));
    }

    private Value gather(int bytes, IntFunction<Source> source) {
        return emitter.gather(IntStream.range(0, size)
                .mapToObj(at -> at < bytes ? source.apply(at) : Source.ANY)
                .toList());
    }

    private int earlyHalf() {
        return reflected ? 0 : 1;
    }
}
