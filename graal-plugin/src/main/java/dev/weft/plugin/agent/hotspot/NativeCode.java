package dev.weft.plugin.agent.hotspot;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import jdk.internal.loader.BootLoader;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.code.site.DataPatch;
import jdk.vm.ci.code.site.Site;
import jdk.vm.ci.hotspot.HotSpotCompiledCode;

/**
 * Installs a few instructions, and calls the C library. The foreign function API would take a tenth of a second to
 * start, and print a warning.
 */
public final class NativeCode {
    /**
     * A JNI function that drops its first two arguments, and jumps to the third.
     *
     * <pre>
     * mov rax, rdx; mov rdi, rcx; mov rsi, r8; mov rdx, r9; xor ecx, ecx; jmp rax
     * mov x16, x2; mov x0, x3; mov x1, x4; mov x2, x5; mov x3, xzr; br x16
     * </pre>
     */
    private static final Routine TRAMPOLINE = new Routine(
            "4889d0 4889cf 4c89c6 4c89ca 31c9 ffe0", "f00302aa e00303aa e10304aa e20305aa e3031faa 00021fd6");

    /** Machine code in hexadecimal, with a space after each instruction. */
    public record Routine(String x86, String aarch64) {}

    NativeCode(VmStructs vm) {
        try {
            Method jump = NativeCode.class.getDeclaredMethod("jump", long.class, long.class, long.class, long.class);
            // A native method's function is kept right after the method.
            long function = JvmciInternals.address(Jvmci.method(jump)) + vm.get("Method");
            Unsafe.getUnsafe().putLong(function, install("weft_call", TRAMPOLINE, 0));
        } catch (NoSuchMethodException e) {
            throw new LinkageError("NativeCode has no jump", e);
        }
    }

    /** Puts a routine in the code cache for good, with one word of data right after it, and gives its address. */
    public long install(String name, Routine routine, long data) {
        String hex = Jvmci.architecture().getName().equals("aarch64") ? routine.aarch64() : routine.x86();
        byte[] code = HexFormat.of().parseHex(hex.replace(" ", ""));
        byte[] bytes = ByteBuffer.allocate(code.length + Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .put(code)
                .putLong(data)
                .array();
        var compiled = new HotSpotCompiledCode(
                name,
                bytes,
                bytes.length,
                new Site[0],
                null,
                null,
                new HotSpotCompiledCode.Comment[0],
                new byte[0],
                1,
                new DataPatch[0],
                false,
                2 * Long.BYTES,
                null);
        return Jvmci.runtime()
                .getHostJVMCIBackend()
                .getCodeCache()
                .installCode(null, compiled, null, null, false)
                .getEntryPoint();
    }

    /** Calls a function that returns an int. If it takes a fourth argument, that is zero. */
    public int call(String function, long first, long second, long third) {
        long address = BootLoader.getNativeLibraries().find(function);
        if (address == 0) {
            throw new UnsupportedOperationException("the C library has no " + function);
        }
        return jump(address, first, second, third);
    }

    private static native int jump(long function, long first, long second, long third);
}
