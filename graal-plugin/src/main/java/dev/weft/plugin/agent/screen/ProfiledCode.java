package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.util.Arrays;
import java.util.List;
import jdk.vm.ci.meta.JavaKind;
import jdk.vm.ci.meta.JavaType;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** A method's bytecodes, with how often each ran while HotSpot profiled it. */
final class ProfiledCode {
    /** How a loop behaved: its backward jumps, the times that it ended, and by how many different ways. */
    record Trips(long iterations, long endings, int exits) {
        double average() {
            return iterations / (double) Math.max(1, endings);
        }
    }

    private final ResolvedJavaMethod method;
    private final ProfilingInfo profile;
    private final List<Instruction> instructions;
    private final List<BytecodeLoop> loops;
    private final long[] runs;
    private final List<Instruction> reached;
    private final Instruction firstJump;
    private final long calls;

    ProfiledCode(ResolvedJavaMethod method) {
        this.method = method;
        profile = method.getProfilingInfo();
        instructions = Instruction.decode(method.getCode());
        loops = BytecodeLoop.of(instructions);
        runs = new long[method.getCodeSize()];
        if (profile.isMature()) {
            countRuns();
        } else {
            Arrays.fill(runs, 1);
        }
        leaveOutThrows();
        reached = instructions.stream()
                .filter(instruction -> runs[instruction.bci()] > 0)
                .toList();
        firstJump = instructions.stream()
                .filter(instruction -> !instruction.targets().isEmpty())
                .findFirst()
                .orElse(instructions.getLast());
        calls = countCalls();
    }

    /** Only jumps are counted in a profile. The rest follows from them, but for the count at the method's entry. */
    private void countRuns() {
        for (Instruction instruction : instructions) {
            for (int i = 0; i < instruction.targets().size(); i++) {
                runs[instruction.targets().get(i)] += taken(instruction, i);
            }
        }
        long fallingThrough = 1;
        for (Instruction instruction : instructions) {
            runs[instruction.bci()] += fallingThrough;
            boolean goesOn = instruction.targets().isEmpty() && !instruction.leavesMethod();
            fallingThrough = goesOn ? runs[instruction.bci()] : notTaken(instruction);
        }
    }

    /** Making an exception allocates, but says nothing about the work that a method is hot for. */
    private void leaveOutThrows() {
        boolean throwing = false;
        for (Instruction instruction : instructions.reversed()) {
            if (instruction.leavesMethod() || !instruction.targets().isEmpty()) {
                throwing = instruction.opcode() == Opcode.ATHROW;
            }
            runs[instruction.bci()] *= throwing ? 0 : 1;
        }
    }

    private long taken(Instruction jump, int target) {
        double probability;
        if (jump.opcode().kind() == Opcode.Kind.BRANCH) {
            probability = profile.getBranchTakenProbability(jump.bci());
        } else {
            double[] cases = profile.getSwitchProbabilities(jump.bci());
            probability = cases == null || target >= cases.length ? 0 : cases[target];
        }
        return Math.round(Math.max(0, probability) * executions(jump));
    }

    private long notTaken(Instruction instruction) {
        return instruction.isConditional() ? executions(instruction) - taken(instruction, 0) : 0;
    }

    private long executions(Instruction jump) {
        return Math.max(0, profile.getExecutionCount(jump.bci()));
    }

    ResolvedJavaMethod method() {
        return method;
    }

    ProfilingInfo profile() {
        return profile;
    }

    /** Code without a jump needs no profile, and HotSpot may hand it to C2 long before it has a mature one. */
    boolean isProfiled() {
        return profile.isMature() || firstJump.targets().isEmpty();
    }

    List<BytecodeLoop> loops() {
        return loops;
    }

    private long runs(Instruction instruction) {
        return runs[instruction.bci()];
    }

    private boolean isInLoop(Instruction instruction) {
        return loops.stream().anyMatch(loop -> loop.contains(instruction.bci()));
    }

    /** The instructions that ran at least once, but for those on the way to a throw. */
    List<Instruction> reached() {
        return reached;
    }

    /** How often a call runs an instruction. Without a profile, everything counts once. */
    double perCall(Instruction instruction) {
        return instruction.bci() <= firstJump.bci() && !isInLoop(instruction) ? 1 : runs(instruction) / (double) calls;
    }

    double perTrip(BytecodeLoop loop, Instruction instruction) {
        return runs(instruction) / (double) Math.max(1, runs[loop.firstBci()]);
    }

    /** What comes before the first jump has no count, so the first jump or the end of its loop stands in. */
    private long countCalls() {
        if (!profile.isMature()) {
            return 1;
        }
        return Math.max(
                1,
                loops.stream()
                        .filter(loop -> loop.contains(firstJump.bci()))
                        .findFirst()
                        .map(loop -> trips(loop).endings())
                        .orElseGet(() -> firstJump.targets().isEmpty() ? 1 : executions(firstJump)));
    }

    /** Whether a store to a field keeps an object for later. One that a constructor makes lasts no longer than its own. */
    boolean keepsObject(Instruction store) {
        JavaType type = method.getConstantPool()
                .lookupField(store.poolIndex(), method, store.opcode().bytecode())
                .getType();
        return store.opcode() == Opcode.PUTSTATIC
                ? type.getJavaKind() == JavaKind.Object
                : !Call.holdsNumbers(type) && !method.isConstructor();
    }

    /** Whether the profile has a loop end in one way only, after no more than so many trips. */
    boolean isRegular(BytecodeLoop loop, double mostTrips) {
        Trips trips = trips(loop);
        return profile.isMature() && trips.average() <= mostTrips && trips.exits() <= 1;
    }

    List<Instruction> reached(BytecodeLoop loop) {
        return reached().stream()
                .filter(instruction -> loop.contains(instruction.bci()))
                .toList();
    }

    Trips trips(BytecodeLoop loop) {
        long iterations = 0;
        long endings = 0;
        int exits = 0;
        for (Instruction instruction : reached(loop)) {
            long leaving = instruction.leavesMethod()
                    ? runs[instruction.bci()]
                    : instruction.bci() == loop.lastBci() ? notTaken(instruction) : 0;
            for (int i = 0; i < instruction.targets().size(); i++) {
                int target = instruction.targets().get(i);
                if (target == loop.firstBci()) {
                    iterations += taken(instruction, i);
                } else if (!loop.contains(target)) {
                    leaving += taken(instruction, i);
                }
            }
            endings += leaving;
            exits += leaving > 0 ? 1 : 0;
        }
        return new Trips(iterations, endings, exits);
    }
}
