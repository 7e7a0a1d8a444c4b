package dev.weft.targets.aarch64.backend;

import java.util.List;
import jdk.graal.compiler.lir.LIRInstruction;

/**
 * A basic block after register allocation.
 *
 * @param code the block's own list, which renaming changes
 * @param successors positions in the method's list of blocks
 */
record Block(List<LIRInstruction> code, List<Integer> successors, double frequency) {}
