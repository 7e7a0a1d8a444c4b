package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.arm.backend.Snippet;
import dev.weft.targets.arm.isa.Encoding;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Simd;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntPredicate;

/** Adds instructions to a kernel, and tells what is behind a value. */
final class Selector {
    static final int SIZE = 16;

    /** The single machine instruction that made a value, and its inputs as {@link Draft#wired} takes them. */
    record Made(Insn insn, List<Value> inputs) {
        Value input(int index) {
            return inputs.get(index);
        }

        int part(int slot) {
            return insn.operands().get(slot).part();
        }
    }

    private final KernelBuilder kernel;
    private final Encoding wholeLoad;

    /** @param wholeLoad the instruction that loads a register from aligned memory */
    Selector(KernelBuilder kernel, Encoding wholeLoad) {
        this.kernel = kernel;
        this.wholeLoad = wholeLoad;
    }

    KernelBuilder kernel() {
        return kernel;
    }

    Value op(Encoding encoding, Value... inputs) {
        return op(encoding.of(), inputs);
    }

    Value op(Insn template, Value... inputs) {
        return onParts(template, List.of(), inputs);
    }

    Value onParts(Insn template, List<Integer> parts, Value... inputs) {
        return kernel.value(Draft.wired(template, parts, false, List.of(inputs)));
    }

    Instruction add(Insn template, Value... inputs) {
        return kernel.add(Draft.wired(template, List.of(), false, List.of(inputs)));
    }

    Instruction access(Insn template, Address address, List<Value> inputs) {
        return kernel.add(Draft.wired(template, List.of(), true, inputs).at(address));
    }

    Value value(Draft draft) {
        return kernel.value(draft.form());
    }

    Value scalar(long value) {
        return new Value.Scalar(kernel.graph().int32((int) value));
    }

    static Optional<Made> made(Value value) {
        if (value instanceof Value.Output(Instruction instruction, int _)
                && instruction.outputs().size() == 1
                && Snippet.of(instruction).work().size() == 1) {
            return Optional.of(new Made(Snippet.of(instruction).main(), instruction.operands()));
        }
        return Optional.empty();
    }

    /** The same, if it is this instruction at this size, on all lanes. */
    static Optional<Made> madeBy(Value value, Encoding encoding, int size) {
        return made(value)
                .filter(made -> made.insn().encoding() == encoding
                        && made.insn().size() == size
                        && !made.insn().isPredicated());
    }

    /** The value of every lane, if it is a constant that repeats. */
    static OptionalLong splatOf(Value value, Type lane) {
        Bytes bytes =
                value instanceof Value.Output output ? output.instruction().data() : null;
        return bytes == null ? OptionalLong.empty() : bytes.splat(lane);
    }

    static Simd duplication(int size) {
        return size == 1 ? Simd.VDUP_8 : size == 2 ? Simd.VDUP_16 : Simd.VDUP_32;
    }

    Value splat(Type lane, long value) {
        return constant(Bytes.of(SIZE, lane, _ -> value));
    }

    /** All ones in the chosen bytes. */
    Value byteMask(IntPredicate chosen) {
        return constant(Bytes.of(SIZE, Type.I8, i -> chosen.test(i) ? -1 : 0));
    }

    Value constant(Bytes bytes) {
        return kernel.value(constantForm(bytes).withData(bytes));
    }

    private Form constantForm(Bytes bytes) {
        Draft draft = new Draft();
        Register result = draft.vectorOutput();
        for (Type lane : List.of(Type.I8, Type.I16, Type.I32, Type.I64)) {
            OptionalLong splat = bytes.splat(lane);
            for (Simd move : splat.isPresent() ? List.of(Simd.VMOV_IMM, Simd.VMVN_IMM) : List.<Simd>of()) {
                Insn insn = move.on(lane.bytes(), result)
                        .with(lane.unsigned(move == Simd.VMOV_IMM ? splat.getAsLong() : ~splat.getAsLong()));
                if (move.format().sizes().contains(lane.bytes()) && insn.fits()) {
                    draft.add(insn);
                    return draft.form();
                }
            }
        }
        Register word = draft.temporary(Bank.CORE);
        OptionalLong splat = bytes.splat(Type.I32);
        draft.add(splat.isPresent() ? Pseudo.CONSTANT.of(word).with(splat.getAsLong()) : Pseudo.DATA_ADDRESS.of(word));
        draft.add((splat.isPresent() ? Simd.VDUP_32 : wholeLoad).of(result, word));
        return draft.form();
    }
}
