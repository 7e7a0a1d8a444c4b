package dev.weft.targets.x86.select;

import static dev.weft.targets.shuffle.Pattern.BLOCK;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.shuffle.Permute;
import dev.weft.targets.x86.isa.Insn;
import dev.weft.targets.x86.isa.MappedMemory;
import dev.weft.targets.x86.isa.X86Opcode.Masking;
import dev.weft.targets.x86.select.FixedShuffles.Fixed;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Chooses the loads behind a gather, so that few shuffles remain. No load leaves its window. */
final class Loads {
    private final Code code;
    private final Stores limits;

    Loads(Code code, Stores limits) {
        this.code = code;
        this.limits = limits;
    }

    /** The same bytes, with registers in place of memory. */
    List<Source> load(List<Source> sources) {
        Optional<Value> widened = widened(sources);
        List<Source> loaded = new ArrayList<>(sources);
        if (widened.isPresent()) {
            for (int at = 0; at < loaded.size(); at++) {
                loaded.set(at, new Source.Register(widened.get(), at));
            }
            return loaded;
        }
        boolean zips = zipsTwoBlocks(sources);
        for (int at = 0; at < loaded.size(); at++) {
            if (loaded.get(at) instanceof Source.Memory(Window window, int _) && !widenInPlace(window, loaded)) {
                loadWindow(window, loaded, zips);
            }
        }
        return loaded;
    }

    /** An instruction applied to memory, if that is where the bytes of its operand lie, in order. */
    Optional<Value> fromMemory(Insn insn, List<Source> sources, IntUnaryOperator picks) {
        Window window = null;
        int start = 0;
        for (int at = 0; at < sources.size(); at++) {
            int pick = picks.applyAsInt(at);
            if (sources.get(at) instanceof Source.Memory(Window where, int offset)
                    && pick >= 0
                    && (window == null || (window.equals(where) && start == offset - pick))) {
                window = where;
                start = offset - pick;
            } else if (!(sources.get(at) instanceof Source.Any
                    || (sources.get(at) instanceof Source.Zero && pick < 0))) {
                return Optional.empty();
            }
        }
        return window != null && window.limit() == null && fits(window, start, insn.encoding.memoryBytes(code.size()))
                ? Optional.of(read(insn, code.size(), window, start))
                : Optional.empty();
    }

    /** The loads that widen or repeat what they read. */
    private Optional<Value> widened(List<Source> sources) {
        if (sources.stream().noneMatch(Source.Memory.class::isInstance) || sources.getLast() instanceof Source.Any) {
            return Optional.empty();
        }
        List<Permute<Fixed>> loads = new ArrayList<>(FixedShuffles.WIDENINGS);
        for (Type lane : List.of(Type.I8, Type.I16, Type.I32, Type.I64)) {
            loads.add(FixedShuffles.permute(broadcast(lane), 0, 1, at -> at % lane.bytes()));
        }
        if (code.size() > BLOCK) {
            loads.add(FixedShuffles.permute(blockBroadcast(), 0, 1, at -> at % BLOCK));
        }
        return firstOf(loads, sources);
    }

    /** Where a widening load puts one window's bytes in their lanes, a blend does the rest, with no control vector. */
    private boolean widenInPlace(Window window, List<Source> sources) {
        if (code.evex() || !sources.contains(Source.ZERO)) {
            return false;
        }
        List<Source> own = new ArrayList<>();
        boolean isOwn = false;
        for (Source source : sources) {
            // Zeros go with the byte below them.
            isOwn = source instanceof Source.Memory(Window where, int _)
                    ? where.equals(window)
                    : isOwn && source instanceof Source.Zero;
            own.add(isOwn ? source : Source.ANY);
        }
        Optional<Value> widened = own.contains(Source.ZERO) ? firstOf(FixedShuffles.WIDENINGS, own) : Optional.empty();
        widened.ifPresent(register -> IntStream.range(0, own.size())
                .filter(at -> !(own.get(at) instanceof Source.Any))
                .forEach(at -> sources.set(at, new Source.Register(register, at))));
        return widened.isPresent();
    }

    private Optional<Value> firstOf(List<Permute<Fixed>> loads, List<Source> sources) {
        return loads.stream()
                .flatMap(load -> fromMemory(load.instruction().insn(), sources, load.effect()).stream())
                .findFirst();
    }

    static Insn broadcast(Type lane) {
        return Insn.forLane(lane, Insn.VPBROADCASTB, Insn.VPBROADCASTW, Insn.VPBROADCASTD, Insn.VPBROADCASTQ);
    }

    private Insn blockBroadcast() {
        return code.size() == 64 ? Insn.VBROADCASTI32X4 : Insn.VBROADCASTI128;
    }

    /**
     * Whether two windows each give the same half of a whole load. The register beside this one then wants the other
     * halves, and the two share their loads and unpacks.
     */
    private boolean zipsTwoBlocks(List<Source> sources) {
        if (code.evex() || code.size() == BLOCK || !sources.stream().allMatch(Source.Memory.class::isInstance)) {
            return false;
        }
        List<Source.Memory> bytes =
                sources.stream().map(Source.Memory.class::cast).distinct().toList();
        List<Window> windows =
                bytes.stream().map(Source.Memory::window).distinct().toList();
        return bytes.size() == code.size()
                && windows.size() == 2
                && windows.stream().allMatch(window -> window.size() % code.size() == 0)
                && bytes.stream()
                                .map(each -> (each.offset() - each.window().from()) / BLOCK)
                                .distinct()
                                .count()
                        == 1;
    }

    private void loadWindow(Window window, List<Source> sources, boolean zips) {
        int size = code.size();
        Optional<Integer> inPlace = startInPlace(window, sources, size);
        if (inPlace.isPresent()) {
            use(tile(window, inPlace.get(), size), window, inPlace.get(), size, 0, size, 0, sources);
        } else if (zips) {
            int first = offsets(window, sources, 0, size).first();
            int start = first - (first - window.from()) % size;
            use(tile(window, start, size), window, start, size, 0, size, 0, sources);
        } else if (code.evex() || size == BLOCK || suitsWholeTiles(window, sources)) {
            NavigableSet<Integer> wanted = offsets(window, sources, 0, size);
            int bytes = tileSize(window, wanted.last() - wanted.first() + 1, size);
            for (int start : cover(window, wanted, bytes)) {
                use(tile(window, start, bytes), window, start, bytes, 0, size, 0, sources);
            }
        } else {
            loadHalves(window, sources);
        }
    }

    /** Where a whole load puts every byte in its place. */
    private Optional<Integer> startInPlace(Window window, List<Source> sources, int size) {
        TreeSet<Integer> starts = new TreeSet<>();
        for (int at = 0; at < size; at++) {
            if (sources.get(at) instanceof Source.Memory(Window where, int offset) && where.equals(window)) {
                starts.add(offset - at);
            }
        }
        // Members of one group are better served by the same few loads, and a shift each.
        boolean dense = offsets(window, sources, 0, size).size() > size / 2;
        return starts.size() == 1 && dense && fits(window, starts.first(), size)
                ? Optional.of(starts.first())
                : Optional.empty();
    }

    /** On AVX2, whole loads do if no byte then has to change halves. */
    private boolean suitsWholeTiles(Window window, List<Source> sources) {
        if (window.size() < code.size()) {
            return false;
        }
        List<Integer> starts = cover(window, offsets(window, sources, 0, code.size()), code.size());
        for (int at = 0; at < code.size(); at++) {
            if (sources.get(at) instanceof Source.Memory(Window where, int offset) && where.equals(window)) {
                int start = starts.stream()
                        .filter(s -> offset < s + code.size())
                        .findFirst()
                        .orElseThrow();
                if ((offset - start) / BLOCK != at / BLOCK) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Each half of the register gets loads of its own, which cost less than moving bytes between halves. */
    private void loadHalves(Window window, List<Source> sources) {
        int bytes = tileSize(window, BLOCK, BLOCK);
        List<Integer> lows = cover(window, offsets(window, sources, 0, BLOCK), bytes);
        List<Integer> highs = cover(window, offsets(window, sources, BLOCK, 2 * BLOCK), bytes);
        for (int i = 0; i < Math.max(lows.size(), highs.size()); i++) {
            int low = i < lows.size() ? lows.get(i) : highs.get(i);
            if (i >= highs.size()) {
                use(tile(window, low, bytes), window, low, bytes, 0, BLOCK, 0, sources);
                continue;
            }
            int high = highs.get(i);
            Value both;
            if (low == high && Integer.bitCount(bytes) == 1) {
                both = read(
                        bytes == BLOCK ? blockBroadcast() : broadcast(Type.integer(bytes)), code.size(), window, low);
            } else if (bytes < BLOCK) {
                both = code.op(Insn.VINSERTI128, 1, tile(window, low, bytes), tile(window, high, bytes));
            } else if (high == low + BLOCK) {
                both = tile(window, low, code.size());
            } else {
                both = code.add(
                        code.form(Insn.VINSERTI128, code.size(), Masking.NONE, code.vector(), tile(window, low, BLOCK))
                                .at(window.at(high))
                                .withImmediate(1));
            }
            use(both, window, low, bytes, 0, BLOCK, 0, sources);
            use(both, window, high, bytes, BLOCK, 2 * BLOCK, BLOCK, sources);
        }
    }

    /** Masked loads can be any size. Others shrink to fit the window. */
    private int tileSize(Window window, int span, int most) {
        int enough = Math.min(most, Math.max(BLOCK, 2 * Integer.highestOneBit(span - 1)));
        if (isLoadAndInsert(window) && span > Integer.highestOneBit(window.size())) {
            return window.size();
        }
        boolean exact = Integer.bitCount(window.size()) == 1 && window.limit() == null;
        return code.evex() && !exact ? enough : Math.min(enough, Integer.highestOneBit(window.size()));
    }

    /** A window such as a pixel's three bytes then comes in one register, and needs one shuffle where two loads need three. */
    private boolean isLoadAndInsert(Window window) {
        return !code.evex()
                && window.limit() == null
                && window.size() < BLOCK
                && Integer.bitCount(window.size()) == 2
                && MappedMemory.allows(
                        Insn.VPINSRB, window.at(window.from()), code.kernel().streams());
    }

    /** The starts of loads that cover some offsets: on a grid that other members share, unless they are its own. */
    private static List<Integer> cover(Window window, NavigableSet<Integer> offsets, int bytes) {
        List<Integer> grid = new ArrayList<>();
        List<Integer> greedy = new ArrayList<>();
        int latest = window.limit() != null ? Integer.MAX_VALUE : Math.max(window.from(), window.to() - bytes);
        for (int offset : offsets) {
            if (grid.isEmpty() || offset >= grid.getLast() + bytes) {
                grid.add(Math.min(latest, offset - (offset - window.from()) % bytes));
            }
            if (greedy.isEmpty() || offset >= greedy.getLast() + bytes) {
                greedy.add(Math.min(latest, offset));
            }
        }
        boolean mostlyUsed = 2 * offsets.size() > greedy.size() * bytes;
        return greedy.size() < grid.size() && (mostlyUsed || greedy.size() == 1) ? greedy : grid;
    }

    private Value tile(Window window, int start, int bytes) {
        if (window.limit() != null || !fits(window, start, bytes)) {
            Value mask = limits.inWindow(window, start);
            return code.add(code.form(Insn.VMOVDQU8, bytes, Masking.ZERO, code.vector(), mask)
                    .at(window.at(start)));
        }
        if (Integer.bitCount(bytes) == 2) {
            int rest = Integer.lowestOneBit(bytes);
            Insn insert = Insn.forLane(Type.integer(rest), Insn.VPINSRB, Insn.VPINSRW, Insn.VPINSRD);
            return code.add(code.form(insert, BLOCK, Masking.NONE, code.vector(), tile(window, start, bytes - rest))
                    .at(window.at(start + bytes - rest))
                    .withImmediate(bytes / rest - 1));
        }
        Insn insn = bytes >= BLOCK
                ? Insn.VMOVDQU
                : Insn.forLane(Type.integer(bytes), Insn.VPBROADCASTB, Insn.VPBROADCASTW, Insn.VMOVD, Insn.VMOVQ);
        return read(insn, Math.max(BLOCK, bytes), window, start);
    }

    private Value read(Insn insn, int size, Window window, int start) {
        if (!MappedMemory.allows(insn, window.at(start), code.kernel().streams())) {
            Value moved = tile(window, start, insn.encoding.memoryBytes(size));
            return code.add(code.form(insn, size, Masking.NONE, code.vector(), moved));
        }
        return code.add(code.form(insn, size, Masking.NONE, code.vector()).at(window.at(start)));
    }

    /** Points the sources between two positions that a load covers at its register. */
    private static void use(
            Value tile, Window window, int start, int bytes, int from, int to, int index, List<Source> sources) {
        for (int at = from; at < to; at++) {
            if (sources.get(at) instanceof Source.Memory(Window where, int offset)
                    && where.equals(window)
                    && offset >= start
                    && offset < start + bytes) {
                sources.set(at, new Source.Register(tile, index + offset - start));
            }
        }
    }

    private static NavigableSet<Integer> offsets(Window window, List<Source> sources, int from, int to) {
        NavigableSet<Integer> offsets = new TreeSet<>();
        for (Source source : sources.subList(from, to)) {
            if (source instanceof Source.Memory(Window where, int offset) && where.equals(window)) {
                offsets.add(offset);
            }
        }
        return offsets;
    }

    private static boolean fits(Window window, int start, int bytes) {
        return start >= window.from() && start + bytes <= window.to();
    }
}
