package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.arm.backend.Snippet;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.shuffle.Pattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MVE's loads and stores: contiguous, widening and narrowing ones where they fit, and else gathers and scatters. */
final class MveMemory {
    private static final int SIZE = Selector.SIZE;
    private static final int UNUSED = LaneMap.UNUSED;

    private final Selector selector;
    private final MveMasks masks;
    private final MveShuffles shuffles;

    MveMemory(Selector selector, MveMasks masks, MveShuffles shuffles) {
        this.selector = selector;
        this.masks = masks;
        this.shuffles = shuffles;
    }

    Value gather(List<Source> bytes) {
        Optional<Window> found = firstWindow(bytes);
        if (found.isEmpty()) {
            return shuffles.shuffle(bytes);
        }
        Window window = found.get();
        int[] memory = offsetsIn(window, bytes);
        boolean alone = IntStream.range(0, SIZE)
                .allMatch(i -> memory[i] != UNUSED
                        || bytes.get(i).equals(Source.ANY)
                        || bytes.get(i).equals(Source.ZERO));
        List<LaneMap> maps = LaneMap.all(memory, alignment(window.stream()));
        Optional<LaneMap> contiguous = maps.stream()
                .filter(map -> map.isContiguous() && map.start() >= window.from())
                .findFirst();
        if (contiguous.isEmpty() || passesTheEnd(contiguous.get(), window)) {
            Optional<Value> shuffled = alone ? shuffles.withinLanes(inChunks(window, bytes)) : Optional.empty();
            if (shuffled.isPresent()) {
                return shuffled.get();
            }
        }
        LaneMap map = contiguous.orElse(maps.getFirst());
        if (!map.reachesFrom(map.lowest())) {
            int lowest = map.lowest();
            List<Source> near = Shuffles.only(bytes, i -> memory[i] != UNUSED && memory[i] - lowest <= 255);
            return gather(replaced(bytes, near, gather(near)));
        }
        Value loaded = load(window, map, contiguous.isPresent(), false);
        List<Source> given = IntStream.range(0, SIZE)
                .mapToObj(i ->
                        memory[i] != UNUSED || (bytes.get(i).equals(Source.ZERO) && i % map.lane() >= map.element())
                                ? bytes.get(i)
                                : Source.ANY)
                .toList();
        return gather(replaced(bytes, given, loaded));
    }

    /** Such a load needs a predicate, which costs more than a shift of the load that its neighbours make anyway. */
    private static boolean passesTheEnd(LaneMap map, Window window) {
        return window.size() % SIZE == 0 && map.start() + SIZE / map.lane() * map.element() > window.to();
    }

    /** Lanes that one load can sign-extend. The bytes are in the low part of each lane. */
    Optional<Value> loadSigned(Type from, Type to, List<Source> bytes) {
        return firstWindow(bytes).flatMap(window -> {
            int[] memory = offsetsIn(window, bytes);
            if (IntStream.range(0, SIZE)
                    .anyMatch(i -> memory[i] == UNUSED && !bytes.get(i).equals(Source.ANY))) {
                return Optional.empty();
            }
            return LaneMap.all(memory, alignment(window.stream())).stream()
                    .filter(map -> map.lane() == to.bytes() && map.element() == from.bytes())
                    .filter(map -> map.isContiguous()
                            || shuffles.withinLanes(inChunks(window, bytes)).isEmpty())
                    .findFirst()
                    .map(map -> load(window, map, map.isContiguous() && map.start() >= window.from(), true));
        });
    }

    private static Optional<Window> firstWindow(List<Source> bytes) {
        return bytes.stream()
                .filter(Source.Memory.class::isInstance)
                .map(source -> ((Source.Memory) source).window())
                .findFirst();
    }

    private static int[] offsetsIn(Window window, List<Source> bytes) {
        return bytes.stream()
                .mapToInt(source ->
                        source instanceof Source.Memory(Window own, int offset) && own.equals(window) ? offset : UNUSED)
                .toArray();
    }

    /** The sources, with those that a value already has in place now taken from it. */
    private static List<Source> replaced(List<Source> bytes, List<Source> given, Value value) {
        return IntStream.range(0, SIZE)
                .mapToObj(i -> given.get(i).equals(Source.ANY) ? bytes.get(i) : new Source.Register(value, i))
                .toList();
    }

    /** The same bytes, from whole registers loaded at multiples of 16 bytes into the window. */
    private List<Source> inChunks(Window window, List<Source> bytes) {
        Map<Integer, Value> chunks = new HashMap<>();
        List<Source> inRegisters = new ArrayList<>(bytes);
        for (int i = 0; i < SIZE; i++) {
            if (bytes.get(i) instanceof Source.Memory(Window _, int offset)) {
                int index = (offset - window.from()) % SIZE;
                Value chunk = chunks.computeIfAbsent(offset - index, start -> {
                    List<Integer> offsets =
                            IntStream.range(start, start + SIZE).boxed().toList();
                    return load(window, new LaneMap(1, 1, offsets), true, false);
                });
                inRegisters.set(i, new Source.Register(chunk, index));
            }
        }
        return inRegisters;
    }

    private Value load(Window window, LaneMap map, boolean contiguous, boolean signed) {
        if (contiguous) {
            int[] offsets = IntStream.range(0, SIZE)
                    .map(i -> map.start() + i / map.lane() * map.element())
                    .toArray();
            return access(contiguousLoad(map, signed), window.at(map.start()), masks.within(window, offsets))
                    .output(0);
        }
        int base = base(window, map);
        Mve gather =
                switch (map.element()) {
                    case 1 -> signed ? Mve.GATHER_B_S : Mve.GATHER_B;
                    case 2 -> signed ? Mve.GATHER_H_S : Mve.GATHER_H;
                    default -> Mve.GATHER_W;
                };
        Value mask = masks.within(window, map.byByte(base == window.from() ? MveMasks.EITHER : base));
        return access(gather.on(map.lane()), window.at(base), mask, selector.constant(map.offsetsFrom(base)))
                .output(0);
    }

    /** If all the gathers of a step share one, the pointer need not move between them. */
    private static int base(Window window, LaneMap map) {
        return map.reachesFrom(window.from()) ? window.from() : map.lowest();
    }

    private static Insn contiguousLoad(LaneMap map, boolean signed) {
        if (map.element() == map.lane()) {
            return (map.lane() == 1 ? Mve.VLDRB : map.lane() == 2 ? Mve.VLDRH : Mve.VLDRW).of();
        }
        return map.element() == 1
                ? (signed ? Mve.VLDRB_S : Mve.VLDRB_U).on(map.lane())
                : (signed ? Mve.VLDRH_S : Mve.VLDRH_U).of();
    }

    /** @param mask for the bytes in memory order */
    void store(Window window, int offset, List<Source> bytes, @Nullable Value mask) {
        List<Value> registers = Pattern.registers(bytes);
        if (mask == null && !registers.isEmpty()) {
            List<LaneMap> maps = registers.stream()
                    .flatMap(register -> narrowing(window, offset, bytes, register).stream())
                    .toList();
            long written =
                    bytes.stream().filter(source -> !source.equals(Source.ANY)).count();
            long covered = maps.stream()
                    .mapToLong(map -> map.used().count() * map.element())
                    .sum();
            if (covered == written
                    && maps.size() == registers.size()
                    && (maps.size() == 1 || shuffles.cheap(bytes).isEmpty())) {
                IntStream.range(0, maps.size()).forEach(i -> store(window, maps.get(i), registers.get(i), null));
                return;
            }
        }
        int[] memory = IntStream.range(0, SIZE)
                .map(i -> bytes.get(i).equals(Source.ANY) ? UNUSED : offset + i)
                .toArray();
        store(window, storeMap(window, memory).orElseThrow(), gather(bytes), mask);
    }

    /** A contiguous store of the bytes that come from one register, straight from where they are in it. */
    private Optional<LaneMap> narrowing(Window window, int offset, List<Source> bytes, Value register) {
        int[] memory = new int[SIZE];
        Arrays.fill(memory, UNUSED);
        for (int i = 0; i < SIZE; i++) {
            if (bytes.get(i) instanceof Source.Register(Value value, int index) && value.equals(register)) {
                memory[index] = offset + i;
            }
        }
        return bytes.stream().anyMatch(Source.Memory.class::isInstance)
                ? Optional.empty()
                : storeMap(window, memory).filter(LaneMap::isContiguous);
    }

    /** A map that writes these bytes and no others: contiguous if there is one. */
    private Optional<LaneMap> storeMap(Window window, int[] memory) {
        long written = Arrays.stream(memory).filter(offset -> offset != UNUSED).count();
        List<LaneMap> exact = LaneMap.all(memory, alignment(window.stream())).stream()
                .filter(map -> map.used().count() * map.element() == written)
                .toList();
        return exact.stream().filter(LaneMap::isContiguous).findFirst().or(() -> exact.stream()
                .findFirst());
    }

    void scatter(Window window, IntUnaryOperator offsetOfByte, Value value, @Nullable Value mask) {
        int[] memory = IntStream.range(0, SIZE).map(offsetOfByte).toArray();
        LaneMap map = storeMap(window, memory).orElseThrow();
        int lowest = map.lowest();
        if (map.reachesFrom(lowest)) {
            store(window, map, value, mask);
            return;
        }
        scatter(window, i -> memory[i] != UNUSED && memory[i] - lowest <= 255 ? memory[i] : UNUSED, value, mask);
        scatter(window, i -> memory[i] != UNUSED && memory[i] - lowest > 255 ? memory[i] : UNUSED, value, mask);
    }

    private void store(Window window, LaneMap map, Value value, @Nullable Value condition) {
        Value mask = masks.both(condition, masks.within(window, map.byByte(MveMasks.NEVER)));
        if (!map.isContiguous()) {
            int base = base(window, map);
            Mve scatter = map.element() == 1 ? Mve.SCATTER_B : map.element() == 2 ? Mve.SCATTER_H : Mve.SCATTER_W;
            access(scatter.on(map.lane()), window.at(base), mask, value, selector.constant(map.offsetsFrom(base)));
        } else if (map.element() == map.lane()) {
            Mve whole = map.lane() == 1 ? Mve.VSTRB : map.lane() == 2 ? Mve.VSTRH : Mve.VSTRW;
            access(whole.of(), window.at(map.start()), mask, value);
        } else {
            Mve narrow = map.element() == 1 ? Mve.VSTRB_NARROW : Mve.VSTRH_NARROW;
            access(narrow.on(map.lane()), window.at(map.start()), mask, value);
        }
    }

    private Instruction access(Insn insn, Address address, @Nullable Value mask, Value... inputs) {
        List<Value> all = new ArrayList<>(List.of(inputs));
        if (mask != null) {
            all.add(mask);
        }
        return selector.access(mask == null ? insn : insn.predicated(Predication.THEN), address, all);
    }

    List<Value> loadStructure(Type lane, int factor, Address address) {
        if (lane.bytes() > alignment(address.stream())) {
            Window window = new Window(address.stream(), address.offset(), address.offset() + factor * SIZE, null);
            return IntStream.range(0, factor)
                    .mapToObj(member -> gather(IntStream.range(0, SIZE)
                            .<Source>mapToObj(
                                    i -> new Source.Memory(window, window.from() + place(lane, factor, member, i)))
                            .toList()))
                    .toList();
        }
        Draft draft = new Draft();
        List<Register> list = draft.list(factor);
        stages(
                draft,
                factor == 2 ? List.of(Mve.VLD20, Mve.VLD21) : List.of(Mve.VLD40, Mve.VLD41, Mve.VLD42, Mve.VLD43),
                lane,
                list);
        draft.outputAll(list);
        Instruction load = selector.kernel().add(draft.form().at(address));
        return IntStream.range(0, factor).mapToObj(load::output).toList();
    }

    void storeStructure(Type lane, List<Value> members, Address address) {
        int factor = members.size();
        if (lane.bytes() > alignment(address.stream())) {
            Window window = new Window(address.stream(), address.offset(), address.offset() + factor * SIZE, null);
            IntStream.range(0, factor)
                    .forEach(member -> scatter(
                            window, i -> window.from() + place(lane, factor, member, i), members.get(member), null));
            return;
        }
        Draft draft = new Draft();
        List<Register> list = draft.listOf(members);
        stages(
                draft,
                factor == 2 ? List.of(Mve.VST20, Mve.VST21) : List.of(Mve.VST40, Mve.VST41, Mve.VST42, Mve.VST43),
                lane,
                list);
        selector.kernel().add(draft.form().at(address));
    }

    /** Where a byte of a member's register lies in the interleaved memory. */
    private static int place(Type lane, int factor, int member, int index) {
        return (index / lane.bytes() * factor + member) * lane.bytes() + index % lane.bytes();
    }

    private static void stages(Draft draft, List<Mve> stages, Type lane, List<Register> list) {
        List<Operand> operands = new ArrayList<>(list);
        operands.add(Snippet.POINTER);
        stages.forEach(stage -> draft.add(stage.on(lane.bytes()).withOperands(operands)));
    }

    private int alignment(int stream) {
        return selector.kernel().streams().get(stream).space().element().bytes();
    }
}
