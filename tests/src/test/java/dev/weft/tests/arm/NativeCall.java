package dev.weft.tests.arm;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls a compiled method with Java values, and copies the arrays back. Each array has a hole in memory on one side,
 * so that a stray read crashes, and guard bytes on the other.
 */
final class NativeCall {
    private static final int GUARD = 64;
    private static final byte GUARD_BYTE = (byte) 0xa5;
    private static final int SINGLES = 4;
    private static final int STACK = 20;

    /** @param result meaningless unless the status is zero */
    record Return(int status, @Nullable Object result) {}

    private final Board board;
    private final boolean atEnd;
    private final IdentityHashMap<Object, Integer> addresses = new IdentityHashMap<>();
    private final List<Object> arrays = new ArrayList<>();
    private final int[] words = new int[STACK + 32];
    private final boolean[] takenSingles = new boolean[STACK - SINGLES];
    private int core;
    private int stack = STACK;

    private NativeCall(Board board, boolean atEnd) {
        this.board = board;
        this.atEnd = atEnd;
    }

    /** @param atEnd whether the hole is behind each array, and not in front */
    static Return of(Board board, int entry, Method method, @Nullable Object[] arguments, boolean atEnd) {
        NativeCall call = new NativeCall(board, atEnd);
        Arrays.stream(arguments).forEach(call::pass);
        Object result = method.getReturnType() == void.class ? null : Array.newInstance(method.getReturnType(), 1);
        if (result != null) {
            call.integer(call.place(result), 1);
        }
        int status = board.call(entry, call.words);
        call.arrays.forEach(call::fetch);
        return new Return(status, result == null ? null : Array.get(result, 0));
    }

    private void pass(@Nullable Object argument) {
        switch (argument) {
            case Float value -> floating(Float.floatToRawIntBits(value), 1);
            case Double value -> floating(Double.doubleToRawLongBits(value), 2);
            case Long value -> integer(value, 2);
            case Number value -> integer(value.intValue(), 1);
            case Character value -> integer(value, 1);
            case Boolean value -> integer(value ? 1 : 0, 1);
            case null, default -> {
                integer(argument == null ? 0 : place(argument), 1);
                integer(argument == null ? 0 : Array.getLength(argument), 1);
            }
        }
    }

    private void integer(long bits, int size) {
        core += core % size;
        put(core + size <= SINGLES ? core : onStack(size), bits, size);
        core += size;
    }

    private void floating(long bits, int size) {
        for (int single = 0; single < takenSingles.length; single += size) {
            if (!takenSingles[single] && !takenSingles[single + size - 1]) {
                Arrays.fill(takenSingles, single, single + size, true);
                put(SINGLES + single, bits, size);
                return;
            }
        }
        Arrays.fill(takenSingles, true);
        put(onStack(size), bits, size);
    }

    private int onStack(int size) {
        stack += stack % size + size;
        return stack - size;
    }

    private void put(int index, long bits, int size) {
        for (int i = 0; i < size; i++) {
            words[index + i] = (int) (bits >> (Integer.SIZE * i));
        }
    }

    private int place(Object array) {
        return addresses.computeIfAbsent(array, _ -> {
            byte[] contents = bytes(array);
            int address = Board.area(arrays.size()) + (atEnd ? Board.AREA_SIZE - contents.length : 0);
            board.write(address, contents);
            board.write(atEnd ? address - GUARD : address + contents.length, guard());
            arrays.add(array);
            return address;
        });
    }

    private void fetch(Object array) {
        int size = bytes(array).length;
        byte[] memory = board.read(place(array) - (atEnd ? GUARD : 0), size + GUARD);
        int guardStart = atEnd ? 0 : size;
        if (!Arrays.equals(Arrays.copyOfRange(memory, guardStart, guardStart + GUARD), guard())) {
            throw new Board.Fault("a byte outside an array was written");
        }
        ByteBuffer bytes = ByteBuffer.wrap(memory, atEnd ? GUARD : 0, size).order(ByteOrder.LITTLE_ENDIAN);
        switch (array) {
            case byte[] values -> bytes.get(values);
            case short[] values -> bytes.asShortBuffer().get(values);
            case char[] values -> bytes.asCharBuffer().get(values);
            case int[] values -> bytes.asIntBuffer().get(values);
            case long[] values -> bytes.asLongBuffer().get(values);
            case float[] values -> bytes.asFloatBuffer().get(values);
            case double[] values -> bytes.asDoubleBuffer().get(values);
            default -> {
                for (int i = 0; i < size; i++) {
                    Array.setBoolean(array, i, bytes.get() != 0);
                }
            }
        }
    }

    private static byte[] guard() {
        byte[] guard = new byte[GUARD];
        Arrays.fill(guard, GUARD_BYTE);
        return guard;
    }

    private static byte[] bytes(Object array) {
        ByteBuffer bytes = ByteBuffer.allocate(Array.getLength(array) * Long.BYTES);
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < Array.getLength(array); i++) {
            switch (array) {
                case byte[] values -> bytes.put(values[i]);
                case short[] values -> bytes.putShort(values[i]);
                case char[] values -> bytes.putChar(values[i]);
                case int[] values -> bytes.putInt(values[i]);
                case long[] values -> bytes.putLong(values[i]);
                case float[] values -> bytes.putFloat(values[i]);
                case double[] values -> bytes.putDouble(values[i]);
                default -> bytes.put((byte) (Array.getBoolean(array, i) ? 1 : 0));
            }
        }
        return Arrays.copyOf(bytes.array(), bytes.position());
    }
}
