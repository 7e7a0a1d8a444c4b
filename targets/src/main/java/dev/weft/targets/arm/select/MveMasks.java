package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.target.Window;
import dev.weft.targets.arm.isa.Condition;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Insn.Predication;
import dev.weft.targets.arm.isa.Mve;
import dev.weft.targets.arm.select.Selector.Made;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MVE's predicates, which have a bit for each byte of a register. An AND is a comparison that is itself predicated. */
final class MveMasks {
    /** In place of a memory offset: this byte must not be accessed. */
    static final int NEVER = Integer.MAX_VALUE;

    /** In place of a memory offset: it makes no difference. */
    static final int EITHER = Integer.MIN_VALUE;

    private static final int SIZE = Selector.SIZE;

    private final Selector selector;

    MveMasks(Selector selector) {
        this.selector = selector;
    }

    Value fixed(IntPredicate bytes) {
        int bits = IntStream.range(0, SIZE).filter(bytes).map(i -> 1 << i).sum();
        return selector.op(Mve.SET_PREDICATE, selector.scalar(bits));
    }

    Value firstLanes(int size, Node count) {
        boolean neverNegative = count.is(Op.REMAINING)
                || (count.is(Op.ADD)
                        && count.arg(0).is(Op.REMAINING)
                        && count.arg(1).immediate() > 0);
        return selector.op(Mve.VCTP.on(size), new Value.Scalar(neverNegative ? count : count.apply(Op.MAX, 0)));
    }

    Value not(Value mask) {
        return Selector.madeBy(mask, Mve.VPNOT, 4)
                .map(not -> not.input(0))
                .orElseGet(() -> selector.op(Mve.VPNOT, mask));
    }

    /** The same without a {@code vpnot}, where the opposite comparison exists. */
    Value withoutInversion(Value mask) {
        return Selector.madeBy(mask, Mve.VPNOT, 4)
                .flatMap(not -> Selector.made(not.input(0)))
                .filter(made -> isComparison(made) && !made.insn().isPredicated())
                .flatMap(this::opposite)
                .orElse(mask);
    }

    private Optional<Value> opposite(Made comparison) {
        Insn insn = comparison.insn();
        if (insn.condition() != Condition.CS && insn.condition() != Condition.HI) {
            Insn inverse = insn.when(insn.condition().inverse());
            return Optional.of(selector.op(inverse, comparison.input(0), comparison.input(1)));
        }
        Insn swapped = insn.when(insn.condition() == Condition.CS ? Condition.HI : Condition.CS);
        return insn.encoding() == Mve.VCMP
                ? Optional.of(selector.op(swapped, comparison.input(1), comparison.input(0)))
                : Optional.empty();
    }

    /** A {@code vctp} as the second mask stays the last instruction, where tail predication looks for it. */
    Value and(Value a, Value b) {
        Value first = withoutInversion(a);
        Value second = withoutInversion(b);
        return under(first, second)
                .or(() -> under(second, first))
                .orElseGet(() -> selector.op(
                        Mve.VCMP.on(1).when(Condition.NE).predicated(Predication.THEN),
                        toVector(second),
                        selector.splat(Type.I8, 0),
                        first));
    }

    private Optional<Value> under(Value outer, Value mask) {
        return Selector.made(mask)
                .filter(made -> isComparison(made) || made.insn().encoding() == Mve.VCTP)
                .map(made -> {
                    List<Value> inputs = new ArrayList<>(made.inputs());
                    inputs.add(made.insn().isPredicated() ? and(outer, inputs.removeLast()) : outer);
                    return selector.op(made.insn().predicated(Predication.THEN), inputs.toArray(Value[]::new));
                });
    }

    private static boolean isComparison(Made made) {
        return made.insn().encoding() instanceof Mve mve && mve.isComparison();
    }

    Value toVector(Value mask) {
        return selector.op(Mve.VPSEL, selector.splat(Type.I8, -1), selector.splat(Type.I8, 0), withoutInversion(mask));
    }

    @Nullable
    Value both(@Nullable Value a, @Nullable Value b) {
        return a == null ? b : b == null ? a : and(a, b);
    }

    /**
     * The predicate that keeps an access inside a window, or null if it needs none.
     *
     * @param offsets for each byte of the register, the offset in memory that its lane starts at, or NEVER or EITHER
     */
    @Nullable
    Value within(Window window, int[] offsets) {
        Node limit = window.limit();
        IntPredicate forbidden = i -> offsets[i] == NEVER || (limit == null && offsets[i] >= window.to());
        Value fixed = IntStream.range(0, SIZE).anyMatch(forbidden) ? fixed(forbidden.negate()) : null;
        if (limit == null) {
            return fixed;
        }
        int base = valueAt(limit, 0);
        int slope = valueAt(limit, 1) - base;
        int[] needed = Arrays.stream(offsets)
                .map(offset -> offset == NEVER || offset == EITHER ? EITHER : Math.floorDiv(offset - base, slope) + 1)
                .toArray();
        return both(fixed, remainingAtLeast(needed));
    }

    private int valueAt(Node limit, int remaining) {
        Node leaf = selector.kernel().remaining();
        return (int) Nodes.replacer(Map.of(leaf, leaf.constant(remaining)))
                .apply(limit)
                .immediate();
    }

    /** The bytes for which REMAINING is at least what they need. */
    private Value remainingAtLeast(int[] needed) {
        Node remaining = selector.kernel().remaining();
        int[] cared = IntStream.range(0, SIZE).filter(i -> needed[i] != EITHER).toArray();
        for (int size : List.of(1, 2, 4, 8)) {
            int late = needed[cared[0]] - cared[0] / size - 1;
            if (Arrays.stream(cared).allMatch(i -> needed[i] == i / size + 1 + late)) {
                return firstLanes(size, remaining.apply(Op.SUB, late));
            }
        }
        Value thresholds = selector.constant(Bytes.of(SIZE, Type.I8, i -> Math.clamp(needed[i], 0, Byte.MAX_VALUE)));
        return selector.op(Mve.VCMP_R.on(1).when(Condition.LE), thresholds, new Value.Scalar(remaining));
    }
}
