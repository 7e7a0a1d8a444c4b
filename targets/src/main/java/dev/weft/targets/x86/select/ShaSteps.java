package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.x86.isa.Insn;

/** The steps of SHA-1 and SHA-256, by the SHA extensions. */
record ShaSteps(Code code) {
    private static final int HIGH_HALF_DOWN = 0b1110;

    Value apply(ShaStep step, Value... in) {
        return switch (step) {
            case ADD_WORDS -> code.op(Insn.VPADDD, in);
            case SHA1_SCHEDULE ->
                code.op(Insn.SHA1MSG2, code.op(Insn.VPXOR, code.op(Insn.SHA1MSG1, in[0], in[1]), in[2]), in[3]);
            case SHA1_E -> code.op(Insn.SHA1NEXTE, in[0], code.zero());
            case SHA1_ROUNDS_0, SHA1_ROUNDS_20, SHA1_ROUNDS_40, SHA1_ROUNDS_60 ->
                code.op(Insn.SHA1RNDS4, step.stage(), in[0], plusE(in[2], in[1]));
            case SHA256_SCHEDULE -> {
                Value sevenBack = code.op(Insn.VPALIGNR, Integer.BYTES, in[3], in[2]);
                Value partial = code.op(Insn.VPADDD, code.op(Insn.SHA256MSG1, in[0], in[1]), sevenBack);
                yield code.op(Insn.SHA256MSG2, partial, in[3]);
            }
            // The instruction does two rounds, and two rounds later the upper half has become the lower.
            case SHA256_LOWER -> code.op(Insn.SHA256RNDS2, in[1], in[0], in[2]);
            case SHA256_UPPER ->
                code.op(
                        Insn.SHA256RNDS2,
                        in[0],
                        apply(ShaStep.SHA256_LOWER, in),
                        code.op(Insn.VPSHUFD, HIGH_HALF_DOWN, in[2]));
        };
    }

    private Value plusE(Value words, Value e) {
        return code.behind(e, Insn.SHA1NEXTE)
                .filter(made -> code.isZero(made.operands().getLast()))
                .map(made -> code.op(Insn.SHA1NEXTE, made.operands().getFirst(), words))
                .orElseGet(() -> code.op(Insn.VPADDD, words, e));
    }
}
