package dev.weft.tests.runtime;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import jdk.vm.ci.hotspot.HotSpotResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCI;

/** Lets a test's program ask HotSpot about its own methods. */
final class Jvmci {
    private Jvmci() {}

    /** Some options, and those that such a program needs. */
    static String[] withAccess(String... options) {
        Stream<String> exports = Stream.of("hotspot", "meta", "runtime")
                .map(name -> "--add-exports=jdk.internal.vm.ci/jdk.vm.ci." + name + "=ALL-UNNAMED");
        return Stream.concat(exports, Stream.of(options)).toArray(String[]::new);
    }

    static HotSpotResolvedJavaMethod method(Method method) {
        return (HotSpotResolvedJavaMethod)
                JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess().lookupJavaMethod(method);
    }
}
