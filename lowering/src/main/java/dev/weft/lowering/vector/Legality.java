package dev.weft.lowering.vector;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.carried.Recurrences;
import dev.weft.lowering.carried.Result.Recurrence;
import dev.weft.lowering.ir.InnerLoop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Packing;
import dev.weft.lowering.ir.Stream;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Target;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Whether the target has what a body needs. */
final class Legality {

    private static final int MAX_EXTENT = 1024;

    /** Over all the look-ups of an iteration. Selecting instructions for a whole cipher's would take minutes. */
    private static final int MOST_TABLE_ENTRIES = 64 * 256;

    private Legality() {}

    static Outcome<Body> check(Body body, Target target) {
        if (target.finishesEveryTrip() && !body.laneGuards().isEmpty()) {
            return new Outcome.Declined<>(
                    0,
                    "the data decides whether an iteration throws or leaves the loop",
                    "mask an index into a table, and move any other test out of the loop");
        }
        if (target.finishesEveryTrip() && !body.tableChecks().isEmpty()) {
            return new Outcome.Declined<>(
                    0, "it relies on a table that may change", "make the table a private static final array");
        }
        long entries = Nodes.reachable(body.roots()).stream()
                .filter(node -> node.is(Op.LOOKUP))
                .mapToLong(node -> node.args().size() - 1L)
                .sum();
        if (entries > MOST_TABLE_ENTRIES) {
            return Outcome.declined(0, "it makes too many look-ups in large tables");
        }
        for (Stream stream : body.streams()) {
            if (Math.abs(stream.stride()) > Stream.MOST_STRIDE
                    || (stream.stride() != 0 && stream.extent() > MAX_EXTENT)) {
                return new Outcome.Declined<>(
                        0,
                        "the elements of " + body.origin().name(stream.memory()) + " that it uses are too far apart",
                        "walk neighbouring elements in the inner loop");
            }
        }
        Set<Integer> written = Rounds.finalsOf(body).stream()
                .map(last -> InnerLoop.of(last).path())
                .collect(Collectors.toSet());
        if (body.nest().checks().stream()
                .map(check -> check.condition().loops())
                .anyMatch(path -> path != 0 && !written.contains(path))) {
            return Outcome.declined(0, "it holds an inner loop that does nothing but check indices");
        }
        for (StoreGroup group : StoreGroup.of(body)) {
            if (group.packing() != Packing.NONE) {
                continue;
            }
            boolean canStore = group.isConditional()
                    ? target.masksStores(group.granule())
                    : body.streams().get(group.stream()).isScattered()
                            || !group.hasGaps()
                            || target.skipsGaps(group.granule());
            if (!canStore) {
                String name =
                        body.origin().name(body.streams().get(group.stream()).memory());
                return new Outcome.Declined<>(
                        group.stores().getFirst().line(),
                        "some elements of %s are left unwritten, and %s cannot skip %d-bit lanes in a store"
                                .formatted(name, cpu(target), group.granule().bits()),
                        "write every element, if only with its old value");
            }
        }
        for (Node node : Nodes.reachable(body.roots(), node -> !node.isInvariant())) {
            if (node.is(Op.GHASH)) {
                return new Outcome.Declined<>(
                        0, "it looks at its hash before the end", "use the hash only after the loop");
            }
            if (node.is(Op.CRC)) {
                return new Outcome.Declined<>(
                        0, "it looks at its CRC before the end", "use the CRC only after the loop");
            }
            if (!isSupported(node, target)) {
                return lacks(target, node.op(), Families.laneType(node));
            }
        }
        for (Strategy.Need need : Strategies.of(body).needs()) {
            if (!supports(target, need.op(), need.lane())) {
                return lacks(target, need.op(), need.lane());
            }
        }
        return checkRecurrences(body, target);
    }

    /** Recurrences cannot run ahead, but several that are alike can run side by side. */
    private static Outcome<Body> checkRecurrences(Body body, Target target) {
        List<Recurrence> all = Recurrences.of(body.results()).chains();
        if (all.isEmpty() || PackedState.holdsChains(Recurrences.of(body.results()))) {
            return Outcome.done(body);
        }
        Type type = all.getFirst().type();
        List<Node> nexts = all.stream().map(Recurrence::next).toList();
        if (all.size() > 1
                && all.size() * type.bytes() <= target.vectorSizes().getFirst()
                && new Families(target, List.of(nexts)).of(nexts.getFirst()).equals(nexts)) {
            return Outcome.done(body);
        }
        // A block's rounds gain without any lanes.
        if (all.size() * type.bytes() == Type.I128.bytes()
                && nexts.stream()
                        .allMatch(next ->
                                next.type() == type && Nodes.dependsOn(next, node -> node.type() == Type.I128))) {
            return Outcome.done(body);
        }
        // A lone byte gains nothing from lanes, but one matrix can have less latency than the code that it replaces.
        if (all.size() == 1 && Nodes.dependsOn(nexts.getFirst(), Legality::isMatrixOfState)) {
            return Outcome.done(body);
        }
        return new Outcome.Declined<>(
                0,
                body.origin().name(all.getFirst().value()) + " needs its value from the previous iteration",
                type.isFloat() ? "if it is a sum that may be reordered, name the class in weft.fp.reorder" : "");
    }

    private static boolean isMatrixOfState(Node node) {
        return node.is(Op.AFFINE) && Nodes.dependsOn(node, source -> source.is(Op.CARRIED));
    }

    private static boolean isSupported(Node node, Target target) {
        return switch (node.op()) {
            case MEMBER, ITERATION, CARRIED, UNDEFINED, TRUNC, ZEXT, SEXT, REINTERPRET, BYTE, CONCAT, SELECT -> true;
            case ROUND, PARTIAL, FINAL -> target.runsNests();
            case FLAGS -> true;
            case LOAD, ENTRY, HOST, LENGTH, CRC -> false;
            case SCAN -> supports(target, node.scanned(), node.type());
            case CONVERT -> target.converts(node.arg(0).type(), node.type());
            case SHL, SHR, USHR ->
                node.arg(1).isConstant() ? target.supports(node.op(), node.type()) : target.shiftsByLane(node.type());
            case LOOKUP -> node.args().size() - 1 <= target.maxTableEntries();
            default -> supports(target, node.op(), Families.laneType(node));
        };
    }

    private static boolean supports(Target target, Op op, Type lane) {
        return op == Op.AND || op == Op.OR || op == Op.XOR || op == Op.NOT || target.supports(op, lane);
    }

    private static Outcome<Body> lacks(Target target, Op op, Type lane) {
        String what =
                switch (op) {
                    case DIV, UDIV -> "division";
                    case REM -> "remainder";
                    case MUL, MUL_HIGH, UMUL_HIGH -> "multiplication";
                    case SHL, SHR, USHR -> "shift by a variable";
                    case CONVERT -> "conversion";
                    case EQ, LT, ULT, LE -> "comparison";
                    case LOAD, LOOKUP -> "table look-up";
                    default -> op.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                };
        String kind = lane.isFloat() ? "floating-point numbers" : "integers";
        return Outcome.declined(0, "%s has no vector %s for %d-bit %s".formatted(cpu(target), what, lane.bits(), kind));
    }

    private static String cpu(Target target) {
        return target.cpu().name().equals("native") ? "this CPU" : target.cpu().name();
    }
}
