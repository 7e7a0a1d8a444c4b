package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.stream.Body.Store;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The stores to one stream, in memory order. A step interleaves them, and writes whole registers. */
record StoreGroup(int stream, int stride, Packing packing, List<Store> stores) {

    static List<StoreGroup> of(Body body) {
        return body.stores().stream()
                .sorted(Comparator.comparingInt(Store::offset))
                .collect(Collectors.groupingBy(Store::stream, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(e -> new StoreGroup(
                        e.getKey(),
                        body.streams().get(e.getKey()).stride(),
                        body.streams().get(e.getKey()).packing(),
                        e.getValue()))
                .toList();
    }

    List<Node> values() {
        return stores.stream().map(Store::value).toList();
    }

    List<Node> masks() {
        return stores.stream().map(Store::mask).toList();
    }

    boolean isConditional() {
        return masks().stream().anyMatch(mask -> !mask.isConstant(1));
    }

    /** Whether consecutive iterations fail to write one unbroken run of bytes. */
    boolean hasGaps() {
        int written = values().stream().mapToInt(value -> value.type().bytes()).sum();
        return (stride != 0 && written != Math.abs(stride)) || end() - start() != written;
    }

    /** Whether an iteration writes some bytes beyond the next one's first, so that no limit can part the two. */
    boolean overtakes() {
        return end() - start() > Math.abs(stride);
    }

    /** The widest lanes that are each written whole or not at all. */
    Type granule() {
        int bits = stride | Long.BYTES;
        for (Store store : stores) {
            bits |= store.value().type().bytes() | (store.offset() - start());
        }
        return Type.integer(Integer.lowestOneBit(bits));
    }

    void write(Step step, Emitter emitter) {
        if (step.memory().isScattered(stream)) {
            IntStream.range(0, step.recipe().iterations()).forEach(iteration -> writeApart(step, emitter, iteration));
            return;
        }
        if (packing != Packing.NONE) {
            writePacked(step, emitter);
            return;
        }
        Optional<Type> structure = isConditional() || hasGaps()
                ? Optional.empty()
                : step.memory().structureLane(stream, values().getFirst().type());
        if (structure.isPresent()) {
            writeStructures(step, emitter, structure.get());
        } else if (step.recipe().scatters() && stores.stream().allMatch(store -> canScatter(step, store))) {
            stores.forEach(store -> scatter(step, emitter, store));
        } else {
            writeRegisters(step, emitter);
        }
    }

    /** One iteration's stores to a scattered stream, a run of bytes at a time. */
    private void writeApart(Step step, Emitter emitter, int iteration) {
        Window window = step.memory().window(stream, iteration);
        List<Lane> run = new ArrayList<>();
        for (int i = 0; i < stores.size(); i++) {
            Node value = stores.get(i).value();
            for (int index = 0; index < value.type().bytes(); index++) {
                run.add(new Lane(
                        step.isUndefined(value, index) ? value.graph().bool(false) : value,
                        iteration,
                        step.isUndefined(value, index) ? 0 : index));
            }
            int end = stores.get(i).offset() + value.type().bytes();
            if (i + 1 == stores.size() || stores.get(i + 1).offset() != end || run.size() > Layout.BLOCK - Long.BYTES) {
                emitter.store(window, end - run.size(), step.sources(run, Type.I8));
                run.clear();
            }
        }
    }

    private void writeRegisters(Step step, Emitter emitter) {
        Window window = window(step);
        List<Lane> bytes = image(step, Type.I8, step.free(), Store::value);
        Type granule = granule();
        Lane never = new Lane(values().getFirst().graph().bool(false), 0);
        List<Lane> masks = isConditional() ? image(step, granule, never, Store::mask) : List.of();
        int size = step.recipe().vectorSize();
        int at = 0;
        while (at < bytes.size()) {
            if (bytes.get(at).equals(step.free())) {
                at++;
                continue;
            }
            int end = Math.min(bytes.size(), at + size);
            int offset = window.from() + start() + at;
            if (isConditional()) {
                List<Lane> lanes = new ArrayList<>(masks.subList(at / granule.bytes(), end / granule.bytes()));
                lanes.addAll(Collections.nCopies((at + size - end) / granule.bytes(), never));
                Value mask = step.mask(lanes, granule);
                emitter.storeWhere(granule, mask, window, offset, step.sources(bytes.subList(at, end), Type.I8));
            } else {
                emitter.store(window, offset, step.sources(bytes.subList(at, end), Type.I8));
            }
            at = end;
        }
    }

    /** Where Java writes dropped elements too, only one that ends a register is not yet overwritten. */
    private void writePacked(Step step, Emitter emitter) {
        Type lane = granule();
        Graph graph = values().getFirst().graph();
        Lane never = new Lane(graph.bool(false), 0);
        List<Lane> bytes = image(step, Type.I8, step.free(), Store::value);
        List<Lane> masks = image(step, lane, never, Store::mask);
        int width = step.recipe().vectorSize() / lane.bytes();
        for (int first = 0; first < masks.size(); first += width) {
            int count = Math.min(width, masks.size() - first);
            List<Lane> own = new ArrayList<>(masks.subList(first, first + count));
            own.addAll(Collections.nCopies(width - count, never));
            Value kept = step.mask(own, lane);
            Value written = kept;
            if (packing == Packing.EVERY) {
                List<Lane> last = new ArrayList<>(Collections.nCopies(width, never));
                last.set(count - 1, new Lane(graph.bool(true), 0));
                written = emitter.combineMasks(Op.OR, lane, kept, step.mask(last, lane));
            }
            List<Lane> elements = bytes.subList(first * lane.bytes(), (first + count) * lane.bytes());
            emitter.storePacked(lane, written, kept, stream, step.gather(step.sources(elements, Type.I8)));
        }
    }

    private void writeStructures(Step step, Emitter emitter, Type lane) {
        Window window = window(step);
        List<Lane> bytes = image(step, Type.I8, step.free(), Store::value);
        int size = step.recipe().vectorSize();
        int factor = stride / lane.bytes();
        for (int at = 0; at < bytes.size(); at += factor * size) {
            List<Value> members = new ArrayList<>();
            for (int member = 0; member < factor; member++) {
                int base = at + member * lane.bytes();
                List<Lane> own = IntStream.range(0, size)
                        .mapToObj(i -> bytes.get(base + i / lane.bytes() * stride + i % lane.bytes()))
                        .toList();
                members.add(step.gather(step.sources(own, Type.I8)));
            }
            emitter.storeStructure(lane, members, window.at(window.from() + start() + at));
        }
    }

    /** A scatter writes every lane of its register, so the step must fill one. */
    private static boolean canScatter(Step step, Store store) {
        return scatterLane(step, store).bytes() <= Type.I32.bytes();
    }

    private static Type scatterLane(Step step, Store store) {
        Recipe recipe = step.recipe();
        return Type.integer(Math.max(store.value().type().bytes(), recipe.vectorSize() / recipe.iterations()));
    }

    private void scatter(Step step, Emitter emitter, Store store) {
        Type lane = scatterLane(step, store);
        int count = step.recipe().vectorSize() / lane.bytes();
        for (int first = 0; first < step.recipe().iterations(); first += count) {
            emitter.scatter(
                    store.value().type(),
                    lane,
                    step.vector(inOrder(store.value(), first, count), lane),
                    store.mask().isConstant(1) ? null : step.mask(inOrder(store.mask(), first, count), lane),
                    window(step),
                    step.memory().offsetOf(stream, first) + store.offset(),
                    stride);
        }
    }

    private static List<Lane> inOrder(Node node, int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(iteration -> new Lane(node, iteration))
                .toList();
    }

    /** For each unit of memory from the step's first written byte to its last, a part of the store that writes it. */
    private List<Lane> image(Step step, Type unit, Lane gap, Function<Store, Node> part) {
        int iterations = step.recipe().iterations();
        int length = (iterations - 1) * Math.abs(stride) + end() - start();
        List<Lane> image = new ArrayList<>(Collections.nCopies(length / unit.bytes(), gap));
        for (Store store : stores) {
            for (int index = 0; index < store.value().type().bytes() / unit.bytes(); index++) {
                Node node = part.apply(store);
                // A byte that nobody will look at must still count as written.
                Node defined = step.isUndefined(node, index) ? node.graph().bool(false) : node;
                for (int iteration = 0; iteration < iterations; iteration++) {
                    int turn = stride < 0 ? iterations - 1 - iteration : iteration;
                    int at = (turn * Math.abs(stride) + store.offset() - start()) / unit.bytes() + index;
                    image.set(at, new Lane(defined, iteration, node.type() == Type.BOOL ? 0 : index));
                }
            }
        }
        return image;
    }

    /** The stream's window reaches to its last read, and the stores of iterations that do not run may lie before that. */
    private Window window(Step step) {
        return step.memory().windowUpTo(stream, end());
    }

    private int start() {
        return stores.getFirst().offset();
    }

    private int end() {
        return stores.getLast().offset() + stores.getLast().value().type().bytes();
    }
}
