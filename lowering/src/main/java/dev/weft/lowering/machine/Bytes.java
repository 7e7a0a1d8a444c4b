package dev.weft.lowering.machine;

import dev.weft.lowering.ir.Type;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The immutable contents of a constant register, in memory order. */
public final class Bytes {
    private final byte[] bytes;

    private Bytes(byte[] bytes) {
        this.bytes = bytes;
    }

    /** {@code size} bytes, as lanes of a type of at most 64 bits whose values a function gives. */
    public static Bytes of(int size, Type lane, IntToLongFunction valueOfLane) {
        byte[] bytes = new byte[size];
        for (int at = 0; at < size; at += lane.bytes()) {
            long value = valueOfLane.applyAsLong(at / lane.bytes());
            for (int i = 0; i < lane.bytes(); i++) {
                bytes[at + i] = (byte) (value >> (8 * i));
            }
        }
        return new Bytes(bytes);
    }

    public int size() {
        return bytes.length;
    }

    public long lane(Type type, int index) {
        long value = 0;
        for (int i = 0; i < type.bytes(); i++) {
            value |= (bytes[index * type.bytes() + i] & 255L) << (8 * i);
        }
        return type.wrap(value);
    }

    /** The value of every lane, if they are all the same. */
    public OptionalLong splat(Type type) {
        boolean same = type.bytes() <= Long.BYTES
                && IntStream.range(type.bytes(), bytes.length).allMatch(i -> bytes[i] == bytes[i - type.bytes()]);
        return same ? OptionalLong.of(lane(type, 0)) : OptionalLong.empty();
    }

    public byte[] toArray() {
        return bytes.clone();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
