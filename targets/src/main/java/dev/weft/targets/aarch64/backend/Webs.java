package dev.weft.targets.aarch64.backend;

import static jdk.vm.ci.code.ValueUtil.asRegister;
import static jdk.vm.ci.code.ValueUtil.isRegister;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jdk.graal.compiler.lir.LIRInstruction;
import jdk.graal.compiler.lir.ValueConsumer;
import jdk.graal.compiler.lir.aarch64.AArch64ArithmeticOp;
import jdk.graal.compiler.lir.aarch64.AArch64Compare;
import jdk.graal.compiler.lir.aarch64.AArch64ControlFlow;
import jdk.graal.compiler.lir.aarch64.AArch64Convert;
import jdk.graal.compiler.lir.aarch64.AArch64Move;
import jdk.vm.ci.aarch64.AArch64;
import jdk.vm.ci.meta.Value;

/** Recovers the {@link Web}s of the vector and floating-point registers from allocated code, and writes them back. */
final class Webs {
    static final int REGISTERS = 32;

    /** The instructions that are known to accept any register. Every other one fixes those that it names. */
    private static final Set<Class<?>> RENAMEABLE = Set.of(
            NeonOp.class,
            AArch64Move.Move.class,
            AArch64Move.LoadInlineConstant.class,
            AArch64Move.LoadOp.class,
            AArch64Move.StoreOp.class,
            AArch64ArithmeticOp.UnaryOp.class,
            AArch64ArithmeticOp.BinaryOp.class,
            AArch64ArithmeticOp.MultiplyAddSubOp.class,
            AArch64Compare.FloatCompareOp.class,
            AArch64ControlFlow.CondMoveOp.class,
            AArch64Convert.FloatConvertOp.class);

    /** An instruction with the webs that it reads and writes, by allocated register, and those live after it. */
    record Step(LIRInstruction op, Map<Integer, Web> reads, Map<Integer, Web> writes, Set<Web> liveAfter) {
        Web read(Value operand) {
            return Objects.requireNonNull(reads.get(number(operand)));
        }

        Web written(Value output) {
            return Objects.requireNonNull(writes.get(number(output)));
        }

        /** Whether it copies one vector register to another. */
        boolean isCopy() {
            return op instanceof AArch64Move.Move move && isVector(move.getInput()) && isVector(move.getResult());
        }
    }

    /** An instruction's registers, as sets of bits. It needs those in {@code alive} until it has written its own. */
    private record Access(int inputs, int alive, int state, int writes) {
        static Access of(LIRInstruction op) {
            int state = registers(op::visitEachState);
            return new Access(
                    registers(op::visitEachInput),
                    registers(op::visitEachAlive) | state,
                    state,
                    registers(op::visitEachOutput) | registers(op::visitEachTemp));
        }

        int reads() {
            return inputs | alive;
        }

        private static int registers(Consumer<ValueConsumer> operands) {
            int[] bits = {0};
            operands.accept((value, _, _) -> bits[0] |= isVector(value) ? 1 << number(value) : 0);
            return bits[0];
        }
    }

    /** A register where a block starts, if {@code at} is -1; or else as an instruction of that block writes it. */
    private record Origin(int block, int at, int register) {}

    private final List<Block> blocks;
    private final List<List<Access>> accesses;
    private final int[] liveIn;
    private final Map<Origin, Origin> joined = new HashMap<>();
    private final Map<Origin, Web> webs = new HashMap<>();
    private final IdentityHashMap<Block, List<Step>> steps = new IdentityHashMap<>();

    Webs(List<Block> blocks) {
        this.blocks = blocks;
        accesses = blocks.stream()
                .map(block -> block.code().stream().map(Access::of).toList())
                .toList();
        liveIn = new int[blocks.size()];
        findLiveness();
        IntStream.range(0, blocks.size()).forEach(this::joinWithSuccessors);
        IntStream.range(0, blocks.size()).forEach(block -> steps.put(blocks.get(block), findSteps(block)));
    }

    /** The instructions of a block that name a vector register. */
    List<Step> steps(Block block) {
        return Objects.requireNonNull(steps.get(block));
    }

    /** Writes each web's register into the code, and drops the copies that are no longer needed. */
    void rename() {
        for (Web web : webs.values()) {
            if (web.neighbours.stream().anyMatch(other -> other.register == web.register)) {
                throw new IllegalStateException("two live values would share v" + web.register);
            }
        }
        for (Block block : blocks) {
            for (Step step : steps(block)) {
                LIRInstruction op = step.op();
                op.forEachInput((value, _, _) -> isVector(value) ? renamed(value, step.read(value)) : value);
                op.forEachAlive((value, _, _) -> isVector(value) ? renamed(value, step.read(value)) : value);
                op.forEachOutput((value, _, _) -> isVector(value) ? renamed(value, step.written(value)) : value);
            }
            block.code()
                    .removeIf(op -> op instanceof AArch64Move.Move move
                            && isVector(move.getInput())
                            && isVector(move.getResult())
                            && number(move.getInput()) == number(move.getResult()));
        }
    }

    static boolean isVector(Value value) {
        return isRegister(value) && asRegister(value).getRegisterCategory().equals(AArch64.SIMD);
    }

    private static int number(Value register) {
        return asRegister(register).encoding;
    }

    private static Value renamed(Value value, Web web) {
        return AArch64.simdRegisters.get(web.register).asValue(value.getValueKind());
    }

    private void findLiveness() {
        boolean changed = true;
        while (changed) {
            changed = false;
            for (int block = blocks.size() - 1; block >= 0; block--) {
                int live = liveOut(block);
                for (Access access : accesses.get(block).reversed()) {
                    live = (live & ~access.writes()) | access.reads();
                }
                changed |= live != liveIn[block];
                liveIn[block] = live;
            }
        }
    }

    private int liveOut(int block) {
        return blocks.get(block).successors().stream().mapToInt(s -> liveIn[s]).reduce(0, (a, b) -> a | b);
    }

    private void joinWithSuccessors(int block) {
        for (int successor : blocks.get(block).successors()) {
            for (int register : each(liveIn[successor])) {
                Origin before = root(origin(block, accesses.get(block).size(), register));
                Origin after = root(new Origin(successor, -1, register));
                if (!before.equals(after)) {
                    joined.put(after, before);
                }
            }
        }
    }

    /** Where the value that a register has in front of an instruction comes from. */
    private Origin origin(int block, int before, int register) {
        int at = before - 1;
        while (at >= 0 && (accesses.get(block).get(at).writes() >> register & 1) == 0) {
            at--;
        }
        return new Origin(block, at, register);
    }

    private Origin root(Origin origin) {
        Origin root = origin;
        for (Origin next = joined.get(root); next != null; next = joined.get(root)) {
            root = next;
        }
        return root;
    }

    private Map<Integer, Web> websBefore(int block, int at, int registers) {
        Map<Integer, Web> found = new HashMap<>();
        for (int register : each(registers)) {
            found.put(register, webs.computeIfAbsent(root(origin(block, at, register)), _ -> new Web(register)));
        }
        return found;
    }

    private List<Step> findSteps(int block) {
        List<LIRInstruction> code = blocks.get(block).code();
        List<Step> found = new ArrayList<>();
        Map<Integer, Web> live = websBefore(block, code.size(), liveOut(block));
        for (int at = code.size() - 1; at >= 0; at--) {
            Access access = accesses.get(block).get(at);
            if (code.get(at).destroysCallerSavedRegisters()) {
                live.values().forEach(web -> web.fixed = true);
            }
            if ((access.reads() | access.writes()) != 0) {
                Map<Integer, Web> reads = websBefore(block, at, access.reads());
                Map<Integer, Web> writes = websBefore(block, at + 1, access.writes());
                Step step = new Step(code.get(at), reads, writes, Set.copyOf(live.values()));
                constrain(step, access);
                found.add(step);
                live.keySet().removeAll(writes.keySet());
                live.putAll(reads);
            }
        }
        return found.reversed();
    }

    private static void constrain(Step step, Access access) {
        boolean renameable = RENAMEABLE.contains(step.op().getClass());
        step.reads().forEach((register, web) -> web.fixed |= !renameable || (access.state() >> register & 1) != 0);
        List<Web> rivals = new ArrayList<>(step.liveAfter());
        if (step.isCopy()) {
            // The two sides hold the same value, so they may share a register even if both live on.
            rivals.removeAll(step.reads().values());
        }
        rivals.addAll(step.writes().values());
        if (renameable) {
            each(access.alive()).forEach(register -> rivals.add(step.reads().get(register)));
        }
        for (Web written : step.writes().values()) {
            written.fixed |= !renameable;
            rivals.forEach(written::conflictWith);
        }
    }

    private static List<Integer> each(int registers) {
        List<Integer> numbers = new ArrayList<>();
        for (int rest = registers; rest != 0; rest &= rest - 1) {
            numbers.add(Integer.numberOfTrailingZeros(rest));
        }
        return numbers;
    }
}
