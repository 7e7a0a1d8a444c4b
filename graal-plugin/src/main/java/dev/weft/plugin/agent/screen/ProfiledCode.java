package dev.weft.plugin.agent.screen;

import java.lang.classfile.Opcode;
import java.util.Arrays;
import java.util.List;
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

    List<BytecodeLoop> loops() {
        return loops;
    }

    long runs(Instruction instruction) {
        return runs[instruction.bci()];
    }

    boolean isInLoop(Instruction instruction) {
        return loops.stream().anyMatch(loop -> loop.contains(instruction.bci()));
    }

    /** The instructions that ran at least once, but for those on the way to a throw. */
    List<Instruction> reached() {
        return reached;
    }

    /** The instructions that at least half of all calls run. Those before the first jump have no count, and always run. */
    List<Instruction> usual() {
        Instruction firstJump = instructions.stream()
                .filter(instruction -> !instruction.targets().isEmpty())
                .findFirst()
                .orElse(instructions.getLast());
        long calls = reached.stream()
                .filter(instruction -> !isInLoop(instruction))
                .mapToLong(this::runs)
                .max()
                .orElse(0);
        long least = Math.max(calls, isInLoop(firstJump) ? 0 : executions(firstJump)) / 2;
        return reached.stream()
                .filter(instruction -> instruction.bci() <= firstJump.bci() || runs(instruction) >= least)
                .toList();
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
