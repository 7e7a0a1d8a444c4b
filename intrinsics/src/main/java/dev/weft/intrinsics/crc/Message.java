package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm.InputByte;
import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Where the bytes that a CRC takes are in memory. They need not be adjacent, nor in rising order.
 *
 * @param offsets in the stream, of one iteration's bytes
 */
record Message(int number, Stream stream, List<Integer> offsets) {

    static Outcome<Message> of(List<InputByte> data, List<Stream> streams) {
        Node first = data.getFirst().input();
        if (!data.stream()
                        .map(InputByte::input)
                        .allMatch(input -> input.is(Op.MEMBER) && input.stream() == first.stream())
                || streams.get(first.stream()).stride() == 0) {
            return Outcome.declined(0, "the CRC's bytes do not all come from one walk through an array");
        }
        if (Blocks.BLOCK % data.size() != 0) {
            return new Outcome.Declined<>(
                    0, "the CRC takes " + data.size() + " bytes in an iteration", "take 1, 2, 4, 8 or 16");
        }
        List<Integer> offsets =
                data.stream().map(from -> from.input().offset() + from.index()).toList();
        return Outcome.done(new Message(first.stream(), streams.get(first.stream()), offsets));
    }

    int bytesPerIteration() {
        return offsets.size();
    }

    int iterationsIn(int bytes) {
        return bytes / offsets.size();
    }

    /** The sources of {@code count} bytes, of which the first is {@code start} bytes past those already taken. */
    IntFunction<Source> piece(int start, int count) {
        int first = iterationsIn(start) * stream.stride();
        int last = (iterationsIn(start + count) - 1) * stream.stride();
        Window window = new Window(number, Math.min(first, last), Math.max(first, last) + stream.extent(), null);
        return at -> new Source.Memory(
                window, first + iterationsIn(at) * stream.stride() + offsets.get(at % offsets.size()));
    }
}
