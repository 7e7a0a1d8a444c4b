package dev.weft.lowering.ir;

/** What each pure operation means, on values in the form that {@link Type#wrap} gives. */
public final class Arithmetic {
    private Arithmetic() {}

    /** Whether {@link #evaluate} can compute the operation from its arguments alone. */
    public static boolean defines(Op op, Type type) {
        return switch (op) {
            case HOST, LENGTH, LOAD, ENTRY, SCAN, ROUND, FINAL, LINEAR -> false;
            default -> type != Type.I128;
        };
    }

    /** The result for arguments of which the first has type {@code from}. Integer division by zero gives zero. */
    public static long evaluate(Op op, Type type, Type from, long[] args, long immediate) {
        long a = args[0];
        long result =
                switch (op) {
                    case SELECT -> a != 0 ? args[1] : args[2];
                    case TRUNC, SEXT, REINTERPRET -> a;
                    case ZEXT -> from.unsigned(a);
                    case CONVERT -> convert(from, type, a);
                    case BYTE -> a >> (8 * immediate);
                    case CONCAT -> concat(args);
                    case LOOKUP -> args[1 + (int) (a & 255) % (args.length - 1)];
                    case FLAGS -> EntryTest.of(immediate).flags(args);
                    case AFFINE -> affine(args, immediate);
                    case RECIPROCAL -> AesField.reciprocal((int) a & 255);
                    case S_BOX -> AesField.sBox((int) a & 255);
                    case CRC -> crc(type, args, immediate != 0);
                    case GHASH -> Ghash.evaluate(args, (int) immediate);
                    default -> from.isFloat() ? floating(op, from, args) : integer(op, from, a, args[args.length - 1]);
                };
        return type.wrap(result);
    }

    /** The operand that leaves the other as it is, for an operation that can be a reduction. */
    public static long identity(Op op, Type type) {
        return switch (op) {
            case MUL -> type.isFloat() ? toBits(type, 1) : 1;
            case MIN -> type.isFloat() ? toBits(type, Double.POSITIVE_INFINITY) : type.maxValue();
            case MAX -> type.isFloat() ? toBits(type, Double.NEGATIVE_INFINITY) : type.minValue();
            case AND, UMIN -> -1;
            default -> type.isFloat() ? toBits(type, -0.0) : 0;
        };
    }

    private static long integer(Op op, Type type, long a, long b) {
        long ua = type.unsigned(a);
        long ub = type.unsigned(b);
        int half = type.bits() / 2;
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> b == 0 ? 0 : a / b;
            case REM -> b == 0 ? 0 : a % b;
            case UDIV -> b == 0 ? 0 : Long.divideUnsigned(ua, ub);
            case NEG -> -a;
            case ABS -> a < 0 ? -a : a;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case UMIN -> Long.compareUnsigned(ua, ub) < 0 ? a : b;
            case UMAX -> Long.compareUnsigned(ua, ub) < 0 ? b : a;
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case NOT -> ~a;
            case SHL -> a << b;
            case SHR -> a >> b;
            case USHR -> ua >>> b;
            case ROTATE_LEFT -> a << b | ua >>> (type.bits() - b);
            case BIT_COUNT -> Long.bitCount(ua);
            case LEADING_ZEROS -> Long.numberOfLeadingZeros(ua) - (64L - type.bits());
            case REVERSE_BITS -> Long.reverse(a) >>> (64 - type.bits());
            case EQ -> a == b ? 1 : 0;
            case LT -> a < b ? 1 : 0;
            case ULT -> Long.compareUnsigned(ua, ub) < 0 ? 1 : 0;
            case MUL_HIGH -> type == Type.I64 ? Math.multiplyHigh(a, b) : (a * b) >> type.bits();
            case UMUL_HIGH -> type == Type.I64 ? Math.unsignedMultiplyHigh(a, b) : (ua * ub) >>> type.bits();
            case SAT_ADD -> Math.clamp(a + b, type.minValue(), type.maxValue());
            case SAT_SUB -> Math.clamp(a - b, type.minValue(), type.maxValue());
            case USAT_ADD -> Math.min(ua + ub, type.unsigned(-1));
            case USAT_SUB -> Math.max(ua - ub, 0);
            case AVERAGE -> (ua + ub + 1) >>> 1;
            case ABS_DIFF -> Math.abs(ua - ub);
            case SAT_NARROW -> Math.clamp(a, -1L << (half - 1), (1L << (half - 1)) - 1);
            case USAT_NARROW -> Math.clamp(a, 0L, (1L << half) - 1);
            case PAIR_MADD ->
                type == Type.I32
                        ? (long) (short) a * (short) b + (a >> 16) * (b >> 16)
                        : Math.clamp((ua & 255) * (byte) b + (ua >> 8) * (b >> 8), Short.MIN_VALUE, Short.MAX_VALUE);
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    /** A double has enough bits that rounding a float's sum, product, quotient or root twice does no harm. */
    private static long floating(Op op, Type type, long[] args) {
        double a = toDouble(type, args[0]);
        double b = toDouble(type, args[Math.min(1, args.length - 1)]);
        return switch (op) {
            case NEG -> args[0] ^ type.minValue();
            case ABS -> args[0] & type.maxValue();
            case EQ -> a == b ? 1 : 0;
            case LT -> a < b ? 1 : 0;
            case LE -> a <= b ? 1 : 0;
            case ADD -> toBits(type, a + b);
            case SUB -> toBits(type, a - b);
            case MUL -> toBits(type, a * b);
            case DIV -> toBits(type, a / b);
            case REM -> toBits(type, a % b);
            case MIN -> toBits(type, Math.min(a, b));
            case MAX -> toBits(type, Math.max(a, b));
            case SQRT -> toBits(type, Math.sqrt(a));
            case FLOOR -> toBits(type, Math.floor(a));
            case CEIL -> toBits(type, Math.ceil(a));
            case RINT -> toBits(type, Math.rint(a));
            case FMA -> {
                double c = toDouble(type, args[2]);
                yield toBits(type, type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
            }
            default -> throw new IllegalArgumentException(op + " is not defined on " + type);
        };
    }

    private static long convert(Type from, Type to, long value) {
        if (!from.isFloat()) {
            return to == Type.F32 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits((double) value);
        }
        double real = toDouble(from, value);
        return to.isFloat() ? toBits(to, real) : to == Type.I32 ? (int) real : (long) real;
    }

    public static double toDouble(Type type, long bits) {
        return type == Type.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    public static long toBits(Type type, double value) {
        return type == Type.F32 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    private static long concat(long[] bytes) {
        long value = 0;
        for (int i = 0; i < bytes.length; i++) {
            value |= (bytes[i] & 255) << (8 * i);
        }
        return value;
    }

    private static long affine(long[] args, long constant) {
        long value = constant;
        for (int bit = 0; bit < 8; bit++) {
            value ^= -((args[0] >> bit) & 1) & args[1 + bit];
        }
        return value;
    }

    private static long crc(Type type, long[] args, boolean reflected) {
        long state = type.unsigned(args[0]);
        long polynomial = type.unsigned(args[1]);
        for (int i = 2; i < args.length; i++) {
            state ^= (args[i] & 255) << (reflected ? 0 : type.bits() - 8);
            for (int bit = 0; bit < 8; bit++) {
                long leaving = (state >>> (reflected ? 0 : type.bits() - 1)) & 1;
                state = type.unsigned(reflected ? state >>> 1 : state << 1) ^ (-leaving & polynomial);
            }
        }
        return state;
    }
}
