package dev.weft.targets.aarch64.select;

import dev.weft.lowering.ir.ShaStep;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Neon;

/** The steps of SHA-1 and SHA-256, by the cryptography extension. */
record ShaSteps(Code code) {
    Value apply(ShaStep step, Value... in) {
        return switch (step) {
            case ADD_WORDS -> code.op(Neon.ADD, Type.I32, in);
            case SHA1_SCHEDULE -> code.bitwise(Neon.SHA1SU1, code.bitwise(Neon.SHA1SU0, in[0], in[1], in[2]), in[3]);
            case SHA1_E -> code.bitwise(Neon.SHA1H, in);
            case SHA1_ROUNDS_0 -> sha1Rounds(Neon.SHA1C, step, in);
            case SHA1_ROUNDS_20, SHA1_ROUNDS_60 -> sha1Rounds(Neon.SHA1P, step, in);
            case SHA1_ROUNDS_40 -> sha1Rounds(Neon.SHA1M, step, in);
            case SHA256_SCHEDULE ->
                code.bitwise(Neon.SHA256SU1, code.bitwise(Neon.SHA256SU0, in[0], in[1]), in[2], in[3]);
            case SHA256_UPPER -> code.bitwise(Neon.SHA256H, in);
            case SHA256_LOWER -> code.bitwise(Neon.SHA256H2, in[1], in[0], in[2]);
        };
    }

    private Value sha1Rounds(Neon rounds, ShaStep step, Value... in) {
        Value addends = code.op(Neon.ADD, Type.I32, in[2], code.splat(Type.I32, step.constant()));
        return code.bitwise(rounds, in[0], in[1], addends);
    }
}
