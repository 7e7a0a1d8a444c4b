package dev.weft.lowering.target;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import java.util.List;
import java.util.Optional;

/** A vector unit, as the shared passes see it. */
public interface Target {
    Cpu cpu();

    /** The register sizes that a kernel may use, in bytes, widest first. */
    List<Integer> vectorSizes();

    int vectorRegisters(int vectorSize);

    /**
     * Whether the emitter can do an operation on lanes of a type: the operands' type for a comparison, and otherwise
     * the result's. Shifts mean those by a constant. Moves, selects and bitwise logic are taken for granted.
     */
    boolean supports(Op op, Type lane);

    /** Whether each lane can be shifted by its own count. */
    boolean shiftsByLane(Type lane);

    boolean converts(Type from, Type to);

    /** The most entries that a LOOKUP may have, or 0. */
    int maxTableEntries();

    /** The widest register that can do a step of AES or SHA, or the carry-less multiplication for a CRC; or 0. */
    int widestFor(Op op);

    /** How the instructions for SHA-1 and SHA-256 want their words, if there are any. */
    default Optional<ShaLanes> shaLanes() {
        return Optional.empty();
    }

    /** Whether one instruction loads or stores this many interleaved members. */
    default boolean hasStructuredAccess(Type lane, int factor) {
        return false;
    }

    /** Whether a store can leave out some lanes of this type, without writing them at all. */
    boolean masksStores(Type lane);

    /** Whether such a store is really one for each lane. A load that follows many small stores may have to wait. */
    default boolean masksLaneByLane(Type lane) {
        return false;
    }

    /** Whether it has {@link Emitter#storePacked} for this type. */
    default boolean packsStores(Type lane) {
        return false;
    }

    /** Like {@link #masksStores}, where it is known beforehand which lanes are left out. */
    default boolean skipsGaps(Type lane) {
        return masksStores(lane);
    }

    /** Whether loads and stores honour {@link Window#limit}, so that one step can finish any tail. */
    boolean hasPartialSteps();

    /** Whether {@link Emitter#scatter} can store lanes at any stride. */
    default boolean scatters() {
        return false;
    }

    /** Whether a kernel must run all the iterations on offer, because no scalar loop follows it. */
    default boolean finishesEveryTrip() {
        return false;
    }

    /** The same for one loop, whose own scalar code may be unable to do the rest. */
    default boolean finishesEveryTrip(Origin origin) {
        return finishesEveryTrip() || origin.mustFinish();
    }

    /** Whether a kernel may hold inner loops, and compute and check addresses as it goes. It stops at a failed check. */
    default boolean runsNests() {
        return !finishesEveryTrip();
    }

    /** Shuffles are cheap only within blocks of this many bytes. */
    default int shuffleSpan() {
        return vectorSizes().getFirst();
    }

    /** Whether it pays to run a few iterations first, so that the rest find a stream aligned to the vector size. */
    default boolean prefersAlignment() {
        return false;
    }

    /** How many bytes ahead to {@linkplain Emitter#prefetch prefetch} in a loop that covers so many, or 0 for not at all. */
    default int prefetchDistance(double footprint) {
        return 0;
    }

    /** How many times to repeat a step of so many instructions in the main loop: a power of two. */
    default int unroll(int instructions) {
        return instructions <= 12 ? 4 : instructions <= 32 ? 2 : 1;
    }

    /**
     * Whether a load waits for an earlier store at the same offset in another page. Arrays of one size that were allocated
     * in a row are often just that far apart, so unrolled steps then do all their loads first.
     */
    default boolean confusesPages() {
        return false;
    }

    Emitter emitter(KernelBuilder kernel, int vectorSize);

    /** A model's cycles for these instructions, in a loop that is bound by throughput. */
    double cycles(List<Instruction> instructions);

    default ScalarRates scalarRates() {
        return ScalarRates.WIDE_CORE;
    }

    /** The cost of spilling one value. */
    default double spillCycles() {
        return 0.4;
    }

    /** The cost of a loop's back branch. */
    default double branchCycles() {
        return 0.5;
    }

    /** Peepholes that need to see every use of a value. */
    default Kernel finish(Kernel kernel) {
        return kernel;
    }
}
