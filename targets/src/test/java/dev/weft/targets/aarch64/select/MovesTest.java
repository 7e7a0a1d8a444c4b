package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.select.Snippet.OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.lowering.target.Window;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import dev.weft.targets.aarch64.select.Snippet.Known;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.shuffle.Permute;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loads, stores and shuffles put each byte where its source says. */
class MovesTest extends EmulatedSelection {
    private static final List<Type> LANES = List.of(Type.I8, Type.I16, Type.I32, Type.I64);

    @Test
    void everyFixedPermuteDoesWhatTheCatalogueSays() {
        for (Permute<Permutes.Fixed> permute : Permutes.ALL) {
            Permutes.Fixed fixed = permute.instruction();
            add(fixed.opcode() + " #" + fixed.immediate(), 1, snippet -> {
                Value[] operands = IntStream.range(0, permute.operands())
                        .mapToObj(_ ->
                                snippet.load(Type.I8, _ -> random.nextLong()).value())
                        .toArray(Value[]::new);
                Value result = new Code(snippet.kernel).op(fixed.opcode(), fixed.immediate(), operands);
                Bytes bytes = Bytes.of(16, Type.I8, at -> {
                    int source = permute.effect().applyAsInt(at);
                    return source == Pattern.ZERO
                            ? 0
                            : snippet.input[source / Pattern.INPUT * 16 + source % Pattern.INPUT];
                });
                snippet.expect(new Known(result, bytes), 0, 16);
            });
        }
    }

    @Test
    void gathersStayInTheirWindowAndStoresTouchNothingElse() {
        add("gather", 1000, snippet -> {
            IntUnaryOperator offsets =
                    random.nextInt(4) == 0 ? scattered() : strided(pick(LANES).bytes());
            int[] chosen = IntStream.range(0, random.nextBoolean() ? 16 : 1 + random.nextInt(16))
                    .map(at -> random.nextInt(40) == 0 ? Pattern.ANY : offsets.applyAsInt(at))
                    .toArray();
            Window window = around(chosen);
            List<Source> sources = new ArrayList<>();
            for (int at = 0; at < chosen.length; at++) {
                sources.add(source(window, chosen[at]));
                if (chosen[at] != Pattern.ANY) {
                    snippet.expected[3 + at] = chosen[at] == Pattern.ZERO ? 0 : snippet.input[chosen[at]];
                }
            }
            Value gathered = snippet.emitter.gather(sources);
            assertLoadsWithin(window, gathered);
            snippet.emitter.store(OUT, 3, sources);
        });
    }

    @Test
    void signExtension() {
        add("signExtend", 150, snippet -> {
            Type to = pick(LANES.subList(1, 4));
            Type from = pick(LANES.subList(0, LANES.indexOf(to)));
            int count = 16 / to.bytes() * from.bytes();
            int start = random.nextBoolean() ? count * random.nextInt(8) : random.nextInt(20);
            int step = 1 + random.nextInt(2);
            IntUnaryOperator offset = at -> start + at / from.bytes() * from.bytes() * step + at % from.bytes();
            List<Source> sources = IntStream.range(0, count)
                    .mapToObj(at -> source(Snippet.IN, offset.applyAsInt(at)))
                    .toList();
            Bytes narrow = Bytes.of(count, Type.I8, at -> snippet.input[offset.applyAsInt(at)]);
            Value extended = snippet.emitter.signExtend(from, to, sources);
            snippet.expect(new Known(extended, Bytes.of(16, to, i -> narrow.lane(from, i))), 0, 16);
        });
    }

    @Test
    void structures() {
        for (Type lane : LANES) {
            for (int factor : List.of(2, 3, 4, 6, 8, 12, 16)) {
                int size = lane.bytes();
                IntUnaryOperator interleaved = at -> (at % 16 / size * factor + at / 16) * size + at % size;
                add("load " + factor + " x " + lane, 1, snippet -> {
                    List<Value> members = snippet.emitter.loadStructure(lane, factor, new Address(0, 0));
                    for (int k = 0; k < factor; k++) {
                        int start = 16 * k;
                        Bytes bytes = Bytes.of(16, Type.I8, at -> snippet.input[interleaved.applyAsInt(start + at)]);
                        snippet.expect(new Known(members.get(k), bytes), start, 16);
                    }
                });
                add("store " + factor + " x " + lane, 1, snippet -> {
                    List<Value> members = IntStream.range(0, factor)
                            .mapToObj(_ ->
                                    snippet.load(lane, _ -> random.nextLong()).value())
                            .toList();
                    snippet.emitter.storeStructure(lane, members, new Address(1, 0));
                    for (int at = 0; at < 16 * factor; at++) {
                        snippet.expected[interleaved.applyAsInt(at)] = snippet.input[at];
                    }
                });
            }
        }
    }

    @Test
    void maskedStores() {
        for (Type lane : List.of(Type.I32, Type.I64)) {
            add("storeWhere " + lane, 20, snippet -> {
                Known value = snippet.load(lane, _ -> random.nextLong());
                Known mask = snippet.load(lane, _ -> -random.nextInt(2));
                int count = lane.bytes() * (1 + random.nextInt(16 / lane.bytes()));
                snippet.emitter.storeWhere(lane, mask.value(), OUT, 4, Snippet.bytesOf(value.value(), 0, count));
                IntStream.range(0, count)
                        .filter(at -> mask.lane(Type.I8, at) != 0)
                        .forEach(at -> snippet.expected[4 + at] = snippet.input[at]);
            });
        }
    }

    @Test
    void lookUps() {
        for (int entries : List.of(2, 16, 17, 48, 64, 65, 128, 200, 240)) {
            add("lookUp " + entries, 2, snippet -> {
                List<Value> table = IntStream.range(0, Math.ceilDiv(entries, 16))
                        .mapToObj(_ ->
                                snippet.load(Type.I8, _ -> random.nextLong()).value())
                        .toList();
                Known index = snippet.load(Type.I8, i -> i == 0 ? entries - 1 : random.nextInt(entries));
                Bytes found = Bytes.of(16, Type.I8, i -> snippet.input[(int) index.lane(Type.I8, i) & 255]);
                snippet.expect(new Known(snippet.emitter.lookUp(index.value(), table, entries), found), 0, 16);
            });
        }
    }

    private IntUnaryOperator scattered() {
        int span = 1 + random.nextInt(200);
        return _ -> random.nextInt(8) == 0 ? Pattern.ZERO : random.nextInt(span);
    }

    /** Lanes at a stride, perhaps zero-extended, byte-swapped or interleaved from several registers. */
    private IntUnaryOperator strided(int lane) {
        int kept = random.nextBoolean() ? lane : 1 + random.nextInt(lane);
        int stride = pick(List.of(0, kept, kept, lane, 2 * lane, 3 * lane, 4 * lane));
        int ways = pick(List.of(1, 1, 1, 2, 4));
        int start = random.nextBoolean() ? 8 * random.nextInt(3) : random.nextInt(20);
        boolean swapped = random.nextInt(4) == 0;
        return at -> {
            int index = swapped ? lane - 1 - at % lane : at % lane;
            return index >= kept ? Pattern.ZERO : start + at / lane % ways * 16 + at / lane / ways * stride + index;
        };
    }

    private Window around(int[] offsets) {
        int low = IntStream.of(offsets).filter(offset -> offset >= 0).min().orElse(0);
        int high = IntStream.of(offsets).max().orElse(0);
        return random.nextBoolean() ? Snippet.IN : new Window(0, low, Math.max(low, high) + 1, null);
    }

    private static Source source(Window window, int offset) {
        return offset == Pattern.ANY
                ? Source.ANY
                : offset == Pattern.ZERO ? Source.ZERO : new Source.Memory(window, offset);
    }

    private static void assertLoadsWithin(Window window, Value value) {
        Instruction instruction = ((Value.Output) value).instruction();
        Address address = instruction.address();
        if (address != null) {
            int size = NeonOpcode.of(instruction.form()).lane().bytes();
            assertThat(address.offset()).isBetween(window.from(), window.to() - size);
        }
        instruction.operands().forEach(operand -> assertLoadsWithin(window, operand));
    }
}
