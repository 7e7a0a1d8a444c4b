package dev.weft.targets.aarch64.backend;

import static jdk.vm.ci.code.ValueUtil.asRegister;
import static jdk.vm.ci.code.ValueUtil.isRegister;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import jdk.graal.compiler.lir.LIRInstruction;
import jdk.graal.compiler.lir.ValueConsumer;
import jdk.graal.compiler.lir.aarch64.AArch64Move;
import jdk.vm.ci.aarch64.AArch64;

/**
 * A checker that shares nothing with the renaming. It runs a path through the code on symbols, and notes which
 * instruction's result each operand sees. Code that was renamed rightly leaves the same notes.
 */
final class Dataflow {
    private final String[] registers = new String[32];
    private final List<String> notes = new ArrayList<>();

    private Dataflow() {}

    static List<String> along(List<Block> path) {
        Dataflow run = new Dataflow();
        path.forEach(block -> block.code().forEach(run::execute));
        return run.notes;
    }

    private void execute(LIRInstruction op) {
        List<Integer> inputs = numbers(op::visitEachInput);
        List<Integer> outputs = numbers(op::visitEachOutput);
        if (op instanceof AArch64Move.Move) {
            registers[outputs.getFirst()] = registers[inputs.getFirst()];
            return;
        }
        StringBuilder note = new StringBuilder(op.name()).append(values(inputs));
        if (op instanceof NeonOp neon) {
            List<Integer> list = neon.consecutive().stream()
                    .map(value -> asRegister(value).encoding)
                    .toList();
            assertThat(list).allMatch(register -> register == list.getFirst() + list.indexOf(register));
            if (neon.opcode().isTied()) {
                registers[outputs.getFirst()] = registers[inputs.getFirst()];
            }
        }
        List<Integer> state = numbers(op::visitEachState);
        note.append(values(numbers(op::visitEachAlive))).append(state).append(values(state));
        if (op instanceof Listing.Convention) {
            note.append(inputs).append(outputs);
            Arrays.fill(registers, "destroyed");
        }
        for (int i = 0; i < outputs.size(); i++) {
            registers[outputs.get(i)] = notes.size() + "." + i;
        }
        notes.add(note.toString());
    }

    private List<String> values(List<Integer> numbers) {
        return numbers.stream().map(number -> registers[number]).toList();
    }

    private static List<Integer> numbers(Consumer<ValueConsumer> operands) {
        List<Integer> numbers = new ArrayList<>();
        operands.accept((value, _, _) -> {
            if (isRegister(value) && AArch64.simdRegisters.contains(asRegister(value))) {
                numbers.add(asRegister(value).encoding);
            }
        });
        return numbers;
    }
}
