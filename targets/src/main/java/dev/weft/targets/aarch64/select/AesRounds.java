package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;
import java.util.List;

/**
 * Groups the steps of AES as Arm does: the key goes in before the substitution.
 *
 * <pre>
 * mix(sub(state ^ key))    aese state, key; aesmc state, state
 * </pre>
 *
 * @param fuses whether the core runs those two as one if they are adjacent and have one destination
 */
record AesRounds(Code code, boolean fuses) {
    Value substitute(boolean inverse, Value input) {
        List<Value> terms = code.behindSoleOperand(input, Type.I8, Neon.EOR)
                .map(Form::operands)
                .orElseGet(() -> List.of(input, code.zero()));
        // The first is overwritten, so it should be the state and not the key.
        List<Value> operands = likeness(terms.getLast()) > likeness(terms.getFirst()) ? terms.reversed() : terms;
        return code.bitwise(inverse ? Neon.AESD : Neon.AESE, operands.toArray(Value[]::new));
    }

    Value mix(boolean inverse, Value input) {
        Neon pair = inverse ? Neon.AESD_AESIMC : Neon.AESE_AESMC;
        return code.behindSoleOperand(input, Type.I8, inverse ? Neon.AESD : Neon.AESE)
                .filter(_ -> fuses)
                .map(substitution -> code.bitwise(pair, substitution.operands().toArray(Value[]::new)))
                .orElseGet(() -> code.bitwise(inverse ? Neon.AESIMC : Neon.AESMC, input));
    }

    /** How much a value looks like the state. In a kernel for one block even that is invariant. */
    private int likeness(Value value) {
        Neon[] roundEnds = {Neon.AESE_AESMC, Neon.AESD_AESIMC, Neon.AESMC, Neon.AESIMC};
        return code.behindSoleOperand(value, Type.I8, roundEnds).isPresent() ? 2 : code.isInvariant(value) ? 0 : 1;
    }
}
