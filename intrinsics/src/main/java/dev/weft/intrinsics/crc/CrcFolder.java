package dev.weft.intrinsics.crc;

import dev.weft.lowering.carried.Folder;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Target;

/**
 * A CRC is the remainder of its message, so a block can be multiplied forward and added to a later one, and many blocks
 * at once; only the last is really divided.
 *
 * <p>Code that masks a narrow register only after its loop leaves debris in the variable's upper bits. The kernel does
 * not compute that. It leaves the last {@link CrcStep#lag} of its iterations to the original loop, which is sure to
 * complete them, and so to shift in the right bits before anything can look.
 *
 * @param checkedVectors how many vectors of tables the kernel compares first
 */
record CrcFolder(CrcStep step, Node initial, int checkedVectors) implements Folder {
    /** A carry-less multiplication, and two additions. */
    private static final double LATENCY = 8;

    private static final int REGISTERS_TO_HIDE_LATENCY = 4;

    /** From the last block to the result: the chain of multiplications that nothing overlaps. */
    private static final int REDUCTION_CYCLES = 40;

    /** For the factors of a polynomial that is known only at run time. */
    private static final int FACTOR_CYCLES = 300;

    /** The fewest cycles that a scalar iteration can take, since a load and two operations wait for each other. */
    private static final int SCALAR_CYCLES = 6;

    @Override
    public State start(KernelBuilder kernel, Emitter emitter, int vectorSize) {
        return new Folding(
                kernel, new Blocks(emitter, vectorSize, step.register().reflected()), step, initial);
    }

    @Override
    public int widestVector(Target target) {
        return target.widestFor(Op.CRC);
    }

    @Override
    public double latency() {
        return LATENCY;
    }

    @Override
    public int registersToHideLatency(int vectorSize) {
        return REGISTERS_TO_HIDE_LATENCY;
    }

    @Override
    public int spared() {
        return step.lag();
    }

    @Override
    public int fewestTrips() {
        return Math.max(
                Math.ceilDiv(Blocks.BLOCK, step.data().size()),
                Math.ceilDiv(ownCycles() + 2 * checkedVectors, SCALAR_CYCLES));
    }

    @Override
    public double fixedCycles() {
        return ownCycles() + step.lag() * SCALAR_CYCLES;
    }

    private int ownCycles() {
        return REDUCTION_CYCLES + (step.polynomial().isConstant() ? 0 : FACTOR_CYCLES);
    }
}
