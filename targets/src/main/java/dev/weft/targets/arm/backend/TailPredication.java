package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Simd;
import dev.weft.targets.arm.isa.Vfp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Makes one MVE loop of a kernel's main loop and its partial step, by leaving the lane count to the hardware.
 *
 * <pre>
 * while (4 remain) { load; add; store }             dlstp.32
 * if (1 remains) { vctp.32; loadt; add; storet }  =>    load; add; store
 *                                                   letp
 * </pre>
 *
 * <p>In the last round, <em>every</em> vector instruction skips the idle lanes. So no instruction may move data between
 * the lanes of different iterations, and a variable must stay in one register, where its idle lanes survive.
 */
public final class TailPredication {
    private static final int VECTOR_BYTES = 16;

    private final Kernel kernel;
    /** How many bytes of each register belong to one iteration. */
    private final int laneSize;

    private final List<Statement> before = new ArrayList<>();
    private final List<Statement> inside = new ArrayList<>();
    private final Set<Instruction> varying = new HashSet<>();
    private final Map<Value, Value> replacements = new HashMap<>();

    private TailPredication(Kernel kernel, int laneSize) {
        this.kernel = kernel;
        this.laneSize = laneSize;
    }

    /** The kernel as it is, unless the single loop is possible and costs no more than the main loop. */
    public static Kernel apply(Kernel kernel, ToDoubleFunction<List<Instruction>> cycles) {
        List<Statement> body = kernel.body();
        if (body.size() < 2
                || !(body.get(body.size() - 2) instanceof Statement.When main)
                || !(main.body().getLast() instanceof Statement.Repeat repeat)
                || !(body.getLast() instanceof Statement.When tail)
                || !(tail.body().getLast() instanceof Statement.Advance(Node active) && active.is(Op.REMAINING))
                || step(repeat) > VECTOR_BYTES) {
            return kernel;
        }
        TailPredication pass = new TailPredication(kernel, VECTOR_BYTES / step(repeat));
        if (!tail.body().stream().allMatch(pass::convert)
                || length(pass.inside) > KernelCode.LONGEST_HARDWARE_LOOP
                || cycles.applyAsDouble(Kernel.instructions(pass.inside))
                        > cycles.applyAsDouble(Kernel.instructions(repeat.body()))) {
            return kernel;
        }
        List<Statement> fused = new ArrayList<>(body.subList(0, body.size() - 2));
        fused.add(new Statement.When(tail.condition(), pass.loop(active.constant(step(repeat)))));
        return new Kernel(kernel.streams(), fused, kernel.epilogue(), kernel.results());
    }

    /** The iterations of one round: a power of two. */
    static int step(Statement.Repeat repeat) {
        return repeat.body().stream()
                .mapToInt(each -> each instanceof Statement.Advance(Node count) ? (int) count.immediate() : 0)
                .sum();
    }

    static int length(List<Statement> statements) {
        return Kernel.instructions(statements).stream()
                .mapToInt(instruction -> Snippet.of(instruction).steps().size())
                .sum();
    }

    private List<Statement> loop(Node step) {
        Snippet start = new Snippet(List.of(Mve.DLSTP.on(laneSize)));
        inside.add(new Statement.Advance(step));
        before.add(new Instruction(new Form(start, List.of(), List.of(), null, 0, null)));
        before.add(new Statement.Repeat(1, inside));
        return before;
    }

    private boolean convert(Statement statement) {
        return switch (statement) {
            case Instruction instruction -> convert(instruction);
            case Statement.Assign(Value.Variable variable, Value value) ->
                isUpdateInPlace(variable, replaced(value))
                        && inside.add(new Statement.Assign(variable, replaced(value)));
            case Statement.Advance _ -> true;
            default -> false;
        };
    }

    private boolean convert(Instruction instruction) {
        Insn main = Snippet.of(instruction).main();
        List<Value> operands = new ArrayList<>(
                instruction.operands().stream().map(this::replaced).toList());
        Snippet snippet = Snippet.of(instruction);
        if (main.encoding() == Mve.VCTP) {
            if (main.isPredicated()) {
                replacements.put(instruction.output(0), operands.getLast());
            }
            return spareLanes(instruction) == 0 || (spareLanes(instruction) > 0 && !main.isPredicated());
        }
        Address address = instruction.address();
        boolean walks =
                address != null && kernel.streams().get(address.stream()).stride() != 0;
        if (!operands.isEmpty()
                && operands.getLast() instanceof Value.Output(Instruction mask, int _)
                && isTail(mask)) {
            // A load may have asked for more lanes than run, but nothing can see those.
            if (spareLanes(mask) > 0 && (!walks || instruction.isStore())) {
                return false;
            }
            if (main.encoding() == Mve.VPSEL) {
                replacements.put(instruction.output(0), operands.getFirst());
                return true;
            }
            if (!walks) {
                return false;
            }
            operands.removeLast();
            snippet = new Snippet(List.of(main.predicated(Predication.NONE)));
        } else if (walks && !isUnderTail(instruction)) {
            return false;
        }
        Instruction copy = new Instruction(new Form(
                snippet, instruction.outputs(), operands, address, instruction.immediate(), instruction.data()));
        for (int i = 0; i < copy.outputs().size(); i++) {
            replacements.put(instruction.output(i), copy.output(i));
        }
        if (!walks && operands.stream().noneMatch(this::varies)) {
            return before.add(copy);
        }
        varying.add(copy);
        return snippet.steps().stream().allMatch(this::keepsLanesApart) && inside.add(copy);
    }

    private Value replaced(Value value) {
        return replacements.getOrDefault(value, value);
    }

    private static boolean isTail(Instruction mask) {
        return Snippet.of(mask).main().encoding() == Mve.VCTP;
    }

    private static boolean isUnderTail(Instruction access) {
        return !access.operands().isEmpty()
                && access.operands().getLast() instanceof Value.Output(Instruction mask, int _)
                && isTail(mask);
    }

    /** How many more lanes than iterations a vctp turns on, or a negative number if it is of another form. */
    private long spareLanes(Instruction vctp) {
        Node count = ((Value.Scalar) vctp.operands().getFirst()).node();
        if (Snippet.of(vctp).main().size() != laneSize) {
            return -1;
        }
        if (count.is(Op.ADD) && count.arg(0).is(Op.REMAINING) && count.arg(1).isConstant()) {
            return count.arg(1).immediate();
        }
        return count.is(Op.REMAINING) ? 0 : -1;
    }

    private boolean varies(Value value) {
        return switch (value) {
            case Value.Output output -> varying.contains(output.instruction());
            case Value.Scalar(Node node) -> !node.isInvariant();
            case Value.Variable _ -> true;
        };
    }

    private boolean keepsLanesApart(Insn step) {
        int reach =
                switch (step.encoding()) {
                    case Simd.VREV16 -> 2;
                    case Simd.VREV32 -> 4;
                    case Simd.VREV64 -> 8;
                    case Mve.VMULLB_S, Mve.VMULLB_U, Mve.VMOVLB_S, Mve.VMOVLB_U, Mve.VMOVLT_S -> 2 * step.size();
                    case Mve.VLDRB, Mve.VLDRH, Mve.VLDRW, Mve.VSTRB, Mve.VSTRH, Mve.VSTRW -> 1;
                    case Mve.VADDV_S, Mve.VADDV_U, Mve.SET_PREDICATE -> Integer.MAX_VALUE;
                    case Vfp _ -> Integer.MAX_VALUE;
                    case Pseudo _ -> Pseudo.isCopy(step) ? 1 : Integer.MAX_VALUE;
                    default -> step.size();
                };
        return reach <= laneSize;
    }

    /** Whether one instruction is the variable's only reader, and could write the new value straight over the old. */
    private boolean isUpdateInPlace(Value.Variable variable, Value value) {
        List<Instruction> readers = Kernel.instructions(inside).stream()
                .filter(instruction -> instruction.operands().contains(variable))
                .toList();
        if (readers.size() != 1 || !readers.getFirst().output(0).equals(value)) {
            return false;
        }
        Instruction update = readers.getFirst();
        Snippet snippet = Snippet.of(update);
        return value.shape() instanceof Shape.Vector
                && snippet.work().size() == 1
                && (snippet.steps().size() == 1 || update.operands().getFirst().equals(variable));
    }
}
