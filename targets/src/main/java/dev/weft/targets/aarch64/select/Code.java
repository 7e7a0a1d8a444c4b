package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Encoder;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Adds NEON instructions to a kernel, and looks at the ones behind a value. */
final class Code {
    static final Shape VECTOR = new Shape.Vector(SIZE);

    private final KernelBuilder kernel;

    Code(KernelBuilder kernel) {
        this.kernel = kernel;
    }

    KernelBuilder kernel() {
        return kernel;
    }

    Instruction add(Form form) {
        return kernel.add(form);
    }

    Value op(Neon op, Type lane, Value... operands) {
        return op(op.on(lane), 0, operands);
    }

    Value op(NeonOpcode opcode, long immediate, Value... operands) {
        return kernel.value(Form.of(opcode, VECTOR, operands).withImmediate(immediate));
    }

    Value bitwise(Neon op, Value... operands) {
        return op(op, Type.I8, operands);
    }

    /** An instruction again, as the variant that merges its result into a value. */
    Value accumulate(Neon variant, Value accumulator, Form plain) {
        NeonOpcode opcode = NeonOpcode.of(plain);
        Value[] operands =
                Stream.concat(Stream.of(accumulator), plain.operands().stream()).toArray(Value[]::new);
        return op(variant.on(opcode.lane()).withQ(opcode.q()), plain.immediate(), operands);
    }

    Value constant(Bytes bytes) {
        for (Type lane : List.of(Type.I8, Type.I16, Type.I32)) {
            OptionalLong value = bytes.splat(lane);
            if (value.isPresent() && Encoder.isImmediate(lane, value.getAsLong())) {
                Form movi = Form.of(Neon.MOVI.on(lane), VECTOR).withImmediate(value.getAsLong());
                return kernel.value(movi.withData(bytes));
            }
        }
        return kernel.value(Form.of(Neon.LDR.on(Type.I128), VECTOR).withData(bytes));
    }

    Value splat(Type lane, long value) {
        return constant(Bytes.of(SIZE, lane, _ -> value));
    }

    Value zero() {
        return splat(Type.I8, 0);
    }

    boolean isInvariant(Value value) {
        return kernel.isInvariant(value);
    }

    /** The value of every lane of a constant, if they are all the same. */
    static OptionalLong splatOf(Value value, Type lane) {
        Bytes data = value instanceof Value.Output output ? output.instruction().data() : null;
        return data == null ? OptionalLong.empty() : data.splat(lane);
    }

    static boolean isZero(Value value) {
        return splatOf(value, Type.I8).orElse(1) == 0;
    }

    /** The instruction that made a value, if it is one of these and could be folded into an instruction added now. */
    Optional<Form> behind(Value value, Type lane, Neon... ops) {
        // Folding an invariant instruction would bring its work back into the loop.
        return kernel.isInvariant(value) ? Optional.empty() : behindSoleOperand(value, lane, ops);
    }

    /** The same for a user that has no other operand, and so is invariant if the value is. */
    Optional<Form> behindSoleOperand(Value value, Type lane, Neon... ops) {
        if (!(value instanceof Value.Output output)) {
            return Optional.empty();
        }
        Form form = output.instruction().form();
        NeonOpcode opcode = NeonOpcode.of(form);
        boolean matches = opcode.lane() == lane && List.of(ops).contains(opcode.op());
        return matches && hasSameOperandsNow(output.instruction()) ? Optional.of(form) : Optional.empty();
    }

    /** A variable may have been assigned since. The builder knows: it then no longer reuses the instruction. */
    private boolean hasSameOperandsNow(Instruction instruction) {
        return instruction.operands().stream().allMatch(Value.Output.class::isInstance)
                || kernel.add(instruction.form()).equals(instruction);
    }
}
