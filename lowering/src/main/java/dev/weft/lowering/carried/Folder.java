package dev.weft.lowering.carried;

import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import java.util.function.IntFunction;

/**
 * Knows a function of a message that can take many bytes at once, as a CRC can. The vectorizer finds the bytes and runs
 * the loop, and this writes the instructions in between.
 */
public interface Folder {
    /** Its variables in one kernel. */
    interface State {
        /** Takes so many more bytes. The result assigns the variables. */
        Runnable take(int length, IntFunction<Source> message);

        /** In the epilogue: a register that starts with the value, little-endian. */
        Value finish();
    }

    State start(KernelBuilder kernel, Emitter emitter, int vectorSize);

    int widestVector(Target target);

    /** The cycles from its variables to their next values. */
    double latency();

    /** How many registers of the message a step should take. */
    int registersToHideLatency(int vectorSize);

    /** How many of the offered iterations the original loop must still run, to make the value exact. */
    int spared();

    /** Fewer iterations than this are done sooner without a kernel. */
    int fewestTrips();

    /** The cycles of starting and finishing, which nothing overlaps. */
    double fixedCycles();
}
