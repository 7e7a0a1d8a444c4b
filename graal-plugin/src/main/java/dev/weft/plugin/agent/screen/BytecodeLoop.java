package dev.weft.plugin.agent.screen;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** A loop as compilers lay it out: the bytecodes from the target of a backward jump to the last such jump. */
public record BytecodeLoop(int firstBci, int lastBci) {
    /** The loops of a method whose class is linked, outer ones first. */
    public static List<BytecodeLoop> of(ResolvedJavaMethod method) {
        return method.hasBytecodes() ? of(Instruction.decode(method.getCode())) : List.of();
    }

    static List<BytecodeLoop> of(List<Instruction> instructions) {
        TreeMap<Integer, Integer> lastByFirst = new TreeMap<>();
        for (Instruction instruction : instructions) {
            for (int target : instruction.targets()) {
                if (target <= instruction.bci()) {
                    lastByFirst.put(target, instruction.bci());
                }
            }
        }
        List<BytecodeLoop> loops = new ArrayList<>();
        lastByFirst.forEach((first, last) -> {
            // When an inner loop comes last, its exit is the outer loop's backward jump, and its body lies beyond that.
            int end = last;
            for (var inner : lastByFirst.tailMap(first).entrySet()) {
                if (inner.getKey() <= end) {
                    end = Math.max(end, inner.getValue());
                }
            }
            loops.add(new BytecodeLoop(first, end));
        });
        return loops;
    }

    public boolean contains(int bci) {
        return firstBci <= bci && bci <= lastBci;
    }
}
