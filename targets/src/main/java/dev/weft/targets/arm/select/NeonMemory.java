package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.arm.backend.Snippet;
import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Neon;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import dev.weft.targets.arm.isa.Vfp;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** NEON's loads and stores. It has no masks, so a store that leaves bytes out goes through core registers. */
final class NeonMemory {
    private static final int SIZE = Selector.SIZE;
    private static final int HALF = SIZE / 2;
    private static final int WORD = Integer.BYTES;

    private final Selector selector;

    NeonMemory(Selector selector) {
        this.selector = selector;
    }

    /** The same bytes, with those in memory now in registers. */
    List<Source> loaded(List<Source> bytes) {
        return bytes.stream()
                .map(source -> source instanceof Source.Memory memory ? loaded(memory, bytes) : source)
                .toList();
    }

    /** Loads lie on a grid where that takes no more of them, so that several gathers can share one. */
    private Source loaded(Source.Memory wanted, List<Source> all) {
        Window window = wanted.window();
        int size = Integer.highestOneBit(Math.min(SIZE, window.size()));
        IntSummaryStatistics span = all.stream()
                .filter(source ->
                        source instanceof Source.Memory other && other.window().equals(window))
                .mapToInt(source -> ((Source.Memory) source).offset() - window.from())
                .summaryStatistics();
        boolean straddles = span.getMax() - span.getMin() < size && span.getMin() / size != span.getMax() / size;
        int inWindow = straddles ? span.getMin() : (wanted.offset() - window.from()) / size * size;
        int start = Math.min(window.from() + inWindow, window.to() - size);
        Insn load = size == SIZE ? Neon.VLD1.of() : size == HALF ? Neon.VLD1_HALF.of() : Neon.VLD1_DUP.on(size);
        return new Source.Register(
                selector.access(load, window.at(start), List.of()).output(0), wanted.offset() - start);
    }

    /**
     * @param bytes only tell which bytes of the value to write
     * @param lane the most bytes that one bit of the mask decides about
     */
    void store(Address address, List<Source> bytes, Value value, @Nullable Value mask, int lane) {
        if (mask == null && isWritten(bytes, 0, SIZE)) {
            selector.access(Neon.VST1.of(), address, List.of(value));
            return;
        }
        Draft draft = new Draft();
        Register data = draft.operand(value);
        Register conditions = mask == null ? null : draft.operand(mask);
        for (int half = 0; half < 2; half++) {
            int start = half * HALF;
            if (conditions == null && isWritten(bytes, start, HALF)) {
                draft.add(Neon.VST1_HALF.of(data.part(half), Snippet.POINTER).with(start));
            } else if (!bytes.subList(start, start + HALF).stream().allMatch(Source.ANY::equals)) {
                List<Register> words = words(draft, data.part(half));
                List<Register> tests = conditions == null ? List.of() : words(draft, conditions.part(half));
                for (int i = 0; i < 2; i++) {
                    storeWord(
                            draft, bytes, start + i * WORD, words.get(i), tests.isEmpty() ? null : tests.get(i), lane);
                }
            }
        }
        selector.kernel().add(draft.form().at(address));
    }

    private static List<Register> words(Draft draft, Operand half) {
        List<Register> words = List.of(draft.temporary(Bank.CORE), draft.temporary(Bank.CORE));
        draft.add(Vfp.GET_DOUBLE.of(words.get(0), words.get(1), half));
        return words;
    }

    private static void storeWord(
            Draft draft, List<Source> bytes, int start, Register word, @Nullable Register test, int lane) {
        int at = 0;
        while (at < WORD) {
            int size = Math.min(lane, Integer.lowestOneBit(at | WORD));
            while (size > 0 && !isWritten(bytes, start + at, size)) {
                size /= 2;
            }
            if (size > 0) {
                Register piece = at == 0 ? word : draft.temporary(Bank.CORE);
                if (at > 0) {
                    draft.add(Core.LSR_IMM.of(piece, word).with(8L * at));
                }
                if (test != null) {
                    draft.add(Core.TST_IMM.of(test).with(1L << (8 * at)));
                }
                Insn store = Core.store(size).of(piece, Snippet.POINTER).with((long) start + at);
                draft.add(store.when(test == null ? Condition.ALWAYS : Condition.NE));
            }
            at += Math.max(1, size);
        }
    }

    private static boolean isWritten(List<Source> bytes, int start, int size) {
        return !bytes.subList(start, start + size).contains(Source.ANY);
    }

    List<Value> loadStructure(Type lane, int factor, Address address) {
        Draft draft = new Draft();
        List<Register> list = draft.list(factor);
        transfer(draft, factor == 2 ? Neon.VLD2 : factor == 3 ? Neon.VLD3 : Neon.VLD4, lane, list);
        draft.outputAll(list);
        Instruction load = selector.kernel().add(draft.form().at(address));
        return IntStream.range(0, factor).mapToObj(load::output).toList();
    }

    void storeStructure(Type lane, List<Value> members, Address address) {
        Draft draft = new Draft();
        int factor = members.size();
        transfer(draft, factor == 2 ? Neon.VST2 : factor == 3 ? Neon.VST3 : Neon.VST4, lane, draft.listOf(members));
        selector.kernel().add(draft.form().at(address));
    }

    private static void transfer(Draft draft, Neon access, Type lane, List<Register> list) {
        for (int half = 0; half < (list.size() == 2 ? 1 : 2); half++) {
            List<Operand> operands = new ArrayList<>();
            for (Register register : list) {
                operands.add(register.part(half));
            }
            operands.add(Snippet.POINTER);
            draft.add(access.on(lane.bytes()).withOperands(operands).with((long) half * HALF * list.size()));
        }
    }
}
