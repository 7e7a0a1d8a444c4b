package dev.weft.targets.x86.select;

import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.x86.isa.Insn;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Affine maps and reciprocals by GFNI, and AES rounds put together from their steps. */
record Galois(Code code, Shuffles shuffles) {
    /** Byte j has only bit 7 - j set. */
    private static final long REVERSED_IDENTITY = 0x0102040810204080L;

    /** The operand of {@code gf2p8affineqb} for the map that takes each input bit to a column. */
    static long matrix(IntUnaryOperator columnOfBit) {
        long matrix = 0;
        for (int in = 0; in < Byte.SIZE; in++) {
            for (int out = 0; out < Byte.SIZE; out++) {
                matrix |= (long) (columnOfBit.applyAsInt(in) >> out & 1) << (Byte.SIZE * (7 - out) + in);
            }
        }
        return matrix;
    }

    Value affine(Value x, Value columns, int constant) {
        Value matrix = code.constantOf(columns)
                .map(known -> code.splat(Type.I64, matrix(bit -> (int) known.lane(Type.I8, bit))))
                .orElseGet(() -> transpose(columns));
        return code.behind(x, Insn.VGF2P8AFFINEINVQB)
                .filter(reciprocal -> reciprocal.immediate() == 0
                        && code.isSplat(reciprocal.operands().get(1), Type.I64, REVERSED_IDENTITY))
                .map(reciprocal -> code.op(
                        Insn.VGF2P8AFFINEINVQB, constant, reciprocal.operands().getFirst(), matrix))
                .orElseGet(() -> code.op(Insn.VGF2P8AFFINEQB, constant, x, matrix));
    }

    /** The instruction also applies a map, for now the identity. A map that follows takes its place. */
    Value reciprocal(Value x) {
        return code.op(Insn.VGF2P8AFFINEINVQB, x, code.splat(Type.I64, REVERSED_IDENTITY));
    }

    /** The instruction itself transposes its matrix, when it is applied to single bits. */
    private Value transpose(Value columns) {
        Value reversed = shuffles.shuffle(IntStream.range(0, code.size())
                .<Source>mapToObj(at -> new Source.Register(columns, at ^ 7))
                .toList());
        return code.op(Insn.VGF2P8AFFINEQB, code.splat(Type.I64, REVERSED_IDENTITY), reversed);
    }

    /** Each step is first a round with a zero key. A later step that belongs to the same round replaces it. */
    Value aesStep(Op op, Value state) {
        return switch (op) {
            case AES_SUB -> code.op(Insn.VAESENCLAST, state, code.zero());
            case AES_INVERSE_SUB -> code.op(Insn.VAESDECLAST, state, code.zero());
            case AES_MIX -> mix(state, Insn.VAESENC, Insn.VAESENCLAST, Op.AES_INVERSE_SUB);
            case AES_INVERSE_MIX -> mix(state, Insn.VAESDEC, Insn.VAESDECLAST, Op.AES_SUB);
            default -> throw new IllegalArgumentException(op + " is no step of AES");
        };
    }

    Optional<Value> addRoundKey(Value state, Value key) {
        for (Insn round : new Insn[] {Insn.VAESENC, Insn.VAESENCLAST, Insn.VAESDEC, Insn.VAESDECLAST}) {
            Optional<Value> input = inputOfKeyless(round, state);
            if (input.isPresent()) {
                return Optional.of(code.op(round, input.get(), key));
            }
        }
        return Optional.empty();
    }

    private Value mix(Value state, Insn round, Insn lastRound, Op undo) {
        return code.op(round, inputOfKeyless(lastRound, state).orElseGet(() -> aesStep(undo, state)), code.zero());
    }

    private Optional<Value> inputOfKeyless(Insn round, Value value) {
        return code.behind(value, round)
                .filter(instruction -> code.isZero(instruction.operands().get(1)))
                .map(instruction -> instruction.operands().getFirst());
    }
}
