package dev.weft.lowering.interpreter;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The arrays, the memory outside the heap and the HOST values that a loop runs on. A reference is an array's number,
 * counted from 1, and memory outside the heap belongs to the null reference.
 */
public final class Heap {
    /** The bytes before an array's first element, which a RAW position counts too. */
    public static final int HEADER = 16;

    /** The address of the memory outside the heap. */
    public static final long ADDRESS = 0x7F00_0000_0000L;

    /** An access that would crash a JVM. */
    public static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1;

        Fault(String message) {
            super(message);
        }
    }

    private record Block(Space space, ByteBuffer bytes) {
        Block(Space space, byte[] bytes) {
            this(space, ByteBuffer.wrap(bytes.clone()));
        }
    }

    private final List<Block> blocks = new ArrayList<>();
    private final Map<Node, Long> hosts = new HashMap<>();

    public Heap(byte[] outside) {
        blocks.add(new Block(Space.RAW, outside));
    }

    /** Makes an array with these bytes, and gives its reference. */
    public long allocate(Space space, byte[] bytes) {
        blocks.add(new Block(space, bytes));
        return blocks.size() - 1L;
    }

    public void bind(Node host, long value) {
        hosts.put(host, host.type().wrap(value));
    }

    public Heap copy() {
        Heap copy = new Heap(blocks.getFirst().bytes().array());
        blocks.stream()
                .skip(1)
                .forEach(block -> copy.allocate(block.space(), block.bytes().array()));
        copy.hosts.putAll(hosts);
        return copy;
    }

    /** All of memory, by reference. */
    public List<ByteBuffer> contents() {
        return blocks.stream().map(block -> block.bytes().asReadOnlyBuffer()).toList();
    }

    long valueOf(Node host) {
        return Objects.requireNonNull(hosts.get(host), "a HOST has no value");
    }

    int length(long array) {
        if (array == 0) {
            throw new Fault("the length of null");
        }
        Block block = blocks.get((int) array);
        return block.bytes().capacity() / block.space().element().bytes();
    }

    /** Where a position is among the bytes that {@link #read} and {@link #write} take. */
    static Location locate(Space space, long memory, long position) {
        if (space == Space.RAW) {
            return new Location(memory, position - (memory == 0 ? ADDRESS : HEADER));
        }
        return new Location(
                memory,
                memory == 0 ? Long.MIN_VALUE / 2 : position * space.element().bytes());
    }

    record Location(long memory, long offset) {
        Location plus(long bytes) {
            return new Location(memory, offset + bytes);
        }
    }

    long read(Location at, Type type) {
        ByteBuffer bytes = bytesAt(at, type);
        long value = 0;
        for (int i = 0; i < type.bytes(); i++) {
            value |= (bytes.get((int) at.offset() + i) & 255L) << (8 * i);
        }
        return type.wrap(value);
    }

    void write(Location at, Type type, long value) {
        ByteBuffer bytes = bytesAt(at, type);
        for (int i = 0; i < type.bytes(); i++) {
            bytes.put((int) at.offset() + i, (byte) (value >> (8 * i)));
        }
    }

    boolean contains(Location at, Type type) {
        return at.offset() >= 0
                && at.offset() <= blocks.get((int) at.memory()).bytes().capacity() - type.bytes();
    }

    private ByteBuffer bytesAt(Location at, Type type) {
        if (!contains(at, type)) {
            throw new Fault("an " + type + " at " + at);
        }
        return blocks.get((int) at.memory()).bytes();
    }
}
