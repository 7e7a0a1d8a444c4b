package dev.weft.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.boot.Weft;
import dev.weft.tests.harness.Jit;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/** Asks for a compilation while the code cache is full, and again once it has room. */
final class FullCodeCache {
    /** With no other compiler, nothing that could be flushed is in the cache. */
    static final String[] OPTIONS = {
        "-XX:ReservedCodeCacheSize=32m",
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=exclude,*::*",
        "--enable-native-access=ALL-UNNAMED"
    };

    private FullCodeCache() {}

    static void green(byte[] rgb, byte[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = rgb[3 * i + 1];
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        byte[] rgb = new byte[3000];
        byte[] out = new byte[1000];
        rgb[2998] = 42;
        Runnable call = () -> green(rgb, out);
        Jit.optimize(FullCodeCache.class, "green", call);
        Method green = FullCodeCache.class.getDeclaredMethod("green", byte[].class, byte[].class);

        String decision;
        try (Arena stubs = Arena.ofConfined()) {
            fill(stubs);
            decision = Weft.optimize(green);
        }
        System.out.println(decision);

        Jit.optimize(FullCodeCache.class, "green", call);
        out[999] = 0;
        Jit.runVectorized(call);
        assertThat(out[999]).isEqualTo((byte) 42);
    }

    private static void fill(Arena stubs) {
        MethodHandle nothing = MethodHandles.empty(MethodType.methodType(void.class));
        try {
            while (true) {
                Linker.nativeLinker().upcallStub(nothing, FunctionDescriptor.ofVoid(), stubs);
            }
        } catch (OutOfMemoryError _) {
            // That is how the JVM says that no stub fits any more.
        }
    }
}
