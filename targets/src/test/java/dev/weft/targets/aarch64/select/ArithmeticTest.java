package dev.weft.targets.aarch64.select;

import static dev.weft.lowering.ir.Type.F32;
import static dev.weft.lowering.ir.Type.F64;
import static dev.weft.lowering.ir.Type.I16;
import static dev.weft.lowering.ir.Type.I32;
import static dev.weft.lowering.ir.Type.I64;
import static dev.weft.lowering.ir.Type.I8;

import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.aarch64.select.Snippet.Known;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Operations, alone and in the trees that get combined, give what {@link Arithmetic} defines. */
class ArithmeticTest extends EmulatedSelection {
    private static final List<Type> INTEGERS = List.of(I8, I16, I32, I64);
    private static final Set<Op> SHIFTS = EnumSet.of(Op.SHL, Op.SHR, Op.USHR);
    private static final Set<Op> UNARY = EnumSet.of(
            Op.NEG,
            Op.ABS,
            Op.NOT,
            Op.BIT_COUNT,
            Op.LEADING_ZEROS,
            Op.REVERSE_BITS,
            Op.SQRT,
            Op.FLOOR,
            Op.CEIL,
            Op.RINT);
    private static final List<Op> FLOAT_OPS = List.of(
            Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG, Op.ABS, Op.MIN, Op.MAX, Op.SQRT, Op.FLOOR, Op.CEIL, Op.RINT, Op.FMA,
            Op.EQ, Op.LT, Op.LE);
    private static final List<Op> COMBINING =
            List.of(Op.ADD, Op.ADD, Op.SUB, Op.MUL, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.NOT, Op.SHL, Op.SHR, Op.USHR);
    private static final List<Double> SPECIAL =
            List.of(0.0, -0.0, 0.5, -1.5, 2.5, 1e-42, 3e9, -1e19, Double.NaN, Double.POSITIVE_INFINITY);

    @Test
    void everySupportedOperation() {
        Set<Op> others = EnumSet.range(Op.SAT_NARROW, Op.RESULT);
        others.add(Op.SELECT);
        for (Type lane : List.of(I8, I16, I32, I64, F32, F64)) {
            for (Op op : lane.isFloat() ? FLOAT_OPS : EnumSet.complementOf(EnumSet.copyOf(others))) {
                if (TARGETS.getFirst().supports(op, lane)) {
                    add(op + " " + lane, 8, s -> expect(s, lane, operation(s, op, lane, () -> input(s, lane))));
                }
            }
        }
    }

    @Test
    void treesOfIntegerOperations() {
        for (Type lane : INTEGERS) {
            add("tree of " + lane, 300, s -> expect(s, lane, tree(s, lane, 1 + random.nextInt(3))));
            add("rotation of " + lane, 20, s -> {
                int left = 1 + random.nextInt(lane.bits() - 1);
                int right = Math.clamp(lane.bits() - left + random.nextLong(-1, 2), 1, lane.bits() - 1);
                Known high = apply(s, Op.SHL, lane, input(s, lane), s.constant(lane, left));
                Known low = apply(s, Op.USHR, lane, input(s, lane), s.constant(lane, right));
                expect(s, lane, apply(s, pick(List.of(Op.OR, Op.XOR)), lane, high, low));
            });
        }
    }

    @Test
    void narrowing() {
        for (Type to : List.of(I8, I16, I32)) {
            Type from = Type.integer(2 * to.bytes());
            int half = 16 / from.bytes();
            for (Op op : List.of(Op.SAT_NARROW, Op.USAT_NARROW, Op.TRUNC)) {
                add(op + " " + to, 15, s -> {
                    Supplier<Known> shifted =
                            () -> operation(s, pick(List.of(Op.SHR, Op.USHR)), from, () -> input(s, from));
                    List<Known> wide = List.of(shifted.get(), shifted.get());
                    Value value = op != Op.TRUNC
                            ? s.emitter.narrow(
                                    op, to, wide.get(0).value(), wide.get(1).value())
                            : s.emitter.gather(IntStream.range(0, 16)
                                    .<Source>mapToObj(at -> new Source.Register(
                                            wide.get(at / 8).value(),
                                            at % 8 / to.bytes() * from.bytes() + at % to.bytes()))
                                    .toList());
                    Bytes bytes = Bytes.of(
                            16,
                            to,
                            i -> evaluate(op, to, from, wide.get(i / half).lane(from, i % half)));
                    expect(s, to, new Known(value, bytes));
                });
            }
        }
    }

    @Test
    void conversions() {
        for (Type from : List.of(I32, I64, F32, F64)) {
            for (Type to : List.of(I32, I64, F32, F64)) {
                if (from != to
                        && (from.isFloat() || to.isFloat())
                        && TARGETS.getFirst().converts(from, to)) {
                    int count = 16 / Math.max(from.bytes(), to.bytes()) * to.bytes();
                    add(from + " to " + to, 15, s -> s.expect(canonical(s, to, convert(s, from, to)), 0, count));
                }
            }
        }
    }

    @Test
    void combinedFloatOperations() {
        for (Type lane : List.of(F32, F64)) {
            add("scaled " + lane, 30, s -> {
                double scale = Math.scalb(pick(List.of(1.0, 1.0, 1.5, -1.0)), random.nextInt(-70, 3));
                Known converted = convert(s, Type.integer(lane.bytes()), lane);
                expect(s, lane, apply(s, Op.MUL, lane, converted, s.constant(lane, Arithmetic.toBits(lane, scale))));
            });
            add("fma " + lane, 20, s -> {
                Supplier<Known> term =
                        () -> random.nextBoolean() ? input(s, lane) : apply(s, Op.NEG, lane, input(s, lane));
                expect(s, lane, operation(s, Op.FMA, lane, term));
            });
        }
    }

    @Test
    void sumsAcrossLanes() {
        for (Type to : INTEGERS.subList(1, 4)) {
            for (Type from : INTEGERS.subList(0, INTEGERS.indexOf(to))) {
                add(from + " into " + to, 6, s -> {
                    boolean signed = random.nextBoolean();
                    int ratio = to.bytes() / from.bytes();
                    Known sum = input(s, to);
                    Known terms = input(s, from);
                    Value value = s.emitter
                            .addAcross(to, sum.value(), from, signed, terms.value())
                            .orElseThrow();
                    Bytes bytes = Bytes.of(
                            16,
                            to,
                            i -> sum.lane(to, i)
                                    + IntStream.range(i * ratio, (i + 1) * ratio)
                                            .mapToLong(k ->
                                                    evaluate(signed ? Op.SEXT : Op.ZEXT, to, from, terms.lane(from, k)))
                                            .sum());
                    expect(s, to, new Known(value, bytes));
                });
            }
        }
    }

    @Test
    void scalars() {
        for (Type lane : List.of(I8, I16, I32, I64, F32, F64)) {
            add("first " + lane, 2, s -> {
                Known input = input(s, lane);
                Value copies = s.emitter.broadcast(lane, s.emitter.firstLane(lane, input.value()));
                s.expect(new Known(copies, Bytes.of(16, lane, _ -> input.lane(lane, 0))), 0, 16);
            });
        }
        for (int set : IntStream.rangeClosed(0, 16).toArray()) {
            add("any lane", 1, s -> {
                Value any =
                        s.emitter.anyLane(I8, s.load(I8, i -> i == set ? -1 : 0).value());
                Value none = s.emitter.apply(
                        Op.EQ,
                        I32,
                        s.emitter.broadcast(I32, any),
                        s.constant(I32, 0).value());
                s.expect(new Known(none, Bytes.of(16, I32, _ -> set == 16 ? -1 : 0)), 0, 16);
            });
        }
    }

    private Known tree(Snippet s, Type lane, int depth) {
        if (depth == 0) {
            return switch (random.nextInt(lane == I8 ? 2 : 6)) {
                case 0 -> input(s, lane);
                case 1 -> s.constant(lane, number(lane));
                default -> extended(s, lane);
            };
        }
        if (depth == 1 && random.nextInt(6) == 0) {
            Known test = operation(s, pick(List.of(Op.EQ, Op.LT, Op.ULT)), lane, () -> tree(s, lane, 0));
            Known mask = random.nextBoolean() ? test : apply(s, Op.NOT, lane, test);
            Known yes = random.nextInt(3) == 0 ? s.constant(lane, 0) : tree(s, lane, 0);
            Known no = random.nextInt(3) == 0 ? s.constant(lane, 0) : tree(s, lane, 0);
            return new Known(
                    s.emitter.select(lane, mask.value(), yes.value(), no.value()),
                    Bytes.of(16, lane, i -> (mask.lane(lane, i) != 0 ? yes : no).lane(lane, i)));
        }
        return operation(s, pick(COMBINING), lane, () -> tree(s, lane, random.nextInt(depth == 3 ? 1 : 0, depth)));
    }

    private Known extended(Snippet s, Type lane) {
        Type from = Type.integer(lane.bytes() / 2);
        Known narrow = input(s, from);
        List<Source> half = Snippet.bytesOf(narrow.value(), 8 * random.nextInt(2), 8);
        int first = ((Source.Register) half.getFirst()).index() / from.bytes();
        Op op = pick(List.of(Op.SEXT, Op.ZEXT));
        Value value = op == Op.SEXT
                ? s.emitter.signExtend(from, lane, half)
                : s.emitter.gather(IntStream.range(0, 16)
                        .mapToObj(at -> at % lane.bytes() < from.bytes()
                                ? half.get(at / lane.bytes() * from.bytes() + at % lane.bytes())
                                : Source.ZERO)
                        .toList());
        return new Known(value, Bytes.of(16, lane, i -> evaluate(op, lane, from, narrow.lane(from, first + i))));
    }

    private Known convert(Snippet s, Type from, Type to) {
        Known input = input(s, from);
        int lanes = 16 / from.bytes();
        return new Known(
                s.emitter.convert(from, to, input.value()),
                Bytes.of(16, to, i -> evaluate(Op.CONVERT, to, from, input.lane(from, i % lanes))));
    }

    private Known operation(Snippet s, Op op, Type lane, Supplier<Known> operand) {
        if (SHIFTS.contains(op)) {
            Known counts = random.nextInt(4) == 0
                    ? s.load(lane, _ -> random.nextInt(lane.bits()))
                    : s.constant(lane, random.nextInt(lane.bits()));
            return apply(s, op, lane, operand.get(), counts);
        }
        int arity = op == Op.FMA ? 3 : UNARY.contains(op) ? 1 : 2;
        return apply(s, op, lane, Stream.generate(operand).limit(arity).toArray(Known[]::new));
    }

    private static Known apply(Snippet s, Op op, Type lane, Known... operands) {
        Value value =
                s.emitter.apply(op, lane, Stream.of(operands).map(Known::value).toArray(Value[]::new));
        return new Known(value, Bytes.of(16, lane, i -> {
            long[] arguments =
                    Stream.of(operands).mapToLong(known -> known.lane(lane, i)).toArray();
            return op.isComparison() ? -evaluate(op, Type.BOOL, lane, arguments) : evaluate(op, lane, lane, arguments);
        }));
    }

    /** Sometimes only the low half, so that the 64-bit forms run too. */
    private void expect(Snippet s, Type lane, Known result) {
        s.expect(canonical(s, lane, result), 0, random.nextInt(3) == 0 ? 8 : 16);
    }

    /** Java leaves the bits of a NaN open, so each becomes the same one. */
    private static Known canonical(Snippet s, Type lane, Known known) {
        if (!lane.isFloat()) {
            return known;
        }
        Known ordered = apply(s, Op.EQ, lane, known, known);
        Value value = s.emitter.select(
                lane, ordered.value(), known.value(), s.constant(lane, -1).value());
        return new Known(value, Bytes.of(16, lane, i -> ordered.lane(lane, i) != 0 ? known.lane(lane, i) : -1));
    }

    private Known input(Snippet s, Type lane) {
        return s.load(lane, _ -> number(lane));
    }

    private long number(Type lane) {
        if (lane.isFloat()) {
            return Arithmetic.toBits(lane, random.nextBoolean() ? pick(SPECIAL) : 100 * random.nextGaussian());
        }
        return random.nextInt(3) == 0
                ? pick(List.of(0L, 1L, -1L, lane.minValue(), lane.maxValue()))
                : lane.wrap(random.nextLong()) >> random.nextInt(lane.bits());
    }

    private static long evaluate(Op op, Type to, Type from, long... arguments) {
        return Arithmetic.evaluate(op, to, from, arguments, 0);
    }
}
