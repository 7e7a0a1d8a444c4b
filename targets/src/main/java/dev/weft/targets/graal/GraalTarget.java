package dev.weft.targets.graal;

import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.target.Target;
import java.util.List;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.graal.compiler.lir.phases.LIRSuites;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.vm.ci.meta.Value;
import org.jspecify.annotations.Nullable;

/** A target whose instructions Graal can schedule, allocate and assemble. */
public interface GraalTarget extends Target {
    /**
     * The lowered address of an element of {@code size} bytes, at {@code object + displacement + size * index}.
     *
     * @param index a long, or null for zero
     */
    AddressNode address(ValueNode object, @Nullable ValueNode index, int size, int displacement);

    /** The stamp from which Graal derives the register class of a vector or mask. */
    Stamp stamp(Shape shape);

    /**
     * Appends the LIR for an instruction, and gives its outputs.
     *
     * @param pointer the current address of the instruction's stream, as a plain 64-bit integer, if it has one
     */
    List<Value> emit(LIRGeneratorTool lir, Instruction instruction, List<Value> operands, @Nullable Value pointer);

    /** Whether an instruction's address may be moved by a few kilobytes after it has been selected. */
    default boolean foldsDisplacements() {
        return false;
    }

    /** Adds any phases of the target's own for register allocation, and after it. */
    default void addPhases(LIRSuites suites) {}
}
