package dev.weft.plugin.agent.hotspot;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Finds calls in machine code without decoding it, so other bytes may now and then pass for one. */
final class DirectCalls {
    private static final byte X86_CALL = (byte) 0xE8;
    private static final int X86_CALL_SIZE = 5;

    private static final int AARCH64_BL = 0b100101;
    private static final int AARCH64_OFFSET_BITS = 26;

    private DirectCalls() {}

    /** Where the calls lead, counted from the start of the code. */
    static LongStream targets(ByteBuffer code) {
        return Jvmci.architecture().getName().equals("aarch64") ? onAArch64(code) : onX86(code);
    }

    private static LongStream onX86(ByteBuffer code) {
        return IntStream.rangeClosed(0, code.limit() - X86_CALL_SIZE)
                .filter(at -> code.get(at) == X86_CALL)
                .mapToLong(at -> at + X86_CALL_SIZE + (long) code.getInt(at + 1));
    }

    private static LongStream onAArch64(ByteBuffer code) {
        int opcodeBits = Integer.SIZE - AARCH64_OFFSET_BITS;
        return IntStream.range(0, code.limit() / Integer.BYTES)
                .map(word -> word * Integer.BYTES)
                .filter(at -> code.getInt(at) >>> AARCH64_OFFSET_BITS == AARCH64_BL)
                .mapToLong(at -> at + (long) Integer.BYTES * ((code.getInt(at) << opcodeBits) >> opcodeBits));
    }
}
