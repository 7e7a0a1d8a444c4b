package dev.weft.intrinsics.crc;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Operations on registers of 16-byte blocks, each a polynomial in two 64-bit words. The earlier a bit is in the message,
 * the higher its power of x: a reflected block has the early word in its low half, a forward one in its high.
 *
 * @param size the bytes in a register
 */
public record Blocks(Emitter emitter, int size, boolean reflected) {
    public static final int BLOCK = 16;
    public static final int HALF = 8;

    int earlyHalf() {
        return reflected ? 0 : 1;
    }

    int lateHalf() {
        return 1 - earlyHalf();
    }

    /** A register of the message, given where each of its bytes is. */
    public Value read(IntFunction<Source> message) {
        return gather(size, at -> message.apply(placeOf(at)));
    }

    /** Where a byte of the message is in a register, and the other way round. */
    int placeOf(int index) {
        return reflected ? index : index ^ (BLOCK - 1);
    }

    public Value words(IntToLongFunction wordOfHalf) {
        return emitter.constant(Bytes.of(size, Type.I64, wordOfHalf));
    }

    public Value everywhere(Node word) {
        return emitter.broadcast(Type.I64, new Value.Scalar(word));
    }

    /** A word as the beginning of a message that is otherwise zeros. */
    Value beginning(Node word) {
        Value copies = everywhere(word);
        return gather(size, at -> at / HALF == earlyHalf() ? new Source.Register(copies, at) : Source.ZERO);
    }

    public Value add(Value a, Value b) {
        return emitter.apply(Op.XOR, Type.I64, a, b);
    }

    public Value timesHalves(Value a, Value b, int half) {
        return emitter.carrylessMultiply(a, b, half == 1);
    }

    Value timesEarlyHalves(Value a, Value b) {
        return timesHalves(a, b, earlyHalf());
    }

    /** One half of the first block in the place of the other, and zeros in its own. */
    Value moveHalf(Value block, int half) {
        return gather(BLOCK, at -> at / HALF == half ? Source.ZERO : new Source.Register(block, at ^ HALF));
    }

    /** Some of a register's bytes at the start of another. */
    public Value part(Value register, int first, int count) {
        return first == 0 ? register : gather(count, at -> new Source.Register(register, first + at));
    }

    /** A register whose first bytes are given. The others hold anything. */
    public Value gather(int bytes, IntFunction<Source> source) {
        return emitter.gather(IntStream.range(0, size)
                .mapToObj(at -> at < bytes ? source.apply(at) : Source.ANY)
                .toList());
    }
}
