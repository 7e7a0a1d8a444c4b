package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Source;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Vfp;
import dev.weft.targets.shuffle.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** MVE hardly moves data between lanes. What it cannot do in registers goes to the stack, and is gathered from there. */
final class MveShuffles extends Shuffles {
    /** As far as a byte can index. */
    private static final int TABLE_REACH = 256;

    private final MveMasks masks;

    MveShuffles(Selector selector, MveMasks masks) {
        super(selector, Integer.BYTES);
        this.masks = masks;
        for (int size : List.of(1, 2)) {
            know(i -> i / size % 2 == 0 ? i : ZERO, (a, _) -> selector.op(Mve.VMOVLB_U.on(size), a));
        }
    }

    @Override
    Optional<Value> cheap(List<Source> bytes) {
        return super.cheap(bytes)
                .or(() -> blend(bytes).or(() -> wordMoves(bytes)).map(value -> zeroed(value, bytes)));
    }

    /** Only the ways that beat a gather from memory. */
    Optional<Value> withinLanes(List<Source> bytes) {
        return super.cheap(bytes);
    }

    /** Bytes that are all in their places already, but in different registers. */
    private Optional<Value> blend(List<Source> bytes) {
        for (int i = 0; i < SIZE; i++) {
            if (bytes.get(i) instanceof Source.Register source && source.index() != i) {
                return Optional.empty();
            }
        }
        return Pattern.registers(bytes).stream()
                .reduce((rest, next) -> selector.op(
                        Mve.VPSEL, next, rest, masks.fixed(i -> bytes.get(i).equals(new Source.Register(next, i)))));
    }

    /** Whole words, through the S registers. */
    private Optional<Value> wordMoves(List<Source> bytes) {
        int word = Integer.BYTES;
        List<Optional<Source.Register>> origins = new ArrayList<>();
        for (int at = 0; at < SIZE; at += word) {
            List<Source.Register> starts = new ArrayList<>();
            for (int i = 0; i < word; i++) {
                if (bytes.get(at + i) instanceof Source.Register(Value value, int index)) {
                    starts.add(new Source.Register(value, index - i));
                }
            }
            if (starts.stream().anyMatch(start -> start.index() % word != 0 || !start.equals(starts.getFirst()))) {
                return Optional.empty();
            }
            origins.add(starts.stream().findFirst());
        }
        Draft draft = new Draft();
        Register result = draft.vectorOutput();
        for (int part = 0; part < origins.size(); part++) {
            // Part 0 is always written, since that is what starts a new value.
            if (origins.get(part).isPresent() || part == 0) {
                Source.Register origin = origins.get(part)
                        .orElse(new Source.Register(Pattern.registers(bytes).getFirst(), 0));
                draft.add(Vfp.VMOV.of(
                        result.part(part), draft.operand(origin.value()).part(origin.index() / word)));
            }
        }
        return Optional.of(selector.value(draft));
    }

    @Override
    Value general(List<Source> bytes) {
        List<Value> registers = Pattern.registers(bytes);
        Bytes offsets = Bytes.of(
                SIZE,
                Type.I8,
                i -> bytes.get(i) instanceof Source.Register(Value value, int index)
                        ? (long) registers.indexOf(value) * SIZE + index
                        : 0);
        Value stored = onStack(registers, registers.size() * SIZE);
        return zeroed(selector.op(Mve.GATHER_B, stored, selector.constant(offsets)), bytes);
    }

    /** Idle lanes may hold any index, so the table gets all the room that one can reach. */
    Value lookUp(Value index, List<Value> table) {
        return selector.op(Mve.GATHER_B, onStack(table, TABLE_REACH), index);
    }

    /** The address of a copy. Nothing else uses its room, so storing it counts as pure. */
    private Value onStack(List<Value> registers, int room) {
        Draft draft = new Draft();
        Register address = draft.scalarOutput(Type.I32);
        draft.add(Pseudo.SCRATCH_ADDRESS.of(address).with(room));
        for (int i = 0; i < registers.size(); i++) {
            draft.add(Mve.VSTRW.of(draft.operand(registers.get(i)), address).with((long) i * SIZE));
        }
        return selector.value(draft);
    }
}
