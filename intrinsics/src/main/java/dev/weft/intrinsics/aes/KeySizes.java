package dev.weft.intrinsics.aes;

import dev.weft.lowering.carried.Cells;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells a front end which round counts deserve code before the program has used them. No proof rests on this. */
public final class KeySizes {
    /** A round reads a table for each byte. */
    public static final int LOOKUPS_PER_ROUND = Direction.BLOCK_BYTES;

    /** The longest loop over rounds that is unrolled. */
    public static final int MOST_TRIPS = 20;

    /** Enough for both directions, and for some trip counts that turn out to be no key size. */
    public static final int MOST_VERSIONS = 14;

    private static final Set<Integer> STANDARD_ROUNDS = Set.of(10, 12, 14);

    /** Hardly anyone uses 192-bit keys, but a profile that mixes the other two sizes has their mean. */
    private static final int RAREST_ROUNDS = 12;

    private KeySizes() {}

    /**
     * What a loop over the rounds may count to, the profile's count first. For a standard key it does one round a trip
     * or two, and its last trip may be cut short.
     */
    public static List<Integer> likelyTrips(OptionalDouble profile) {
        if (profile.isEmpty()) {
            return List.of(4, 5, 6, 9, 11, 13, 7, 10, 12, 14);
        }
        long seen = Math.round(profile.getAsDouble());
        if (seen > MOST_TRIPS) {
            return List.of();
        }
        if (seen == 4 || seen == 9) {
            // No key is shorter, so these tell how the loop counts.
            return seen == 4 ? List.of(4, 6, 5) : List.of(9, 13, 11);
        }
        IntStream standard = seen < 8 ? IntStream.of(4, 6, 5, 7) : IntStream.of(9, 13, 11, 10, 14, 12);
        return IntStream.concat(IntStream.of((int) seen), standard)
                .distinct()
                .boxed()
                .toList();
    }

    /** Whether a guessed version of some code is worth having. One that looks nothing up is no guess at a key size. */
    public static boolean isPlausible(Loop version) {
        int rounds = rounds(version);
        return rounds == 0 || STANDARD_ROUNDS.contains(rounds);
    }

    /**
     * Whether a loop's version could be a mode of operation. A profile that has seen both directions of a mode and of its
     * engine suggests all four pairs. But no mode has the inverse cipher work on what a scratch array has kept, and only
     * a decrypting one adds that to the result without having the cipher work on it.
     *
     * @param isFirst whether its rounds are as the profile has them, and so need not be the standard's
     */
    public static boolean isPlausibleMode(Loop version, boolean isFirst) {
        Optional<Direction> direction = direction(version);
        if (direction.isEmpty()) {
            return true;
        }
        Set<Node> kept = new HashSet<>();
        Cells.runs(version, Integer.BYTES).forEach(run -> run.forEach(cell -> kept.add(cell.value())));
        boolean isChained = false;
        for (Node node : Nodes.reachable(version.roots())) {
            isChained |= node.is(Op.LOAD) && kept.contains(node.arg(1));
            if (node.args().stream().anyMatch(kept::contains)) {
                kept.add(node);
            }
        }
        int rounds = rounds(version);
        // Two fields that swap their arrays make one iteration of two blocks.
        if (!isFirst && !STANDARD_ROUNDS.contains(rounds) && !STANDARD_ROUNDS.contains(rounds / 2)) {
            return false;
        }
        return direction.get() == Direction.FORWARD
                ? isChained || version.stores().stream().map(Store::value).noneMatch(kept::contains)
                : !isChained;
    }

    /** Empty if the loop reads both of AES's boxes, or neither. */
    private static Optional<Direction> direction(Loop version) {
        Set<Node> arrays = Nodes.reachable(version.roots()).stream()
                .filter(node -> node.is(Op.LOAD))
                .map(load -> load.arg(0))
                .collect(Collectors.toSet());
        boolean isForward = hasBox(version, arrays, Direction.FORWARD);
        return isForward == hasBox(version, arrays, Direction.INVERSE)
                ? Optional.empty()
                : Optional.of(isForward ? Direction.FORWARD : Direction.INVERSE);
    }

    private static boolean hasBox(Loop version, Set<Node> arrays, Direction direction) {
        int zero = direction.opposite().substitute(0);
        return arrays.stream()
                .flatMap(array -> version.origin().table(array).stream())
                .anyMatch(table -> table.elements().size() >= Direction.BOX_SIZE
                        && table.elements().indexOf(0L) == zero);
    }

    /** Puts the version for the rarest key size last. */
    public static Comparator<Loop> commonFirst() {
        return Comparator.comparing(version -> rounds(version) == RAREST_ROUNDS);
    }

    /** Whether a loop's version looks like AES with one of the two usual key sizes. */
    public static boolean isUsualAes(Loop version) {
        return direction(version).isPresent() && rounds(version) % RAREST_ROUNDS != 0;
    }

    private static int rounds(Loop version) {
        Set<Node> data = new HashSet<>();
        int lookups = 0;
        for (Node node : Nodes.reachable(version.roots())) {
            if (node.is(Op.LOAD) || node.args().stream().anyMatch(data::contains)) {
                data.add(node);
                // GHASH's tables beside the cipher have longs or rows.
                boolean isOfCipher = node.type() != Type.I64
                        && node.is(Op.LOAD)
                        && node.arg(0).isInvariant();
                lookups += isOfCipher && data.contains(node.arg(1)) ? 1 : 0;
            }
        }
        return lookups / LOOKUPS_PER_ROUND;
    }
}
