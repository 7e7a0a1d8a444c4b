package dev.weft.targets.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Arithmetic;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.target.Window;
import dev.weft.targets.Targets;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.X86Opcode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs what the emitter selects on the real CPU, against the definition of each request. */
@ParameterizedClass
@CsvSource({"haswell,16", "haswell,32", "alderlake,32", "znver4,16", "znver4,32", "znver4,64"})
class EmitterTest {
    private static final int INPUT = 512;
    private static final double[] SPECIAL = {Double.NaN, 0.0, -0.0, 2.5, -3.5, 3e9, -3e9, 1e19, -1e19, 0x1p31, 1e-40};

    @Parameter(0)
    String cpuName;

    @Parameter(1)
    int size;

    private final Random random = new Random(1);
    private Target target;
    private KernelBuilder kernel;
    private Emitter emitter;
    private byte[] memory;

    @BeforeEach
    void chooseTarget() throws IOException {
        Cpu cpu = Targets.named(cpuName).orElseThrow();
        String cpuInfo = Files.readString(Path.of("/proc/cpuinfo"));
        assumeTrue(
                cpu.features().stream().allMatch(feature -> cpuInfo.contains(" " + feature.llvmName())),
                "this CPU cannot run code for " + cpuName);
        target = ((Outcome.Done<Target>) Targets.of(cpu, 64)).value();
    }

    @Test
    void gathersAnyBytesWithoutLeavingTheWindow() throws Throwable {
        for (int round = 0; round < 1500; round++) {
            begin(Type.I8);
            boolean fromMemory = random.nextBoolean();
            int available = fromMemory ? 1 + random.nextInt(4 * size) : (1 + random.nextInt(4)) * size;
            Window window = new Window(0, 0, available, null);
            IntUnaryOperator picks = randomPicks(available);
            List<Value> registers = IntStream.range(0, 4).mapToObj(this::input).toList();
            int[] picked = IntStream.range(0, size).map(picks).toArray();
            Value gathered = emitter.gather(Arrays.stream(picked)
                    .mapToObj(pick -> pick == Pattern.ANY
                            ? Source.ANY
                            : pick == Pattern.ZERO
                                    ? Source.ZERO
                                    : fromMemory
                                            ? new Source.Memory(window, pick)
                                            : new Source.Register(registers.get(pick / size), pick % size))
                    .toList());
            List<Instruction> code = finish(gathered);
            byte[] after = NativeRun.run(code, memory);
            for (int at = 0; at < size; at++) {
                if (picked[at] != Pattern.ANY) {
                    assertThat(after[INPUT + at])
                            .as(() -> code + " for " + Arrays.toString(picked))
                            .isEqualTo(picked[at] == Pattern.ZERO ? 0 : memory[picked[at]]);
                }
            }
            assertThat(code)
                    .filteredOn(it -> fromMemory && it.address() != null && !it.isStore())
                    .filteredOn(it -> ((X86Opcode) it.opcode()).insn() != Insn.VMOVDQU8)
                    .allMatch(it -> it.address().offset() >= 0
                            && it.address().offset() + ((X86Opcode) it.opcode()).memoryBytes() <= window.to());
        }
    }

    @Test
    void computesEveryOperationThatItSupports() throws Throwable {
        for (Type lane : List.of(Type.I8, Type.I16, Type.I32, Type.I64, Type.F32, Type.F64)) {
            for (Op op : lane.isFloat() ? floatOps() : integerOps()) {
                for (int round = 0; round < 12 && target.supports(op, lane); round++) {
                    checkOperation(op, lane, round % 2 == 0);
                }
            }
        }
    }

    @Test
    void convertsAsJavaDoes() throws Throwable {
        List<Type> types = List.of(Type.I32, Type.I64, Type.F32, Type.F64);
        for (Type from : types) {
            for (Type to : types) {
                boolean exists = from != to && (from.isFloat() || to.isFloat()) && target.converts(from, to);
                for (int round = 0; round < 30 && exists; round++) {
                    begin(from);
                    byte[] after = NativeRun.run(finish(emitter.convert(from, to, input(0))), memory);
                    for (int i = 0; i < size / Math.max(from.bytes(), to.bytes()); i++) {
                        long[] args = {lane(memory, 0, from, i)};
                        assertThat(lane(after, INPUT, to, i))
                                .as("%s %x to %s", from, args[0], to)
                                .isEqualTo(Arithmetic.evaluate(Op.CONVERT, to, from, args, 0));
                    }
                }
            }
        }
    }

    @Test
    void looksUpTablesOfEverySize() throws Throwable {
        for (int entries : new int[] {1, 16, 17, 32, 50, 64, 65, 128, 129, 200, 256}) {
            begin(Type.I8);
            IntStream.range(0, size).forEach(i -> memory[i] = (byte) random.nextInt(entries));
            List<Value> table = IntStream.rangeClosed(1, Math.ceilDiv(entries, size))
                    .mapToObj(this::input)
                    .toList();
            byte[] after = NativeRun.run(finish(emitter.lookUp(input(0), table, entries)), memory);
            for (int i = 0; i < size; i++) {
                assertThat(after[INPUT + i]).as("%d entries", entries).isEqualTo(memory[size + (memory[i] & 255)]);
            }
        }
    }

    private void checkOperation(Op op, Type lane, boolean constantOperand) throws Throwable {
        begin(lane);
        boolean shifts = op == Op.SHL || op == Op.SHR || op == Op.USHR;
        boolean constant = constantOperand || (shifts && !target.shiftsByLane(lane));
        for (int i = 0; i < size / lane.bytes(); i++) {
            long second = lane(memory, size, lane, constant ? 0 : i);
            setLane(size, lane, i, shifts ? second & (lane.bits() - 1) : second);
        }
        Value second = constant ? emitter.constant(Bytes.of(size, Type.I8, i -> memory[size + i])) : input(1);
        int arity = op == Op.FMA ? 3 : unaryOps().contains(op) ? 1 : 2;
        Value result = emitter.apply(op, lane, Arrays.copyOf(new Value[] {input(0), second, input(2)}, arity));
        byte[] after = NativeRun.run(finish(op.isComparison() ? emitter.maskToVector(lane, result) : result), memory);
        for (int i = 0; i < size / lane.bytes(); i++) {
            int index = i;
            long[] args = IntStream.range(0, arity)
                    .mapToLong(k -> lane(memory, k * size, lane, index))
                    .toArray();
            long expected = Arithmetic.evaluate(op, lane, lane, args, 0);
            assertThat(anyNaN(lane, lane(after, INPUT, lane, i)))
                    .as("%s on %s %s", op, lane, Arrays.toString(args))
                    .isEqualTo(anyNaN(lane, op.isComparison() ? -expected : expected));
        }
    }

    private static EnumSet<Op> unaryOps() {
        return EnumSet.of(Op.NEG, Op.ABS, Op.NOT, Op.BIT_COUNT, Op.LEADING_ZEROS, Op.SQRT, Op.FLOOR, Op.CEIL, Op.RINT);
    }

    private static EnumSet<Op> integerOps() {
        EnumSet<Op> ops = EnumSet.range(Op.ADD, Op.REVERSE_BITS);
        ops.addAll(EnumSet.range(Op.MUL_HIGH, Op.ABS_DIFF));
        ops.addAll(List.of(Op.EQ, Op.LT, Op.ULT, Op.PAIR_MADD));
        return ops;
    }

    private static EnumSet<Op> floatOps() {
        EnumSet<Op> ops = EnumSet.range(Op.SQRT, Op.LT);
        ops.addAll(List.of(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.NEG, Op.ABS, Op.MIN, Op.MAX, Op.LE));
        return ops;
    }

    private static long anyNaN(Type lane, long bits) {
        return lane.isFloat() && Double.isNaN(Arithmetic.toDouble(lane, bits)) ? -1 : bits;
    }

    /** Mostly the regular movements that loops make, which are the ones with special instructions. */
    private IntUnaryOperator randomPicks(int available) {
        int lane = 1 << random.nextInt(4);
        int factor = 1 + random.nextInt(4);
        int start = random.nextInt(3) == 0 ? random.nextInt(available) : lane * random.nextInt(4);
        int gap = random.nextBoolean() ? Pattern.ANY : Pattern.ZERO;
        int used = random.nextInt(3) == 0 ? 1 + random.nextInt(size) : size;
        int[] order = random.ints(size, 0, available).toArray();
        IntUnaryOperator pick =
                switch (random.nextInt(8)) {
                    case 0 -> at -> start + at / lane * lane * factor + at % lane;
                    case 1 -> at -> at / lane % factor * size + start + at / lane / factor * lane + at % lane;
                    case 2 -> at -> at / lane % factor == 0 ? start + at / lane / factor * lane + at % lane : gap;
                    case 3 -> at -> order[at / lane] / lane * lane + at % lane;
                    case 4 ->
                        at -> order[at / lane] / size * size
                                + at / 16 * 16
                                + order[at % 16 / lane] % 16 / lane * lane
                                + at % lane;
                    case 5 -> at -> order[at / lane] % 5 == 0 ? gap : order[at / lane] / size * size + at;
                    case 6 ->
                        at -> at / lane % factor * size
                                + at / 16 * 16
                                + start % 16
                                + at % 16 / lane / factor * lane
                                + at % lane;
                    default -> at -> start + at % (lane * factor);
                };
        return at -> at >= used ? Pattern.ANY : pick.applyAsInt(at) < 0 ? gap : pick.applyAsInt(at) % available;
    }

    private void begin(Type lane) {
        Graph graph = new Graph();
        Stream stream = new Stream(Space.BYTES, graph.leaf(Op.HOST, Type.REF, 0), graph.int32(0), 1, 1);
        kernel = new KernelBuilder(graph, List.of(stream));
        emitter = target.emitter(kernel, size);
        memory = new byte[INPUT + size];
        random.nextBytes(memory);
        for (int i = 0; i < INPUT / lane.bytes(); i++) {
            long[] edges = {0, 1, -1, lane.minValue(), lane.maxValue()};
            if (lane.isFloat()) {
                double value =
                        random.nextBoolean() ? SPECIAL[random.nextInt(SPECIAL.length)] : random.nextGaussian() * 99;
                setLane(0, lane, i, Arithmetic.toBits(lane, value));
            } else if (random.nextInt(4) == 0) {
                setLane(0, lane, i, edges[random.nextInt(edges.length)]);
            }
        }
    }

    private Value input(int number) {
        Window all = new Window(0, 0, INPUT, null);
        return emitter.gather(IntStream.range(0, size)
                .<Source>mapToObj(at -> new Source.Memory(all, number * size + at))
                .toList());
    }

    private List<Instruction> finish(Value result) {
        List<Source> bytes = new ArrayList<>();
        IntStream.range(0, size).forEach(at -> bytes.add(new Source.Register(result, at)));
        emitter.store(new Window(0, INPUT, INPUT + size, null), INPUT, bytes);
        kernel.startEpilogue();
        return Kernel.instructions(target.finish(kernel.finish(List.of())).body());
    }

    private static long lane(byte[] bytes, int offset, Type type, int index) {
        return Bytes.of(type.bytes(), Type.I8, i -> bytes[offset + index * type.bytes() + i])
                .lane(type, 0);
    }

    private void setLane(int offset, Type type, int index, long value) {
        byte[] bytes = Bytes.of(type.bytes(), type, _ -> value).toArray();
        System.arraycopy(bytes, 0, memory, offset + index * type.bytes(), bytes.length);
    }
}
