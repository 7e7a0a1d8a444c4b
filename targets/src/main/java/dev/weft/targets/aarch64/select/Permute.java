package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;
import static dev.weft.targets.aarch64.select.Pattern.ANY;
import static dev.weft.targets.aarch64.select.Pattern.ZERO;

import dev.weft.lowering.ir.Type;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * An instruction that only moves bytes.
 *
 * @param effect its result, in terms of its operands
 */
record Permute(NeonOpcode opcode, int immediate, int operands, Pattern effect) {
    static final List<Permute> ALL = catalogue();

    /** Whether it gives a pattern straight from inputs and zeros. The search asks this most, so it allocates nothing. */
    boolean gives(Pattern wanted) {
        int first = ANY;
        int second = ANY;
        for (int at = 0; at < SIZE; at++) {
            int from = effect.at(at);
            int source = wanted.at(at);
            if (source == ANY || (from == ZERO && source == ZERO)) {
                continue;
            }
            int input = source == ZERO ? ZERO : source / SIZE;
            int known = from < SIZE ? first : second;
            if (from == ZERO || (source != ZERO && source % SIZE != from % SIZE) || (known != ANY && known != input)) {
                return false;
            }
            if (from < SIZE) {
                first = input;
            } else {
                second = input;
            }
        }
        return true;
    }

    /** What each operand must hold for this instruction to give a pattern; or nothing, if it cannot. */
    List<Pattern> operandsFor(Pattern wanted) {
        int[] needed = new int[operands * SIZE];
        Arrays.fill(needed, ANY);
        for (int at = 0; at < SIZE; at++) {
            int from = effect.at(at);
            int source = wanted.at(at);
            if (source == ANY || (from == ZERO && source == ZERO)) {
                continue;
            }
            if (from == ZERO || (needed[from] != ANY && needed[from] != source)) {
                return List.of();
            }
            needed[from] = source;
        }
        Pattern first = Pattern.of(at -> needed[at]);
        return operands == 1 ? List.of(first) : List.of(first, Pattern.of(at -> needed[SIZE + at]));
    }

    private static List<Permute> catalogue() {
        List<Permute> all = new ArrayList<>();
        for (Type lane : List.of(Type.I8, Type.I16, Type.I32, Type.I64)) {
            addInterleaves(all, lane);
            addReversals(all, lane);
            addShifts(all, lane);
            addElementMoves(all, lane);
            if (lane != Type.I64) {
                addWidthChanges(all, lane);
            }
        }
        for (int bytes = 1; bytes < SIZE; bytes++) {
            int start = bytes;
            all.add(byLane(Neon.EXT.on(Type.I8), start, 2, i -> start + i));
        }
        return List.copyOf(all);
    }

    private static void addInterleaves(List<Permute> all, Type lane) {
        int lanes = SIZE / lane.bytes();
        all.add(byLane(Neon.TRN1.on(lane), 0, 2, i -> (i & ~1) + i % 2 * lanes));
        all.add(byLane(Neon.TRN2.on(lane), 0, 2, i -> (i | 1) + i % 2 * lanes));
        if (lane != Type.I64) {
            all.add(byLane(Neon.ZIP1.on(lane), 0, 2, i -> i / 2 + i % 2 * lanes));
            all.add(byLane(Neon.ZIP2.on(lane), 0, 2, i -> (lanes + i) / 2 + i % 2 * lanes));
            all.add(byLane(Neon.UZP1.on(lane), 0, 2, i -> 2 * i));
            all.add(byLane(Neon.UZP2.on(lane), 0, 2, i -> 2 * i + 1));
        }
    }

    private static void addReversals(List<Permute> all, Type lane) {
        List<Neon> reversals = List.of(Neon.REV16, Neon.REV32, Neon.REV64);
        for (int k = 0; k < reversals.size(); k++) {
            int lanesInGroup = (2 << k) / lane.bytes();
            if (lanesInGroup > 1) {
                all.add(byLane(reversals.get(k).on(lane), 0, 1, i -> i ^ (lanesInGroup - 1)));
            }
        }
    }

    private static void addShifts(List<Permute> all, Type lane) {
        int size = lane.bytes();
        for (int bytes = 1; bytes < size; bytes++) {
            int n = bytes;
            all.add(byByte(Neon.SHL.on(lane), 8 * n, 1, i -> i % size < n ? ZERO : i - n));
            all.add(byByte(Neon.USHR.on(lane), 8 * n, 1, i -> i % size + n >= size ? ZERO : i + n));
            all.add(byByte(Neon.SLI.on(lane), 8 * n, 2, i -> i % size < n ? i : SIZE + i - n));
            all.add(byByte(Neon.SRI.on(lane), 8 * n, 2, i -> i % size + n >= size ? i : SIZE + i + n));
        }
    }

    private static void addElementMoves(List<Permute> all, Type lane) {
        int lanes = SIZE / lane.bytes();
        for (int source = 0; source < lanes; source++) {
            int from = source;
            all.add(byLane(Neon.DUP.on(lane), from, 1, _ -> from));
            for (int target = 0; lane.bytes() >= 4 && target < lanes; target++) {
                int to = target;
                all.add(byLane(Neon.INS.on(lane), 16 * to + from, 2, i -> i == to ? lanes + from : i));
            }
        }
    }

    private static void addWidthChanges(List<Permute> all, Type lane) {
        int half = SIZE / 2 / lane.bytes();
        all.add(byLane(Neon.USHLL.on(lane), 0, 1, i -> i % 2 == 0 ? i / 2 : ZERO));
        all.add(byLane(Neon.USHLL.on(lane).withQ(true), 0, 1, i -> i % 2 == 0 ? half + i / 2 : ZERO));
        int size = lane.bytes();
        for (int bytes = 0; bytes <= size; bytes++) {
            int n = bytes;
            NeonOpcode narrow = (n == 0 ? Neon.XTN : Neon.SHRN).on(lane);
            IntUnaryOperator kept = i -> i + i / size * size + n;
            all.add(byByte(narrow, 8 * n, 1, i -> i < 8 ? kept.applyAsInt(i) : ZERO));
            all.add(byByte(narrow.withQ(true), 8 * n, 2, i -> i < 8 ? i : SIZE + kept.applyAsInt(i - 8)));
        }
    }

    /** The lanes of the second operand are numbered after those of the first. */
    private static Permute byLane(NeonOpcode opcode, int immediate, int operands, IntUnaryOperator sourceOfLane) {
        int size = opcode.lane().bytes();
        return byByte(opcode, immediate, operands, i -> {
            int source = sourceOfLane.applyAsInt(i / size);
            return source == ZERO ? ZERO : source * size + i % size;
        });
    }

    private static Permute byByte(NeonOpcode opcode, int immediate, int operands, IntUnaryOperator sourceOfByte) {
        return new Permute(opcode, immediate, operands, Pattern.of(sourceOfByte));
    }
}
