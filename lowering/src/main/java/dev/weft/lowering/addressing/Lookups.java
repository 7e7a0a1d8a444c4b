package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.analysis.Range;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Turns a read of a small table into a LOOKUP for each byte of its elements, and its bounds guard into an invariant one.
 *
 * <pre>
 * table[x &amp; 15]    =>    lookup(x &amp; 15, table[0], ..., table[15])    if 15 &lt; table.length
 * </pre>
 *
 * If the index can fall outside the table, as in a decoder, the guard stays and is tested on the data.
 */
public final class Lookups {
    /** A byte indexes this many. Fewer may suit the target, but a later pass may yet find a formula for the table. */
    private static final int MAX_ENTRIES = 256;

    /** The entries that a read can reach. A cipher reads the same ones hundreds of times. */
    private record Slice(Space space, Node array, Node base, long first, long last) {
        /** Each byte of every entry. */
        List<List<Node>> planes(Optional<Origin.Table> proved) {
            Graph graph = array.graph();
            Type type = space.element();
            List<Node> entries = LongStream.rangeClosed(first, last)
                    .mapToObj(i -> proved.isPresent()
                            ? graph.constant(type, proved.get().elements().get((int) i))
                            : graph.entry(type, space, array, base.apply(Op.ADD, i)))
                    .toList();
            return IntStream.range(0, type.bytes())
                    .mapToObj(plane ->
                            entries.stream().map(entry -> entry.byteAt(plane)).toList())
                    .toList();
        }
    }

    private final Loop loop;
    private final Target target;
    private final Ranges ranges = new Ranges();
    private final Map<Slice, List<List<Node>>> planes = new HashMap<>();
    /** For each bounds test of a table, the guard condition that takes its place. */
    private final Map<Node, Node> bounds = new LinkedHashMap<>();

    /** The two halves of each such test, which is what is left of it where the index is known to be small. */
    private final Set<Node> implied = new HashSet<>();

    private final Set<Node> added = new LinkedHashSet<>();

    /** What has taken the place of the reads so far. */
    private final Set<Node> elements = new HashSet<>();

    private Lookups(Loop loop, Target target) {
        this.loop = loop;
        this.target = target;
    }

    public static Loop run(Loop loop, Target target) {
        Set<Node> onState = new HashSet<>();
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.is(Op.CARRIED) || node.args().stream().anyMatch(onState::contains)) {
                onState.add(node);
            }
        }
        Lookups lookups = new Lookups(loop, target);
        Loop rewritten = loop.map(
                Nodes.rewriter(node -> node.is(Op.LOAD) && !onState.contains(node) ? lookups.rewrite(node) : node));
        return lookups.bounds.isEmpty() ? rewritten : rewritten.withGuards(lookups.guards(rewritten.guards()));
    }

    private Node rewrite(Node load) {
        Node array = load.arg(0);
        Node position = load.arg(1);
        if (load.space() == Space.RAW || load.type() != load.space().element() || !array.isInvariant()) {
            return load;
        }
        List<Node> assumed = new ArrayList<>();
        // An assumption needs a scalar loop to fall back on.
        Linear form = Linear.of(target.finishesEveryTrip() ? position : asSum(position, assumed));
        boolean onlyCounts =
                position.loops() != 0 && !Nodes.dependsOn(position, node -> node.is(Op.LOAD) && !node.isInvariant());
        if (form.isAffine() || onlyCounts) {
            return load;
        }
        Node base = form.start().withConstant(0).toNode();
        Node index = base.isConstant()
                ? position
                : form.keeping(term -> !term.isInvariant()).toNode();
        Optional<Origin.Table> table = base.isConstant() ? loop.origin().table(array) : Optional.empty();
        Range range = ranges.of(index);
        Range likely = likelyRange(index);
        long first = base.isConstant() ? Math.max(likely.min(), 0) : likely.min();
        long last = Math.min(
                likely.max(),
                table.map(t -> t.elements().size() - 1L).orElseGet(() -> IndexLimits.largest(loop, index, position)));
        if (last < first || last - first >= MAX_ENTRIES) {
            return load;
        }
        Node length = loop.graph().make(Op.LENGTH, Type.I32, array);
        Node lane = index.apply(Op.SUB, first);
        boolean covered = first == range.min() && last == range.max();
        bounds.put(
                position.apply(Op.ULT, length),
                covered ? loop.graph().bool(true) : lane.apply(Op.ULT, last - first + 1));
        if (base.isConstant()) {
            implied.add(position.apply(Op.LT, length));
            implied.add(position.apply(Op.LT, 0).apply(Op.NOT));
        }
        Optional<Origin.Table> proved = table.filter(Origin.Table::proved);
        if (proved.isEmpty()) {
            added.add(base.apply(Op.ADD, first).apply(Op.ULT, length));
            added.add(base.apply(Op.ADD, last).apply(Op.ULT, length));
        }
        added.addAll(assumed);
        Slice slice = new Slice(load.space(), array, base, first, last);
        Node element = lookUp(
                lane.to(Op.TRUNC, Type.I8), load.type(), planes.computeIfAbsent(slice, _ -> slice.planes(proved)));
        elements.add(element);
        return element;
    }

    /** {@code row << 8 | x} is a sum, provided that the row has none of the bits of x. */
    private Node asSum(Node position, List<Node> assumed) {
        if (!position.is(Op.OR)
                || position.arg(0).isInvariant() == position.arg(1).isInvariant()) {
            return position;
        }
        int side = position.arg(0).isInvariant() ? 0 : 1;
        Node row = position.arg(side);
        Node column = position.arg(1 - side);
        if (row.isConstant()) {
            return position;
        }
        assumed.add(row.apply(Op.AND, ranges.of(column).bits()).apply(Op.EQ, 0));
        return row.apply(Op.ADD, column);
    }

    /** An index that comes straight from a small table is taken for a byte, as in {@code exp[log[x] + logFactor]}. */
    private Range likelyRange(Node index) {
        Range range = ranges.of(index);
        boolean isElement = elements.contains(index.is(Op.SEXT) || index.is(Op.ZEXT) ? index.arg(0) : index);
        return isElement && range.max() - range.min() >= MAX_ENTRIES
                ? Range.between(index.type(), 0, MAX_ENTRIES - 1)
                : range;
    }

    private static Node lookUp(Node index, Type type, List<List<Node>> planes) {
        List<Node> bytes = new ArrayList<>();
        for (List<Node> plane : planes) {
            List<Node> args = new ArrayList<>(List.of(index));
            args.addAll(plane);
            boolean uniform = plane.stream().allMatch(plane.getLast()::equals);
            bytes.add(uniform ? plane.getLast() : index.graph().make(Op.LOOKUP, Type.I8, args, 0));
        }
        return index.graph().concat(bytes).to(Op.REINTERPRET, type);
    }

    /** Whether the whole test is there as well. Its replacement may then have a mask, and imply nothing elsewhere. */
    private boolean isTested(Node half, List<Loop.Guard> guards) {
        Node position = (half.is(Op.NOT) ? half.arg(0) : half).arg(0);
        return guards.stream()
                .flatMap(guard -> Logic.conjuncts(guard.condition()).stream())
                .anyMatch(test -> bounds.containsKey(test) && test.arg(0).equals(position));
    }

    private List<Loop.Guard> guards(List<Loop.Guard> old) {
        List<Loop.Guard> guards = new ArrayList<>();
        Map<Node, Node> unguarded = new LinkedHashMap<>(bounds);
        for (Loop.Guard guard : old) {
            for (Node condition : Logic.conjuncts(guard.condition())) {
                boolean replaced = guard.kind() == Loop.Guard.Kind.CHECK && bounds.containsKey(condition);
                if (replaced) {
                    unguarded.remove(condition);
                }
                if (guard.kind() == Loop.Guard.Kind.CHECK && implied.contains(condition) && !isTested(condition, old)) {
                    continue;
                }
                Node kept = replaced ? bounds.getOrDefault(condition, condition) : condition;
                guards.add(new Loop.Guard(guard.kind(), kept, guard.mask(), guard.line()));
            }
        }
        added.addAll(unguarded.values());
        added.forEach(condition ->
                guards.add(Loop.Guard.check(condition, loop.origin().line())));
        guards.removeIf(guard -> guard.holds().isConstant(1));
        return guards;
    }
}
