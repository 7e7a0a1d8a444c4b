package dev.weft.targets.x86;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Feature;
import dev.weft.lowering.target.ShaLanes;
import dev.weft.lowering.target.Target;
import dev.weft.targets.graal.GraalTarget;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.x86.backend.LaneStoreOp;
import dev.weft.targets.x86.backend.Prefetches;
import dev.weft.targets.x86.backend.UpperRegisters;
import dev.weft.targets.x86.backend.X86LirOp;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.LaneStore;
import dev.weft.targets.x86.isa.MappedMemory;
import dev.weft.targets.x86.isa.Prefetch;
import dev.weft.targets.x86.isa.Throughput;
import dev.weft.targets.x86.isa.X86Opcode;
import dev.weft.targets.x86.select.LoadFolding;
import dev.weft.targets.x86.select.X86Emitter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jdk.graal.compiler.core.amd64.AMD64AddressNode;
import jdk.graal.compiler.core.common.Stride;
import jdk.graal.compiler.core.common.type.IntegerStamp;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.lir.alloc.lsra.LinearScanPhase;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.graal.compiler.lir.phases.LIRSuites;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.graal.compiler.vector.nodes.simd.LogicValueStamp;
import jdk.graal.compiler.vector.nodes.simd.SimdStamp;
import jdk.vm.ci.amd64.AMD64;
import jdk.vm.ci.code.RegisterValue;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.Value;
import org.jspecify.annotations.Nullable;

/**
 * AVX2, or AVX-512 where it comes with VBMI. The older AVX-512 cores cannot move bytes across a register and slow their
 * clock for 512-bit code, so they get AVX2.
 *
 * @param evex whether the code is AVX-512, at any vector size
 */
public record X86Target(Cpu cpu, boolean evex, int maxVectorSize) implements GraalTarget {
    private static final Set<Feature> AVX512 = Set.of(
            Feature.AVX512F,
            Feature.AVX512BW,
            Feature.AVX512DQ,
            Feature.AVX512VL,
            Feature.AVX512CD,
            Feature.AVX512VBMI,
            Feature.BMI2);

    /** The bytes that a loop can keep in a level 1 cache of 32 KB. A smaller loop would only lose load slots to prefetches. */
    private static final int FIRST_CACHE = 30 << 10;

    private static final int PREFETCH_DISTANCE = 512;

    private static final ShaLanes SHA_LANES =
            new ShaLanes(List.of(3, 2, 1, 0), List.of(5, 4, 1, 0), List.of(7, 6, 3, 2));

    public static Outcome<Target> of(Cpu cpu, int maxVectorSize) {
        if (!cpu.has(Feature.AVX2)) {
            return new Outcome.Declined<>(0, "the CPU has no AVX2", "use a newer CPU, or raise -XX:UseAVX to 2");
        }
        if (maxVectorSize < 16) {
            return new Outcome.Declined<>(0, "vectors are limited to under 16 bytes", "raise -XX:MaxVectorSize");
        }
        boolean evex = cpu.features().containsAll(AVX512);
        return Outcome.done(new X86Target(cpu, evex, Math.min(maxVectorSize, evex ? 64 : 32)));
    }

    @Override
    public List<Integer> vectorSizes() {
        return Stream.of(64, 32, 16).filter(size -> size <= maxVectorSize).toList();
    }

    @Override
    public int vectorRegisters(int vectorSize) {
        return vectorSize == 64 ? 32 : 16;
    }

    @Override
    public boolean supports(Op op, Type lane) {
        int bytes = lane.bytes();
        if (lane.isFloat()) {
            return op == Op.FMA ? cpu.has(Feature.FMA) : op != Op.REM;
        }
        return switch (op) {
            case AND, OR, XOR, NOT, SELECT -> true;
            case ADD, SUB, NEG, ABS, MIN, MAX, UMIN, UMAX, EQ, LT, ULT, SHL, SHR, USHR, BIT_COUNT -> bytes <= 8;
            case MUL -> bytes >= 2 && bytes <= 8;
            case MUL_HIGH, UMUL_HIGH, PAIR_MADD -> bytes == 2 || bytes == 4;
            case SAT_ADD, SAT_SUB, USAT_ADD, USAT_SUB, AVERAGE, SAT_NARROW, USAT_NARROW -> bytes <= 2;
            case ABS_DIFF -> bytes <= 4;
            case LEADING_ZEROS, ROTATE_LEFT -> evex && (bytes == 4 || bytes == 8);
            case SHA -> cpu.has(Feature.SHA);
            case LOOKUP -> bytes == 1;
            case AFFINE, RECIPROCAL -> bytes == 1 && cpu.has(Feature.GFNI);
            case CRC, S_BOX, AES_SUB, AES_MIX, AES_INVERSE_SUB, AES_INVERSE_MIX -> widestFor(op) > 0;
            default -> false;
        };
    }

    @Override
    public boolean shiftsByLane(Type lane) {
        return lane.bytes() >= (evex ? 2 : 4);
    }

    @Override
    public boolean converts(Type from, Type to) {
        return evex || (from != Type.I64 && to != Type.I64);
    }

    @Override
    public int maxTableEntries() {
        return 256;
    }

    @Override
    public Optional<ShaLanes> shaLanes() {
        return Optional.of(SHA_LANES).filter(_ -> cpu.has(Feature.SHA));
    }

    @Override
    public int widestFor(Op op) {
        if (op == Op.SHA) {
            return cpu.has(Feature.SHA) ? 16 : 0;
        }
        if (!cpu.has(op == Op.CRC ? Feature.PCLMUL : Feature.AES)) {
            return 0;
        }
        return cpu.has(op == Op.CRC ? Feature.VPCLMULQDQ : Feature.VAES) ? maxVectorSize : 16;
    }

    @Override
    public boolean masksStores(Type lane) {
        return true;
    }

    @Override
    public boolean masksLaneByLane(Type lane) {
        return !evex && (lane.bytes() < Integer.BYTES || cpu.has(Feature.SLOW_VPMASKMOV));
    }

    @Override
    public boolean packsStores(Type lane) {
        return !evex || lane.bytes() >= Integer.BYTES || cpu.has(Feature.AVX512VBMI2);
    }

    @Override
    public boolean hasPartialSteps() {
        return evex;
    }

    @Override
    public int shuffleSpan() {
        return evex ? maxVectorSize : Pattern.BLOCK;
    }

    @Override
    public boolean prefersAlignment() {
        return true;
    }

    @Override
    public boolean confusesPages() {
        return true;
    }

    @Override
    public int prefetchDistance(double footprint) {
        // With a whole line in each access, prefetches would double the accesses, and they gain nothing.
        return maxVectorSize < 64 && footprint > FIRST_CACHE ? PREFETCH_DISTANCE : 0;
    }

    @Override
    public AddressNode address(ValueNode object, @Nullable ValueNode index, int size, int displacement) {
        AMD64AddressNode address = new AMD64AddressNode(object, index);
        address.setScale(index == null ? Stride.S1 : Stride.fromInt(size));
        address.setDisplacement(displacement);
        return address;
    }

    @Override
    public Emitter emitter(KernelBuilder kernel, int vectorSize) {
        return new X86Emitter(this, evex, kernel, vectorSize);
    }

    @Override
    public double cycles(List<Instruction> instructions) {
        return Throughput.cycles(instructions);
    }

    @Override
    public Kernel finish(Kernel kernel) {
        return MappedMemory.verified(LoadFolding.apply(kernel));
    }

    @Override
    public boolean foldsDisplacements() {
        return true;
    }

    @Override
    public Stamp stamp(Shape shape) {
        return switch (shape) {
            case Shape.Vector(int bytes) -> SimdStamp.broadcast(IntegerStamp.create(32), bytes / 4);
            case Shape.Mask() -> SimdStamp.broadcast(LogicValueStamp.UNRESTRICTED, 64);
            case Shape.Scalar(Type type) -> StampFactory.forKind(javaKind(type));
        };
    }

    @Override
    public List<Value> emit(
            LIRGeneratorTool lir, Instruction instruction, List<Value> operands, @Nullable Value pointer) {
        if (instruction.opcode() instanceof Prefetch) {
            Prefetches.emit(lir, Objects.requireNonNull(pointer), Objects.requireNonNull(instruction.address()));
            return List.of();
        }
        List<Value> allocatable =
                operands.stream().<Value>map(lir::asAllocatable).toList();
        if (instruction.opcode() instanceof LaneStore store) {
            LaneStoreOp.emit(
                    lir,
                    store,
                    allocatable,
                    Objects.requireNonNull(pointer),
                    Objects.requireNonNull(instruction.address()).offset());
            return List.of();
        }
        if (instruction.opcode() instanceof X86Opcode opcode && opcode.insn() == Insn.SHA256RNDS2) {
            RegisterValue implicit = AMD64.xmm0.asValue(allocatable.getLast().getValueKind());
            lir.emitMove(implicit, allocatable.getLast());
            allocatable = List.of(allocatable.get(0), allocatable.get(1), implicit);
        }
        Value result = instruction.isStore()
                ? Value.ILLEGAL
                : lir.newVariable(lir.getLIRKind(stamp(instruction.outputs().getFirst())));
        lir.append(new X86LirOp(instruction, result, allocatable, pointer == null ? null : lir.asAllocatable(pointer)));
        return instruction.isStore() ? List.of() : List.of(result);
    }

    @Override
    public void addPhases(LIRSuites suites) {
        if (evex) {
            suites.getAllocationStage().findPhase(LinearScanPhase.class).set(new UpperRegisters());
        }
    }

    private static JavaKind javaKind(Type type) {
        return switch (type) {
            case I64 -> JavaKind.Long;
            case F32 -> JavaKind.Float;
            case F64 -> JavaKind.Double;
            default -> JavaKind.Int;
        };
    }
}
