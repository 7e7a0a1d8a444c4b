package dev.weft.plugin.agent.hotspot;

import java.util.List;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;

/**
 * What a debugger, or any other native agent, may ask of compiled code. HotSpot tells only the compilations that it
 * starts itself. Such capabilities can be had only while the JVM starts, so the answers never change.
 */
public final class Debuggers {
    private static final List<String> AGENT_FLAGS = List.of("-agentlib:", "-agentpath:", "-Xrun");

    private static final boolean HAS_NATIVE_AGENT = Stream.of(VM.getRuntimeArguments())
            .anyMatch(argument -> AGENT_FLAGS.stream().anyMatch(argument::startsWith));
    private static final boolean READS_VARIABLES = has("access_local_variables");
    private static final boolean WATCHES_EXCEPTIONS = has("post_on_exceptions");

    private Debuggers() {}

    /** That takes a frame's arguments, even if they are dead. HotSpot does not show which agents can do it. */
    public static boolean mayRestartFrames() {
        return HAS_NATIVE_AGENT;
    }

    public static boolean mayReadVariables() {
        return READS_VARIABLES;
    }

    public static boolean mayWatchExceptions() {
        return WATCHES_EXCEPTIONS;
    }

    private static boolean has(String capability) {
        return HAS_NATIVE_AGENT
                && Unsafe.getUnsafe().getByte(new VmStructs("JvmtiExport").get("JvmtiExport::_can_" + capability)) != 0;
    }
}
