package dev.weft.targets.aarch64;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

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
import dev.weft.lowering.target.ScalarRates;
import dev.weft.lowering.target.ShaLanes;
import dev.weft.lowering.target.Target;
import dev.weft.targets.aarch64.backend.NeonOp;
import dev.weft.targets.aarch64.backend.RegisterRenaming;
import dev.weft.targets.aarch64.isa.Pipes;
import dev.weft.targets.aarch64.select.HalfWidth;
import dev.weft.targets.aarch64.select.NeonEmitter;
import dev.weft.targets.aarch64.select.Pairing;
import dev.weft.targets.aarch64.select.Shuffles;
import dev.weft.targets.graal.GraalTarget;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import jdk.graal.compiler.core.aarch64.AArch64AddressNode;
import jdk.graal.compiler.core.common.type.IntegerStamp;
import jdk.graal.compiler.core.common.type.Stamp;
import jdk.graal.compiler.core.common.type.StampFactory;
import jdk.graal.compiler.lir.gen.LIRGeneratorTool;
import jdk.graal.compiler.lir.phases.LIRSuites;
import jdk.graal.compiler.nodes.ConstantNode;
import jdk.graal.compiler.nodes.ValueNode;
import jdk.graal.compiler.nodes.calc.AddNode;
import jdk.graal.compiler.nodes.calc.LeftShiftNode;
import jdk.graal.compiler.nodes.memory.address.AddressNode;
import jdk.graal.compiler.vector.nodes.simd.SimdStamp;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.Value;
import jdk.vm.ci.meta.ValueKind;
import org.jspecify.annotations.Nullable;

/** 128-bit NEON, which every AArch64 core has. */
public final class AArch64Target implements GraalTarget {
    private static final Set<Integer> STRUCTURE_FACTORS = Set.of(2, 3, 4, 6, 8, 12, 16);

    private final Cpu cpu;
    private final Pipes pipes;
    private final Shuffles shuffles;

    private AArch64Target(Cpu cpu) {
        this.cpu = cpu;
        this.pipes = AArch64Cpus.pipes(cpu);
        this.shuffles = new Shuffles(pipes);
    }

    public static Outcome<Target> of(Cpu cpu, int maxVectorSize) {
        if (!cpu.has(Feature.NEON)) {
            return new Outcome.Declined<>(0, "NEON is switched off", "take -neon out of weft.features");
        }
        if (maxVectorSize < SIZE) {
            return new Outcome.Declined<>(0, "vectors are limited to under 16 bytes", "raise -XX:MaxVectorSize");
        }
        return Outcome.done(new AArch64Target(cpu));
    }

    @Override
    public Cpu cpu() {
        return cpu;
    }

    @Override
    public List<Integer> vectorSizes() {
        return List.of(SIZE);
    }

    @Override
    public int vectorRegisters(int vectorSize) {
        return 32;
    }

    @Override
    public boolean supports(Op op, Type lane) {
        int bytes = lane.bytes();
        if (lane.isFloat()) {
            return op == Op.FMA ? cpu.has(Feature.FMA) : op != Op.REM;
        }
        return switch (op) {
            case AND, OR, XOR, NOT, SELECT -> true;
            case ADD, SUB, MUL, NEG, ABS, MIN, MAX, UMIN, UMAX, EQ, LT, ULT -> bytes <= 8;
            case SHL, SHR, USHR, BIT_COUNT, REVERSE_BITS -> bytes <= 8;
            case SAT_ADD, SAT_SUB, USAT_ADD, USAT_SUB -> bytes <= 4;
            case MUL_HIGH, UMUL_HIGH, AVERAGE, ABS_DIFF, LEADING_ZEROS, SAT_NARROW, USAT_NARROW -> bytes <= 4;
            case LOOKUP -> bytes == 1;
            case CRC, S_BOX, SHA, AES_SUB, AES_MIX, AES_INVERSE_SUB, AES_INVERSE_MIX -> widestFor(op) > 0;
            default -> false;
        };
    }

    @Override
    public boolean shiftsByLane(Type lane) {
        return true;
    }

    /** A long would have to go through a double to become a float, and so round twice. */
    @Override
    public boolean converts(Type from, Type to) {
        return from != Type.I64 || to != Type.F32;
    }

    @Override
    public int maxTableEntries() {
        return 256;
    }

    @Override
    public Optional<ShaLanes> shaLanes() {
        List<Integer> inOrder = List.of(0, 1, 2, 3);
        return Optional.of(new ShaLanes(inOrder, inOrder, List.of(4, 5, 6, 7))).filter(_ -> cpu.has(Feature.SHA2));
    }

    @Override
    public int widestFor(Op op) {
        return cpu.has(op == Op.SHA ? Feature.SHA2 : Feature.AES) ? SIZE : 0;
    }

    @Override
    public boolean hasStructuredAccess(Type lane, int factor) {
        return lane.bytes() <= 8 && STRUCTURE_FACTORS.contains(factor);
    }

    /** Lane by lane, which can pay only where there are few. */
    @Override
    public boolean masksStores(Type lane) {
        return lane.bytes() == 4 || lane.bytes() == 8;
    }

    @Override
    public boolean packsStores(Type lane) {
        return true;
    }

    @Override
    public boolean hasPartialSteps() {
        return false;
    }

    @Override
    public AddressNode address(ValueNode object, @Nullable ValueNode index, int size, int displacement) {
        ValueNode offset = ConstantNode.forLong(displacement);
        if (index != null) {
            offset = new AddNode(
                    new LeftShiftNode(index, ConstantNode.forInt(Integer.numberOfTrailingZeros(size))), offset);
        }
        return new AArch64AddressNode(Byte.SIZE * size, object, offset);
    }

    @Override
    public Emitter emitter(KernelBuilder kernel, int vectorSize) {
        return new NeonEmitter(kernel, cpu, shuffles);
    }

    @Override
    public double cycles(List<Instruction> instructions) {
        return pipes.cycles(instructions);
    }

    @Override
    public ScalarRates scalarRates() {
        return pipes.scalarRates();
    }

    @Override
    public Kernel finish(Kernel kernel) {
        return Pairing.apply(HalfWidth.apply(kernel));
    }

    @Override
    public boolean foldsDisplacements() {
        return true;
    }

    @Override
    public Stamp stamp(Shape shape) {
        return switch (shape) {
            case Shape.Vector _, Shape.Mask _ -> SimdStamp.broadcast(IntegerStamp.create(32), SIZE / 4);
            case Shape.Scalar(Type type)
            when type.isFloat() -> StampFactory.forKind(type == Type.F32 ? JavaKind.Float : JavaKind.Double);
            case Shape.Scalar(Type type) -> IntegerStamp.create(type.bits());
        };
    }

    @Override
    public List<Value> emit(
            LIRGeneratorTool lir, Instruction instruction, List<Value> operands, @Nullable Value pointer) {
        List<ValueKind<?>> kinds = instruction.outputs().stream()
                .<ValueKind<?>>map(shape -> lir.getLIRKind(stamp(shape)))
                .toList();
        return NeonOp.append(
                lir, instruction.form(), kinds, operands, Objects.requireNonNullElse(pointer, Value.ILLEGAL));
    }

    @Override
    public void addPhases(LIRSuites suites) {
        suites.getPostAllocationOptimizationStage().prependPhase(new RegisterRenaming(cpu.has(Feature.BALANCE_FP_OPS)));
    }
}
