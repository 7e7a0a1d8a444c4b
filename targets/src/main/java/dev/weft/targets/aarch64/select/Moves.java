package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.shuffle.Pattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Selects loads, stores and shuffles for lists of byte sources. */
final class Moves {
    private static final List<Neon> STRUCTURE_LOADS = List.of(Neon.LD2, Neon.LD3, Neon.LD4);
    private static final List<Neon> STRUCTURE_STORES = List.of(Neon.ST2, Neon.ST3, Neon.ST4);
    private static final int MAX_NATIVE_FACTOR = 4;

    private final Code code;
    private final Shuffles shuffles;

    /** One order for the inputs of every shuffle, so that the register lists of several {@code tbl}s agree. */
    private final Map<Value, Integer> ranks = new HashMap<>();

    Moves(Code code, Shuffles shuffles) {
        this.code = code;
        this.shuffles = shuffles;
    }

    Value gather(List<Source> sources) {
        List<Source> bytes = register(at -> at < sources.size() ? sources.get(at) : Source.ANY);
        return directLoad(bytes).orElseGet(() -> shuffle(loaded(bytes)));
    }

    Value signExtend(Type from, Type to, List<Source> sources) {
        int count = SIZE * from.bytes() / to.bytes();
        List<Source> bytes =
                loaded(register(at -> at < Math.min(count, sources.size()) ? sources.get(at) : Source.ANY));
        if (bytes.getFirst() instanceof Source.Register(Value value, int start)
                && start % count == 0
                && matches(bytes, at -> new Source.Register(value, start + at))) {
            return widenSigned(value, start, from, to);
        }
        int padding = to.bytes() - from.bytes();
        Value atTop = shuffle(register(at -> at % to.bytes() < padding
                ? Source.ANY
                : bytes.get(at / to.bytes() * from.bytes() + at % to.bytes() - padding)));
        return code.op(Neon.SSHR.on(to), 8L * padding, atTop);
    }

    private Value widenSigned(Value value, int start, Type from, Type to) {
        if (from == to) {
            return value;
        }
        Value wider = code.op(Neon.SSHLL.on(from).withQ(start >= SIZE / 2), 0, value);
        return widenSigned(wider, 2 * start % SIZE, Type.integer(2 * from.bytes()), to);
    }

    void store(Window window, int offset, List<Source> bytes) {
        // All of it is read before any piece is written.
        Value whole = gather(bytes);
        int at = 0;
        while (at < bytes.size()) {
            int start = at;
            int run = (int) bytes.stream()
                    .skip(start)
                    .takeWhile(source -> !source.equals(Source.ANY))
                    .count();
            int size = Integer.highestOneBit(run);
            if (size > 0) {
                Value piece = shuffle(register(i -> i < size ? new Source.Register(whole, start + i) : Source.ANY));
                code.add(Form.store(Neon.STR.on(Type.integer(size)), window.at(offset + start), piece));
            }
            at += Math.max(size, 1);
        }
    }

    void storeWhere(Type lane, Value mask, Address address, List<Source> bytes) {
        int lanes = IntStream.range(0, bytes.size() / lane.bytes())
                .filter(i -> !bytes.get(i * lane.bytes()).equals(Source.ANY))
                .map(i -> 1 << i)
                .sum();
        Value packed = code.op(Neon.XTN, Type.I16, mask);
        Value flags = code.add(Form.of(Neon.UMOV.on(Type.I64), new Shape.Scalar(Type.I64), packed))
                .output(0);
        Form store = Form.store(Neon.ST1_IF.on(Type.integer(lane.bytes())), address, gather(bytes), flags);
        code.add(store.withImmediate(lanes));
    }

    /** A larger factor is two loads of half that factor, whose lanes then alternate between two members. */
    List<Value> loadStructure(Type lane, int factor, Address address) {
        if (factor <= MAX_NATIVE_FACTOR) {
            List<Shape> outputs = Collections.nCopies(factor, Code.VECTOR);
            Instruction load =
                    code.add(new Form(STRUCTURE_LOADS.get(factor - 2).on(lane), outputs, List.of(), address, 0, null));
            return IntStream.range(0, factor).mapToObj(load::output).toList();
        }
        int half = factor / 2;
        List<Value> first = loadStructure(lane, half, address);
        List<Value> second = loadStructure(lane, half, address.plus(half * SIZE));
        return IntStream.range(0, factor)
                .mapToObj(
                        k -> code.op(k < half ? Neon.UZP1 : Neon.UZP2, lane, first.get(k % half), second.get(k % half)))
                .toList();
    }

    void storeStructure(Type lane, List<Value> members, Address address) {
        int factor = members.size();
        if (factor <= MAX_NATIVE_FACTOR) {
            code.add(Form.store(STRUCTURE_STORES.get(factor - 2).on(lane), address, members.toArray(Value[]::new)));
            return;
        }
        int half = factor / 2;
        for (Neon zip : List.of(Neon.ZIP1, Neon.ZIP2)) {
            List<Value> pairs = IntStream.range(0, half)
                    .mapToObj(k -> code.op(zip, lane, members.get(k), members.get(half + k)))
                    .toList();
            storeStructure(lane, pairs, address.plus(zip == Neon.ZIP1 ? 0 : half * SIZE));
        }
    }

    /** One load with nothing after it. A short one clears the rest of the register. */
    private Optional<Value> directLoad(List<Source> bytes) {
        int[] positions = IntStream.range(0, SIZE)
                .filter(at -> bytes.get(at) instanceof Source.Memory)
                .toArray();
        if (positions.length == 0) {
            return Optional.empty();
        }
        int last = positions[positions.length - 1];
        Source.Memory memory = (Source.Memory) bytes.get(last);
        Window window = memory.window();
        int start = memory.offset() - last;
        int size = Integer.highestOneBit(2 * last + 1);
        boolean fits = start >= window.from()
                && start + size <= window.to()
                && matches(bytes, at -> at < size ? new Source.Memory(window, start + at) : Source.ZERO);
        return fits ? Optional.of(load(window, start, size)) : Optional.empty();
    }

    /** The same bytes, with those in memory loaded into registers. */
    private List<Source> loaded(List<Source> bytes) {
        Map<Source, Source> registers = new HashMap<>();
        List<Source.Memory> inMemory = bytes.stream()
                .filter(Source.Memory.class::isInstance)
                .map(Source.Memory.class::cast)
                .sorted(Comparator.comparingInt(Source.Memory::offset))
                .toList();
        for (Source.Memory memory : inMemory) {
            Window window = memory.window();
            IntSummaryStatistics span = inMemory.stream()
                    .filter(other -> other.window().equals(window))
                    .mapToInt(Source.Memory::offset)
                    .summaryStatistics();
            int size = Math.min(SIZE, Integer.highestOneBit(window.size()));
            // Loads on a grid are shared between registers. Leave the grid only to need one load in place of two.
            boolean straddles = span.getMax() - span.getMin() < size
                    && onGrid(window, size, span.getMin()) != onGrid(window, size, span.getMax());
            int start = Math.min(straddles ? span.getMin() : onGrid(window, size, memory.offset()), window.to() - size);
            registers.put(memory, new Source.Register(load(window, start, size), memory.offset() - start));
        }
        return bytes.stream().map(b -> registers.getOrDefault(b, b)).toList();
    }

    private static int onGrid(Window window, int size, int offset) {
        return offset - (offset - window.from()) % size;
    }

    private Value load(Window window, int offset, int size) {
        Form load = Form.of(Neon.LDR.on(Type.integer(size)), Code.VECTOR).at(window.at(offset));
        return ranked(code.add(load).output(0));
    }

    private Value shuffle(List<Source> bytes) {
        List<Value> inputs = new ArrayList<>(Pattern.registers(bytes));
        inputs.replaceAll(this::ranked);
        inputs.sort(Comparator.comparingInt(value -> ranks.getOrDefault(value, 0)));
        return shuffles.emit(code, Pattern.of(bytes, inputs));
    }

    private Value ranked(Value value) {
        ranks.putIfAbsent(value, ranks.size());
        return value;
    }

    private static boolean matches(List<Source> bytes, IntFunction<Source> candidate) {
        return IntStream.range(0, SIZE)
                .allMatch(
                        at -> bytes.get(at).equals(Source.ANY) || bytes.get(at).equals(candidate.apply(at)));
    }

    private static List<Source> register(IntFunction<Source> sourceOfByte) {
        return IntStream.range(0, SIZE).mapToObj(sourceOfByte).toList();
    }
}
