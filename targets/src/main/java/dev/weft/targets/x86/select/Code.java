package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Target;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/** Adds x86 instructions of one vector size to a kernel, and looks at those behind a value. */
record Code(Target target, boolean evex, KernelBuilder kernel, int size) {
    static final Shape MASK = new Shape.Mask();

    boolean has(Feature feature) {
        return target.cpu().has(feature);
    }

    Shape vector() {
        return new Shape.Vector(size);
    }

    Form form(Insn insn, int bytes, Masking masking, Shape output, Value... operands) {
        return Form.of(X86Opcode.of(insn, bytes, masking), output, operands);
    }

    Value add(Form form) {
        return kernel.value(form);
    }

    Value op(Insn insn, Value... operands) {
        return op(insn, 0, operands);
    }

    Value op(Insn insn, long immediate, Value... operands) {
        return to(vector(), insn, immediate, operands);
    }

    Value to(Shape output, Insn insn, long immediate, Value... operands) {
        return add(form(insn, size, Masking.NONE, output, operands).withImmediate(immediate));
    }

    Value masked(Insn insn, Masking masking, Value... operands) {
        return add(form(insn, size, masking, vector(), operands));
    }

    Value zero() {
        return op(Insn.VPXOR_SELF);
    }

    Value constant(Bytes bytes) {
        return bytes.splat(Type.I8).orElse(1) == 0
                ? zero()
                : add(form(Insn.VMOVDQU, size, Masking.NONE, vector()).withData(bytes));
    }

    Value constant(Type lane, IntToLongFunction valueOfLane) {
        return constant(Bytes.of(size, lane, valueOfLane));
    }

    Value splat(Type lane, long value) {
        return constant(lane, _ -> value);
    }

    /** A mask register with a bit for each of {@code count} lanes. */
    Value maskOf(int count, IntPredicate isSet) {
        long bits = 0;
        for (int lane = 0; lane < count; lane++) {
            bits |= isSet.test(lane) ? 1L << lane : 0;
        }
        return to(MASK, Insn.KMOVQ, 0, new Value.Scalar(kernel.graph().constant(Type.I64, bits)));
    }

    /** A mask register of the first so many lanes. The count may be negative or too large. */
    Value firstLanes(Node count) {
        return firstLanesOfSmallCount(count.apply(Op.MAX, 0).apply(Op.MIN, Long.SIZE));
    }

    /** The same, for a count from 0 to 255. */
    Value firstLanesOfSmallCount(Node count) {
        Value ones = new Value.Scalar(kernel.graph().constant(Type.I64, -1));
        return to(MASK, Insn.KMOVQ, 0, to(new Shape.Scalar(Type.I64), Insn.BZHI, 0, ones, new Value.Scalar(count)));
    }

    Optional<Bytes> constantOf(Value value) {
        if (behind(value, Insn.VPXOR_SELF).isPresent()) {
            return Optional.of(Bytes.of(size, Type.I8, _ -> 0));
        }
        return behind(value, Insn.VMOVDQU).map(Instruction::data);
    }

    OptionalLong splatOf(Value value, Type lane) {
        return constantOf(value).map(bytes -> bytes.splat(lane)).orElse(OptionalLong.empty());
    }

    boolean isSplat(Value value, Type lane, long wanted) {
        return splatOf(value, lane).equals(OptionalLong.of(lane.wrap(wanted)));
    }

    boolean isZero(Value value) {
        return isSplat(value, Type.I8, 0);
    }

    /** The instruction that made a value, if it is an unmasked one of these. */
    Optional<Instruction> behind(Value value, Insn... wanted) {
        if (value instanceof Value.Output(Instruction instruction, int _)
                && instruction.opcode() instanceof X86Opcode(Insn insn, int _, Masking masking)
                && masking == Masking.NONE) {
            for (Insn candidate : wanted) {
                if (candidate == insn) {
                    return Optional.of(instruction);
                }
            }
        }
        return Optional.empty();
    }
}
