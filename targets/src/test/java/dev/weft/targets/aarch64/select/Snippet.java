package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.target.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Straight-line code from one buffer to another, and the bytes that it must leave in the second. */
final class Snippet {
    static final int BUFFER = 256;
    static final byte UNTOUCHED = 0x5a;
    static final Window IN = new Window(0, 0, BUFFER, null);
    static final Window OUT = new Window(1, 0, BUFFER, null);

    /** A register and what it must hold. */
    record Known(Value value, Bytes bytes) {
        long lane(Type type, int index) {
            return bytes.lane(type, index);
        }
    }

    final String name;
    final KernelBuilder kernel;
    final Emitter emitter;
    final byte[] input = new byte[BUFFER];
    final byte[] expected = new byte[BUFFER];

    private final Target target;
    private int loaded;

    Snippet(String name, Target target, Random random) {
        Graph graph = new Graph();
        Stream stream = new Stream(Space.BYTES, graph.leaf(Op.HOST, Type.REF, 0), graph.int32(0), 16, 16);
        this.name = name;
        this.target = target;
        kernel = new KernelBuilder(graph, List.of(stream, stream));
        emitter = target.emitter(kernel, 16);
        random.nextBytes(input);
        Arrays.fill(expected, UNTOUCHED);
    }

    /** Puts lanes in the input buffer, and loads them. */
    Known load(Type lane, IntToLongFunction values) {
        Bytes bytes = Bytes.of(16, lane, values);
        int offset = 16 * loaded++;
        System.arraycopy(bytes.toArray(), 0, input, offset, 16);
        List<Source> sources = IntStream.range(offset, offset + 16)
                .<Source>mapToObj(at -> new Source.Memory(IN, at))
                .toList();
        return new Known(emitter.gather(sources), bytes);
    }

    Known constant(Type lane, long value) {
        Bytes bytes = Bytes.of(16, lane, _ -> value);
        return new Known(emitter.constant(bytes), bytes);
    }

    /** Stores the first bytes of a register. */
    void expect(Known result, int offset, int count) {
        emitter.store(OUT, offset, bytesOf(result.value(), 0, count));
        System.arraycopy(result.bytes().toArray(), 0, expected, offset, count);
    }

    List<Instruction> instructions() {
        kernel.startEpilogue();
        return Kernel.instructions(target.finish(kernel.finish(List.of())).body());
    }

    static List<Source> bytesOf(Value value, int from, int count) {
        return IntStream.range(from, from + count)
                .<Source>mapToObj(index -> new Source.Register(value, index))
                .toList();
    }
}
