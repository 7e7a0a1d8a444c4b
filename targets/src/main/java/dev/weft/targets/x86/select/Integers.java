package dev.weft.targets.x86.select;

import static dev.weft.targets.x86.isa.Insn.forLane;

import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.Source;
import dev.weft.targets.x86.isa.Insn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Integer arithmetic, with the operations that x86 lacks made from those that it has. */
final class Integers {
    private final Code code;
    private final Logic logic;
    private final Masks masks;
    private final Shuffles shuffles;
    /** The operands of each absolute difference, whose sum is one instruction. */
    private final Map<Value, List<Value>> differences = new HashMap<>();

    Integers(Code code, Logic logic, Masks masks, Shuffles shuffles) {
        this.code = code;
        this.logic = logic;
        this.masks = masks;
        this.shuffles = shuffles;
    }

    Value apply(Op op, Type lane, Value... operands) {
        Value a = operands[0];
        Value b = operands[operands.length - 1];
        boolean lacks64 = lane == Type.I64 && !code.evex();
        return switch (op) {
            case NEG -> apply(Op.SUB, lane, code.zero(), a);
            case ABS ->
                lacks64
                        ? masks.select(lane, masks.compare(Op.LT, lane, a, code.zero()), apply(Op.NEG, lane, a), a)
                        : code.op(direct(op, lane), a);
            case MIN, MAX, UMIN, UMAX -> lacks64 ? extreme(op, lane, a, b) : code.op(direct(op, lane), a, b);
            case MUL -> lane == Type.I64 ? multiply64(a, b) : code.op(direct(op, lane), a, b);
            case MUL_HIGH, UMUL_HIGH -> lane == Type.I32 ? multiplyHigh32(op, a, b) : code.op(direct(op, lane), a, b);
            case SHL, SHR, USHR -> shift(op, lane, a, b);
            case ABS_DIFF -> absoluteDifference(lane, a, b);
            case BIT_COUNT -> bitCount(lane, a);
            default -> code.op(direct(op, lane), operands);
        };
    }

    private static Insn direct(Op op, Type lane) {
        return switch (op) {
            case ADD -> forLane(lane, Insn.VPADDB, Insn.VPADDW, Insn.VPADDD, Insn.VPADDQ);
            case SUB -> forLane(lane, Insn.VPSUBB, Insn.VPSUBW, Insn.VPSUBD, Insn.VPSUBQ);
            case ABS -> forLane(lane, Insn.VPABSB, Insn.VPABSW, Insn.VPABSD, Insn.VPABSQ);
            case MIN -> forLane(lane, Insn.VPMINSB, Insn.VPMINSW, Insn.VPMINSD, Insn.VPMINSQ);
            case MAX -> forLane(lane, Insn.VPMAXSB, Insn.VPMAXSW, Insn.VPMAXSD, Insn.VPMAXSQ);
            case UMIN -> forLane(lane, Insn.VPMINUB, Insn.VPMINUW, Insn.VPMINUD, Insn.VPMINUQ);
            case UMAX -> forLane(lane, Insn.VPMAXUB, Insn.VPMAXUW, Insn.VPMAXUD, Insn.VPMAXUQ);
            case SAT_ADD -> forLane(lane, Insn.VPADDSB, Insn.VPADDSW);
            case SAT_SUB -> forLane(lane, Insn.VPSUBSB, Insn.VPSUBSW);
            case USAT_ADD -> forLane(lane, Insn.VPADDUSB, Insn.VPADDUSW);
            case USAT_SUB -> forLane(lane, Insn.VPSUBUSB, Insn.VPSUBUSW);
            case AVERAGE -> forLane(lane, Insn.VPAVGB, Insn.VPAVGW);
            case MUL -> fromWords(lane, Insn.VPMULLW, Insn.VPMULLD, Insn.VPMULLQ);
            case MUL_HIGH -> fromWords(lane, Insn.VPMULHW);
            case UMUL_HIGH -> fromWords(lane, Insn.VPMULHUW);
            case PAIR_MADD -> fromWords(lane, Insn.VPMADDUBSW, Insn.VPMADDWD);
            case SHL -> fromWords(lane, Insn.VPSLLW, Insn.VPSLLD, Insn.VPSLLQ);
            case SHR -> fromWords(lane, Insn.VPSRAW, Insn.VPSRAD, Insn.VPSRAQ);
            case USHR -> fromWords(lane, Insn.VPSRLW, Insn.VPSRLD, Insn.VPSRLQ);
            case LEADING_ZEROS -> lane == Type.I32 ? Insn.VPLZCNTD : Insn.VPLZCNTQ;
            default -> throw new IllegalArgumentException("x86 has no " + op + " on " + lane);
        };
    }

    /** One of the forms for 16, 32 and 64-bit lanes. */
    private static Insn fromWords(Type lane, Insn... forms) {
        return forms[Integer.numberOfTrailingZeros(lane.bytes()) - 1];
    }

    private Value extreme(Op op, Type lane, Value a, Value b) {
        Value less = masks.compare(op == Op.MIN || op == Op.MAX ? Op.LT : Op.ULT, lane, a, b);
        return op == Op.MIN || op == Op.UMIN ? masks.select(lane, less, a, b) : masks.select(lane, less, b, a);
    }

    private Value multiply64(Value a, Value b) {
        if (holdsInts(a) && holdsInts(b)) {
            return code.op(Insn.VPMULDQ, a, b);
        }
        if (code.evex()) {
            return code.op(Insn.VPMULLQ, a, b);
        }
        Value cross = code.op(
                Insn.VPADDQ, code.op(Insn.VPMULUDQ, highHalves(a), b), code.op(Insn.VPMULUDQ, a, highHalves(b)));
        return code.op(Insn.VPADDQ, code.op(Insn.VPMULUDQ, a, b), code.op(Insn.VPSLLQ, 32, cross));
    }

    /** Whether each 64-bit lane is known to be a sign-extended int. */
    private boolean holdsInts(Value value) {
        OptionalLong constant = code.splatOf(value, Type.I64);
        if (constant.isPresent()) {
            return constant.getAsLong() == (int) constant.getAsLong();
        }
        if (value instanceof Value.Scalar(Node node)) {
            return new Ranges().fits(node, Type.I32, true);
        }
        return code.behind(value, Insn.VPMOVSXBQ, Insn.VPMOVSXWQ, Insn.VPMOVSXDQ)
                        .isPresent()
                || code.behind(value, Insn.VPBROADCASTQ)
                        .flatMap(broadcast -> broadcast.operands().stream().findFirst())
                        .flatMap(moved -> code.behind(moved, Insn.VMOVQ))
                        .flatMap(move -> move.operands().stream().findFirst())
                        .filter(this::holdsInts)
                        .isPresent();
    }

    private Value multiplyHigh32(Op op, Value a, Value b) {
        Insn multiply = op == Op.MUL_HIGH ? Insn.VPMULDQ : Insn.VPMULUDQ;
        Value even = highHalves(code.op(multiply, a, b));
        Value odd = code.op(multiply, highHalves(a), code.splatOf(b, Type.I32).isPresent() ? b : highHalves(b));
        return shuffles.shuffle(IntStream.range(0, code.size())
                .<Source>mapToObj(at -> new Source.Register(at % Long.BYTES < Integer.BYTES ? even : odd, at))
                .toList());
    }

    private Value highHalves(Value value) {
        return code.op(Insn.VPSRLQ, 32, value);
    }

    private Value shift(Op op, Type lane, Value value, Value counts) {
        OptionalLong count = code.splatOf(counts, lane);
        if (count.isPresent()) {
            return shift(op, lane, value, (int) count.getAsLong());
        }
        if (op == Op.SHR && lane == Type.I64 && !code.evex()) {
            Value sign = shift(Op.USHR, lane, code.splat(lane, lane.minValue()), counts);
            return extendSign(lane, shift(Op.USHR, lane, value, counts), sign);
        }
        Insn insn =
                switch (op) {
                    case SHL -> fromWords(lane, Insn.VPSLLVW, Insn.VPSLLVD, Insn.VPSLLVQ);
                    case SHR -> fromWords(lane, Insn.VPSRAVW, Insn.VPSRAVD, Insn.VPSRAVQ);
                    default -> fromWords(lane, Insn.VPSRLVW, Insn.VPSRLVD, Insn.VPSRLVQ);
                };
        return code.op(insn, value, counts);
    }

    Value shift(Op op, Type lane, Value value, int count) {
        if (op == Op.SHL && count == 1) {
            return apply(Op.ADD, lane, value, value);
        }
        if (lane == Type.I8 && code.has(Feature.GFNI)) {
            long matrix = Galois.matrix(bit -> {
                int alone = (byte) (1 << bit);
                return op == Op.SHL ? alone << count : op == Op.SHR ? alone >> count : (alone & 255) >> count;
            });
            return code.op(Insn.VGF2P8AFFINEQB, value, code.splat(Type.I64, matrix));
        }
        if (op == Op.SHR && (lane == Type.I8 || (lane == Type.I64 && !code.evex()))) {
            return count == lane.bits() - 1
                    ? masks.toVector(lane, masks.compare(Op.LT, lane, value, code.zero()))
                    : extendSign(
                            lane,
                            shift(Op.USHR, lane, value, count),
                            code.splat(lane, 1L << (lane.bits() - 1 - count)));
        }
        if (lane == Type.I8) {
            Value kept = code.splat(lane, op == Op.SHL ? 255L << count : 255L >> count);
            return logic.apply(Op.AND, code.op(direct(op, Type.I16), count, value), kept);
        }
        return code.op(direct(op, lane), count, value);
    }

    private Value extendSign(Type lane, Value value, Value signBit) {
        return apply(Op.SUB, lane, logic.apply(Op.XOR, value, signBit), signBit);
    }

    private Value absoluteDifference(Type lane, Value a, Value b) {
        Value difference = apply(Op.SUB, lane, apply(Op.UMAX, lane, a, b), apply(Op.UMIN, lane, a, b));
        if (lane == Type.I8) {
            differences.put(difference, List.of(a, b));
        }
        return difference;
    }

    private Value bitCount(Type lane, Value value) {
        if (lane.bytes() >= Type.I32.bytes() && code.evex() && code.has(Feature.AVX512VPOPCNTDQ)) {
            return code.op(lane == Type.I32 ? Insn.VPOPCNTD : Insn.VPOPCNTQ, value);
        }
        Value counts = code.constant(Type.I8, at -> Integer.bitCount(at % 16));
        Value low = logic.apply(Op.AND, value, code.splat(Type.I8, 15));
        Value bytes = code.op(
                Insn.VPADDB,
                code.op(Insn.VPSHUFB, counts, low),
                code.op(Insn.VPSHUFB, counts, shift(Op.USHR, Type.I8, value, 4)));
        Value words = code.op(Insn.VPMADDUBSW, bytes, code.splat(Type.I8, 1));
        return switch (lane) {
            case I8 -> bytes;
            case I16 -> words;
            case I32 -> sumOfWordPairs(words);
            default -> code.op(Insn.VPSADBW, bytes, code.zero());
        };
    }

    /** Wider lanes with the same total. */
    Optional<Value> partialSums(Type to, Type from, boolean signed, Value lanes) {
        if (from == Type.I8 && !signed && to != Type.I16) {
            List<Value> operands = differences.getOrDefault(lanes, List.of(lanes, code.zero()));
            return Optional.of(code.op(Insn.VPSADBW, operands.get(0), operands.get(1)));
        }
        if (to == Type.I32 && signed) {
            return Optional.of(
                    sumOfWordPairs(from == Type.I8 ? code.op(Insn.VPMADDUBSW, code.splat(Type.I8, 1), lanes) : lanes));
        }
        if (!signed && to.bytes() == 2 * from.bytes()) {
            Value low = logic.apply(Op.AND, lanes, code.splat(to, from.unsigned(-1)));
            return Optional.of(apply(Op.ADD, to, low, shift(Op.USHR, to, lanes, from.bits())));
        }
        return Optional.empty();
    }

    private Value sumOfWordPairs(Value words) {
        return code.op(Insn.VPMADDWD, words, code.splat(Type.I16, 1));
    }
}
