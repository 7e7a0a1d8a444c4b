package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Target;
import dev.weft.lowering.target.Window;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The memory that one step covers, and where a byte of it can be had. */
final class StepMemory {
    private final Target target;
    private final Emitter emitter;
    private final List<Stream> streams;
    private final Recipe recipe;
    private final int first;
    private final List<Window> windows;
    private final List<Boolean> scattered;
    private boolean readsAhead;

    /**
     * @param first how many iterations lie between the pointers and this step
     * @param active in a partial step, how many iterations run
     */
    StepMemory(Target target, Emitter emitter, List<Stream> streams, Recipe recipe, int first, @Nullable Node active) {
        this.target = target;
        this.emitter = emitter;
        this.streams = streams;
        this.recipe = recipe;
        this.first = first;
        this.scattered = streams.stream().map(Stream::isScattered).toList();
        this.windows = IntStream.range(0, streams.size())
                .mapToObj(number -> makeWindow(number, active))
                .toList();
    }

    Window window(int stream) {
        return windows.get(stream);
    }

    boolean isScattered(int stream) {
        return scattered.get(stream);
    }

    /** Whether all the step's iterations read the same bytes. */
    boolean isUniform(int stream) {
        return streams.get(stream).stride() == 0 && (!isScattered(stream) || recipe.iterations() == 1);
    }

    /** One iteration's part of a scattered stream. */
    Window window(int stream, int iteration) {
        return new Window(stream, 0, streams.get(stream).extent(), null, first + iteration);
    }

    /** The window that ends {@code end} bytes into the part of the last iteration that runs. */
    Window windowUpTo(int stream, int end) {
        Window whole = window(stream);
        int cut = streams.get(stream).extent() - end;
        Node limit = whole.limit();
        return new Window(stream, whole.from(), whole.to() - cut, limit == null ? null : limit.apply(Op.ADD, -cut));
    }

    /** Where an iteration's part of a stream starts. */
    int offsetOf(int stream, int iteration) {
        return (first + iteration) * streams.get(stream).stride();
    }

    /** Whether a load passed the last iteration's bytes, so that the step needs one more iteration after it. */
    boolean readsAhead() {
        return readsAhead;
    }

    Source byteOf(Node member, int iteration, int index) {
        if (isScattered(member.stream())) {
            return new Source.Memory(window(member.stream(), iteration), member.offset() + index);
        }
        Window window = window(member.stream());
        int offset = offsetOf(member.stream(), iteration) + member.offset() + index;
        Stream stream = streams.get(member.stream());
        int inStep = offset - window.from();
        Optional<Type> structure = structureLane(member.stream(), member.type());
        if (structure.isEmpty() || inStep >= recipe.iterations() * stream.stride()) {
            return new Source.Memory(window, offset);
        }
        int lane = structure.get().bytes();
        int factor = stream.stride() / lane;
        int inStructure = inStep % (factor * recipe.vectorSize());
        readsAhead |= stream.extent() < stream.stride();
        return new Source.Register(
                emitter.loadStructure(structure.get(), factor, window.at(offset - inStructure))
                        .get(inStructure / lane % factor),
                inStructure / stream.stride() * lane + inStructure % lane);
    }

    /** The lanes in which structured accesses cover a stream: the recipe's if they fit, or else the member's own. */
    Optional<Type> structureLane(int stream, Type member) {
        Type wanted = recipe.structureLane();
        int stride = streams.get(stream).stride();
        if (wanted == null || stride <= 0) {
            return Optional.empty();
        }
        for (Type lane : List.of(wanted, Type.integer(member.bytes()))) {
            if (stride % lane.bytes() == 0
                    && recipe.iterations() * lane.bytes() % recipe.vectorSize() == 0
                    && target.hasStructuredAccess(lane, stride / lane.bytes())) {
                return Optional.of(lane);
            }
        }
        return Optional.empty();
    }

    private Window makeWindow(int number, @Nullable Node active) {
        Stream stream = streams.get(number);
        int start = offsetOf(number, 0);
        int last = offsetOf(number, recipe.iterations() - 1);
        Node limit = active == null || stream.stride() == 0
                ? null
                : active.apply(Op.MUL, stream.stride()).apply(Op.ADD, (long) start + stream.extent() - stream.stride());
        return new Window(number, Math.min(start, last), Math.max(start, last) + stream.extent(), limit);
    }
}
