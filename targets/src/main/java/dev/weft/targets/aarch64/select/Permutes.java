package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;
import static dev.weft.targets.shuffle.Pattern.ZERO;

import dev.weft.lowering.ir.Type;
import dev.weft.targets.aarch64.isa.Neon;
import dev.weft.targets.aarch64.isa.NeonOpcode;
import dev.weft.targets.shuffle.Pattern;
import dev.weft.targets.shuffle.Permute;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The NEON instructions that only move bytes, and need no constant to say how. */
final class Permutes {
    record Fixed(NeonOpcode opcode, int immediate) {}

    static final List<Permute<Fixed>> ALL = catalogue();

    private Permutes() {}

    private static List<Permute<Fixed>> catalogue() {
        List<Permute<Fixed>> all = new ArrayList<>();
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

    private static void addInterleaves(List<Permute<Fixed>> all, Type lane) {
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

    private static void addReversals(List<Permute<Fixed>> all, Type lane) {
        List<Neon> reversals = List.of(Neon.REV16, Neon.REV32, Neon.REV64);
        for (int k = 0; k < reversals.size(); k++) {
            int lanesInGroup = (2 << k) / lane.bytes();
            if (lanesInGroup > 1) {
                all.add(byLane(reversals.get(k).on(lane), 0, 1, i -> i ^ (lanesInGroup - 1)));
            }
        }
    }

    private static void addShifts(List<Permute<Fixed>> all, Type lane) {
        int size = lane.bytes();
        for (int bytes = 1; bytes < size; bytes++) {
            int n = bytes;
            all.add(byByte(Neon.SHL.on(lane), 8 * n, 1, i -> i % size < n ? ZERO : i - n));
            all.add(byByte(Neon.USHR.on(lane), 8 * n, 1, i -> i % size + n >= size ? ZERO : i + n));
            all.add(byByte(Neon.SLI.on(lane), 8 * n, 2, i -> i % size < n ? i : SIZE + i - n));
            all.add(byByte(Neon.SRI.on(lane), 8 * n, 2, i -> i % size + n >= size ? i : SIZE + i + n));
        }
    }

    private static void addElementMoves(List<Permute<Fixed>> all, Type lane) {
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

    private static void addWidthChanges(List<Permute<Fixed>> all, Type lane) {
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
    private static Permute<Fixed> byLane(
            NeonOpcode opcode, int immediate, int operands, IntUnaryOperator sourceOfLane) {
        int size = opcode.lane().bytes();
        return byByte(opcode, immediate, operands, i -> {
            int source = sourceOfLane.applyAsInt(i / size);
            return source == ZERO ? ZERO : source * size + i % size;
        });
    }

    private static Permute<Fixed> byByte(
            NeonOpcode opcode, int immediate, int operands, IntUnaryOperator sourceOfByte) {
        Pattern effect = Pattern.of(SIZE, at -> {
            int source = sourceOfByte.applyAsInt(at);
            return source == ZERO ? ZERO : source / SIZE * Pattern.INPUT + source % SIZE;
        });
        return new Permute<>(new Fixed(opcode, immediate), operands, effect::pick);
    }
}
