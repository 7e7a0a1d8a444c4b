package dev.weft.plugin.agent.hotspot;

import java.util.stream.LongStream;
import jdk.internal.misc.Unsafe;

/** Says which of the methods in a piece of compiled code an instruction came from. */
public final class DebugInfo {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int DEEPEST = 32;
    /** In HotSpot's UNSIGNED5 numbers, a byte below this is the last. */
    private static final int FIRST_HIGH_BYTE = 192;

    private static final int BITS_PER_BYTE = 6;

    private final VmStructs vm;
    private final ProcessMemory memory;

    DebugInfo(VmStructs vm, ProcessMemory memory) {
        this.vm = vm;
        this.memory = memory;
    }

    /**
     * Has C1 and C2 describe every instruction from now on. By default they describe only safepoints, of which an
     * inlined loop may have none. The code that they make is the same.
     */
    public static void describeAllInstructions() {
        VmStructs vm = new VmStructs("JVMFlag");
        long flag = UNSAFE.getLong(vm.get("JVMFlag::flags"));
        long size = vm.get("JVMFlag");
        long name = vm.get("JVMFlag::_name");
        for (; UNSAFE.getLong(flag + name) != 0; flag += size) {
            if (VmStructs.startsWith(UNSAFE.getLong(flag + name), "DebugNonSafepoints")) {
                UNSAFE.putByte(UNSAFE.getLong(flag + vm.get("JVMFlag::_addr")), (byte) 1);
            }
        }
    }

    /**
     * The addresses of the method that an instruction belongs to, and of those that inlined it, the innermost first.
     *
     * @param metadata as {@link CodeCache#metadata} gives it
     */
    public long[] methodsAt(long instruction, Nmethod code, long[] metadata) {
        long data = UNSAFE.getLong(code.address() + vm.get("nmethod::_immutable_data"));
        long scopes = data + UNSAFE.getInt(code.address() + vm.get("nmethod::_scopes_data_offset"));
        long table = data + UNSAFE.getInt(code.address() + vm.get("nmethod::_scopes_pcs_offset"));
        long start = code.address() + UNSAFE.getInt(code.address() + vm.get("CodeBlob::_code_offset"));

        LongStream.Builder methods = LongStream.builder();
        long entry = entryFor(instruction - start, table, scopes);
        long scope = scopeOf(entry);
        if (twoNumbers(scopes + scope)[0] == 0) {
            // C2 ascribes what its loop optimizations make to the outermost method. The loop's next test knows better.
            scope = scopeOf(entry + vm.get("PcDesc"));
        }
        for (int depth = 0; scope != 0 && depth < DEEPEST; depth++) {
            long[] callerAndIndex = twoNumbers(scopes + scope);
            if (callerAndIndex[0] != 0 && callerAndIndex[1] > 0 && callerAndIndex[1] <= metadata.length) {
                methods.add(metadata[(int) callerAndIndex[1] - 1]);
            }
            scope = callerAndIndex[0];
        }
        return methods.add(code.method()).build().toArray();
    }

    /** The table is sorted by offset, and an entry describes the instructions before its own. */
    private long entryFor(long offset, long table, long tableEnd) {
        long size = vm.get("PcDesc");
        long offsetField = vm.get("PcDesc::_pc_offset");
        long low = 0;
        long high = (tableEnd - table) / size - 2;
        while (low < high) {
            long middle = (low + high) / 2;
            if (memory.int32(table + middle * size + offsetField) > offset) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return table + low * size;
    }

    private long scopeOf(long entry) {
        return memory.int32(entry + vm.get("PcDesc::_scope_decode_offset"));
    }

    /** Eight bytes hold any two that a scope starts with. */
    private long[] twoNumbers(long address) {
        long bytes = memory.pointer(address);
        long[] numbers = new long[2];
        for (int i = 0; i < numbers.length; i++) {
            long digit = FIRST_HIGH_BYTE;
            for (int shift = 0; digit >= FIRST_HIGH_BYTE; shift += BITS_PER_BYTE) {
                digit = bytes & 0xff;
                bytes >>>= Byte.SIZE;
                numbers[i] += Math.max(0, digit - 1) << shift;
            }
        }
        return numbers;
    }
}
