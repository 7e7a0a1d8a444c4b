package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.arm.backend.Snippet.Placeholder;
import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a kernel's statements into instructions on virtual registers. There is only one predicate register, so a mask
 * is computed where it is needed, and again if another has displaced it. That also puts each comparison next to the
 * instructions that it predicates, where the VPT pass wants it.
 */
final class KernelCode {
    /** {@code le} reaches back 4 KB, and spill code can make a body several times longer. */
    static final int LONGEST_HARDWARE_LOOP = 100;

    /** NEON has no offsets, so loads and stores each get a pointer that only ever moves forward. */
    private record Walk(int stream, boolean stores) {}

    private final Listing out;
    private final ScalarCode scalars;
    private final Kernel kernel;
    private final boolean mve;
    private final Node remaining;
    private final Register counter;
    private final Map<Walk, Pointer> pointers = new LinkedHashMap<>();
    private final Map<Value, List<Register>> registers = new HashMap<>();
    private final Map<Instruction, Register> scratchAreas = new HashMap<>();
    private @Nullable Instruction inPredicate;

    private KernelCode(Listing out, ScalarCode scalars, Kernel kernel, Node trips, boolean mve) {
        this.out = out;
        this.scalars = scalars;
        this.kernel = kernel;
        this.mve = mve;
        this.remaining = trips.graph().leaf(Op.REMAINING, Type.I32, 0);
        this.counter = out.compute(Pseudo.COPY, scalars.word(trips));
    }

    /** Gives the words of each result. */
    static List<List<Register>> write(Listing out, ScalarCode scalars, Kernel kernel, Node trips, boolean mve) {
        KernelCode code = new KernelCode(out, scalars, kernel, trips, mve);
        scalars.define(code.remaining, List.of(code.counter));
        code.startPointers();
        code.write(kernel.body());
        code.write(kernel.epilogue());
        return kernel.results().stream().map(code::registersOf).toList();
    }

    private void startPointers() {
        for (Instruction instruction : Kernel.instructions(kernel.body())) {
            if (instruction.address() != null) {
                pointers.computeIfAbsent(walk(instruction), walk -> {
                    Stream stream = kernel.streams().get(walk.stream());
                    return new Pointer(out, scalars.address(stream.space(), stream.memory(), stream.start()));
                });
            }
        }
    }

    private Walk walk(Instruction access) {
        return new Walk(Objects.requireNonNull(access.address()).stream(), !mve && access.isStore());
    }

    private void write(List<Statement> statements) {
        for (int i = 0; i < statements.size(); i++) {
            switch (statements.get(i)) {
                case Instruction start
                when Snippet.of(start).main().encoding() == Mve.DLSTP ->
                    tailPredicatedLoop(Snippet.of(start).main(), (Statement.Repeat) statements.get(++i));
                case Instruction mask when isMask(mask) -> {}
                case Instruction instruction -> instruction(instruction, Snippet.of(instruction));
                case Statement.Repeat repeat -> countedLoop(repeat);
                case Statement.When when -> when(when);
                case Statement.Advance(Node iterations) -> advance(iterations);
                case Statement.Assign(Value.Variable variable, Value value) ->
                    out.add(Pseudo.copy(registerOf(variable), registerOf(value)));
                case Statement.Append _ -> throw new IllegalArgumentException("no packed stores");
                case Statement.Leave _, Statement.Require _, Statement.Rounds _, Statement.Sweep _, Statement.Stop _ ->
                    throw new IllegalArgumentException("the kernel must finish every trip");
            }
        }
    }

    private void when(Statement.When when) {
        int skip = out.newLabel();
        Map<Pointer, Integer> leads = settlePointers();
        scalars.skippable(() -> {
            scalars.branchIf(when.condition().apply(Op.NOT), skip);
            write(when.body());
        });
        leads.forEach(Pointer::moveTo);
        place(skip);
    }

    /** Counting rounds makes REMAINING dead in most bodies, and its updates there go as dead code. */
    private void countedLoop(Statement.Repeat repeat) {
        int step = TailPredication.step(repeat);
        Node rounds = remaining
                .apply(Op.SUB, repeat.minimum())
                .apply(Op.USHR, Integer.numberOfTrailingZeros(step))
                .apply(Op.ADD, 1);
        Register left = out.compute(Pseudo.COPY, scalars.word(rounds));
        Register after = scalars.word(remaining.apply(Op.SUB, rounds.apply(Op.MUL, step)));
        if (mve && TailPredication.length(repeat.body()) <= LONGEST_HARDWARE_LOOP) {
            loop(
                    repeat,
                    List.of(Mve.DLS.of(Register.LR, left)),
                    top -> out.add(Mve.LE.of(Register.LR).with(top)));
        } else {
            loop(repeat, List.of(), top -> {
                out.add(Core.SUBS_IMM.of(left, left).with(1));
                out.add(Core.B_IF.of().when(Condition.NE).with(top));
            });
        }
        out.add(Pseudo.copy(counter, after));
    }

    /** See {@link TailPredication} for why each variable is updated in place. */
    private void tailPredicatedLoop(Insn start, Statement.Repeat repeat) {
        for (Statement statement : repeat.body()) {
            if (statement instanceof Statement.Assign(Value.Variable variable, Value value)) {
                registers.put(value, registersOf(variable));
            }
        }
        Insn head = start.withOperands(List.of(Register.LR, counter));
        loop(repeat, List.of(head), top -> out.add(Mve.LETP.of(Register.LR).with(top)));
    }

    private void loop(Statement.Repeat repeat, List<Insn> head, Consumer<Integer> backEdge) {
        prepare(Kernel.instructions(repeat.body()));
        Map<Pointer, Integer> leads = settlePointers();
        head.forEach(out::add);
        int top = out.newLabel();
        place(top);
        write(repeat.body());
        leads.forEach(Pointer::moveTo);
        backEdge.accept(top);
    }

    /** Does before a loop what its body would otherwise repeat, and aims each pointer at its first access. */
    private void prepare(List<Instruction> body) {
        Map<Walk, Integer> firstOffsets = new LinkedHashMap<>();
        for (Instruction instruction : body) {
            evaluateInvariants(instruction);
            Address address = instruction.address();
            if (address != null) {
                firstOffsets.putIfAbsent(walk(instruction), address.offset());
            }
            for (Insn step : Snippet.of(instruction).steps()) {
                if (step.encoding() == Pseudo.SCRATCH_ADDRESS) {
                    scratchAreas.put(instruction, reserveScratch(step));
                }
            }
        }
        firstOffsets.forEach(
                (walk, offset) -> Objects.requireNonNull(pointers.get(walk)).moveTo(offset));
    }

    private void evaluateInvariants(Instruction instruction) {
        for (Value operand : instruction.operands()) {
            if (operand instanceof Value.Scalar(Node node) && node.isInvariant()) {
                scalars.words(node);
            } else if (operand instanceof Value.Output(Instruction source, int _) && isMask(source)) {
                evaluateInvariants(source);
            }
        }
    }

    private Register reserveScratch(Insn request) {
        return out.compute(Pseudo.SCRATCH_ADDRESS, out.reserveScratch((int) request.immediate()));
    }

    private Map<Pointer, Integer> settlePointers() {
        Map<Pointer, Integer> leads = new LinkedHashMap<>();
        for (Pointer pointer : pointers.values()) {
            pointer.moveTo(pointer.lead());
            leads.put(pointer, pointer.lead());
        }
        return leads;
    }

    private void place(int label) {
        out.place(label);
        scalars.forgetVarying();
        inPredicate = null;
    }

    private void advance(Node iterations) {
        pointers.forEach((walk, pointer) -> {
            Node bytes =
                    iterations.apply(Op.MUL, kernel.streams().get(walk.stream()).stride());
            if (bytes.isConstant()) {
                pointer.advance((int) bytes.immediate());
            } else {
                pointer.moveTo(pointer.lead());
                out.add(Core.ADD.of(pointer.register(), pointer.register(), scalars.word(bytes)));
            }
        });
        out.add(Pseudo.copy(counter, scalars.word(remaining.apply(Op.SUB, iterations))));
        scalars.forgetVarying();
    }

    private static boolean isMask(Instruction instruction) {
        return !instruction.isStore() && instruction.outputs().getFirst() instanceof Shape.Mask;
    }

    private void loadPredicate(Instruction mask) {
        Instruction current = inPredicate;
        if (mask.equals(current)) {
            return;
        }
        if (current != null
                && Snippet.of(current).main().encoding() == Mve.VPNOT
                && current.operands().contains(mask.output(0))) {
            out.add(Mve.VPNOT.of(Register.P0, Register.P0));
        } else {
            instruction(mask, Snippet.of(mask));
        }
        inPredicate = mask;
    }

    private void instruction(Instruction instruction, Snippet snippet) {
        List<List<Register>> operands = new ArrayList<>();
        for (Value operand : instruction.operands()) {
            operands.add(operand.shape() instanceof Shape.Mask ? List.of() : registersOf(operand));
        }
        for (Value operand : instruction.operands()) {
            if (operand instanceof Value.Output(Instruction source, int _) && isMask(source)) {
                loadPredicate(source);
            }
        }
        Map<Register, Register> temporaries = new HashMap<>();
        for (Insn step : snippet.steps()) {
            Insn insn = step.renamed(register -> {
                if (!register.isVirtual()) {
                    return register;
                }
                if (register.equals(Snippet.POINTER)) {
                    return pointerOf(instruction).register();
                }
                int index = Placeholder.index(register);
                return switch (Placeholder.of(register)) {
                    case OPERAND -> operands.get(index).getFirst();
                    case OPERAND_HIGH -> operands.get(index).getLast();
                    case OUTPUT -> registerOf(instruction.output(index));
                    case OUTPUT_HIGH -> registersOf(instruction.output(index)).getLast();
                    case TEMPORARY -> temporaries.computeIfAbsent(register, _ -> out.fresh(register.bank()));
                };
            });
            add(instruction, insn, step.operands().contains(Snippet.POINTER));
        }
    }

    private void add(Instruction instruction, Insn insn, boolean usesPointer) {
        if (usesPointer) {
            int offset = Objects.requireNonNull(instruction.address()).offset();
            pointerOf(instruction).access(insn, offset + (int) insn.immediate());
        } else if (insn.encoding() == Pseudo.DATA_ADDRESS) {
            List<Byte> bytes = new ArrayList<>();
            for (byte each : Objects.requireNonNull(instruction.data()).toArray()) {
                bytes.add(each);
            }
            out.add(insn.with(out.dataOffset(bytes)));
        } else if (insn.encoding() == Pseudo.SCRATCH_ADDRESS) {
            out.add(Pseudo.copy(
                    insn.register(0), scratchAreas.computeIfAbsent(instruction, _ -> reserveScratch(insn))));
        } else {
            out.add(insn);
        }
    }

    private Pointer pointerOf(Instruction access) {
        return Objects.requireNonNull(pointers.get(walk(access)));
    }

    private Register registerOf(Value value) {
        return registersOf(value).getFirst();
    }

    private List<Register> registersOf(Value value) {
        if (value instanceof Value.Scalar(Node node)) {
            return scalars.words(node);
        }
        return registers.computeIfAbsent(value, _ -> switch (value.shape()) {
            case Shape.Scalar(Type type)
            when type.bytes() == Long.BYTES -> List.of(out.fresh(Bank.CORE), out.fresh(Bank.CORE));
            case Shape.Scalar _ -> List.of(out.fresh(Bank.CORE));
            case Shape.Vector _ -> List.of(out.fresh(Bank.VECTOR));
            case Shape.Mask _ -> throw new IllegalArgumentException("a mask has no register of its own");
        });
    }
}
