package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.analysis.Ranges;
import dev.weft.lowering.ir.EntryTest;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Origin;
import dev.weft.lowering.ir.Space;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where a table only tells a guard which characters are ordinary, one bit of each entry is enough. The kernel packs
 * those bits each time that it starts, eight rows of 16 entries to a register, and then needs two shuffles a step.
 *
 * <pre>
 * leave unless escapes[c] == 0    =>    leave unless lookup(c &amp; 15, columns) &amp; lookup(c >> 4, rows) != 0
 * </pre>
 *
 * The new guard also fails for a character outside the rows that were packed, which the original loop then handles.
 */
public final class Classes {
    private static final int ROW = 16;
    private static final int ASCII = 128;
    private static final int MOST_ENTRIES = 256;

    /** A plain look-up in so few entries is as quick. */
    private static final int SMALL_TABLE = 32;

    /** A condition on one read of a table. */
    private record Question(Node condition, Node load, EntryTest test) {}

    private final Loop loop;
    private final Graph graph;
    private final Question question;
    private final Node array;
    private final Node index;
    private final Node length;
    private final Optional<Origin.Table> table;
    private final long last;

    private Classes(Loop loop, Question question) {
        this.loop = loop;
        this.graph = loop.graph();
        this.question = question;
        this.array = question.load().arg(0);
        this.index = question.load().arg(1);
        this.length = graph.make(Op.LENGTH, Type.I32, array);
        this.table = loop.origin().table(array);
        this.last = lastIndex();
    }

    public static Loop run(Loop loop, Target target) {
        if (target.finishesEveryTrip() || loop.origin().runsOnce()) {
            return loop;
        }
        for (Guard guard : loop.guards()) {
            for (Node condition : required(guard.condition())) {
                Optional<Loop> rewritten =
                        question(condition).flatMap(question -> new Classes(loop, question).rewrite());
                if (rewritten.isPresent()) {
                    return run(rewritten.get(), target);
                }
            }
        }
        return loop;
    }

    /** The parts that a condition only gets stricter with. */
    private static List<Node> required(Node condition) {
        List<Node> parts = parts(condition);
        return parts.isEmpty()
                ? List.of(condition)
                : parts.stream().flatMap(part -> required(part).stream()).toList();
    }

    /** The operands of an AND or an OR, also of a negated one. */
    private static List<Node> parts(Node condition) {
        Node inner = condition.is(Op.NOT) ? condition.arg(0) : condition;
        return inner.is(Op.AND) || inner.is(Op.OR)
                ? inner.args().stream()
                        .map(arg -> inner.equals(condition) ? arg : arg.apply(Op.NOT))
                        .toList()
                : List.of();
    }

    private static Optional<Question> question(Node condition) {
        Node comparison = condition.is(Op.NOT) ? condition.arg(0) : condition;
        if ((!comparison.is(Op.EQ) && !comparison.is(Op.LT))
                || comparison.arg(0).type() != Type.I32) {
            return Optional.empty();
        }
        // k < entry is !(entry < k + 1).
        boolean isMirrored = comparison.arg(0).isConstant();
        Node value = comparison.arg(isMirrored ? 1 : 0);
        Node bound = comparison.arg(isMirrored ? 0 : 1);
        long constant = bound.immediate() + (isMirrored ? 1 : 0);
        int mask = -1;
        if (value.is(Op.AND) && value.arg(1).isConstant()) {
            mask = (int) value.arg(1).immediate();
            value = value.arg(0);
        }
        Node load = value.is(Op.SEXT) || value.is(Op.ZEXT) ? value.arg(0) : value;
        // The test sees the entry as a signed number of its own width.
        boolean isAlike = (mask == -1 && !value.is(Op.ZEXT))
                || (comparison.is(Op.EQ)
                        && constant >= 0
                        && (mask == -1 || load.type().unsigned(mask) == mask));
        if (!isAlike || !bound.isConstant() || Math.abs(constant) > EntryTest.LARGEST_CONSTANT || !readsTable(load)) {
            return Optional.empty();
        }
        EntryTest test = new EntryTest(mask, comparison.op(), (int) constant, comparison.equals(condition));
        return Optional.of(new Question(condition, load, isMirrored ? test.negated() : test));
    }

    private static boolean readsTable(Node load) {
        return load.is(Op.LOAD)
                && load.space() != Space.RAW
                && load.type() == load.space().element()
                && load.loops() == 0
                && load.arg(0).isInvariant()
                && !Linear.of(load.arg(1)).isAffine()
                && !Nodes.dependsOn(load.arg(1), node -> node.is(Op.CARRIED));
    }

    /** A table of unknown length that the loop compares its index with is taken to cover ASCII. */
    private long lastIndex() {
        long tested = Math.min(new Ranges().of(index).max(), IndexLimits.largest(loop, index, index));
        if (table.isPresent()) {
            return Math.min(tested, table.get().elements().size() - 1L);
        }
        boolean asksForLength = loop.guards().stream()
                .flatMap(guard -> Logic.atoms(List.of(guard.holds())).stream())
                .anyMatch(atom -> atom.is(Op.LT) && atom.args().equals(List.of(index, length)));
        return asksForLength ? Math.min(tested, ASCII - 1) : tested;
    }

    private Optional<Loop> rewrite() {
        Optional<Long> failing =
                List.of(0L, -1L, (long) Byte.MAX_VALUE, (long) Byte.MIN_VALUE, (long)
                                question.test().constant())
                        .stream()
                        .filter(entry -> !question.test().passes(entry))
                        .findFirst();
        if (last < SMALL_TABLE || last >= MOST_ENTRIES || failing.isEmpty()) {
            return Optional.empty();
        }
        Node member = isMember(question.load().constant(failing.get()));
        Node inBounds = index.apply(Op.ULT, length);
        List<Node> impliedWhere = loop.guards().stream()
                .filter(guard -> Logic.conjuncts(guard.condition()).contains(question.condition()))
                .map(Guard::mask)
                .toList();
        List<Guard> guards = new ArrayList<>();
        for (Guard guard : loop.guards()) {
            boolean isInTable = impliedWhere.contains(guard.mask()) || impliedWhere.contains(graph.bool(true));
            for (Node part : Logic.conjuncts(guard.condition())) {
                long limit = part.equals(inBounds) ? last : IndexLimits.limitOf(part, index);
                if (!isInTable || limit == IndexLimits.NONE || limit < last) {
                    Node stricter = part.equals(inBounds) ? index.apply(Op.ULT, last + 1) : replace(part, member);
                    guards.add(new Guard(guard.kind(), stricter, guard.mask(), guard.line()));
                }
            }
        }
        guards.add(Guard.check(
                index.constant(last).apply(Op.ULT, length), loop.origin().line()));
        Loop rewritten = loop.withGuards(guards);
        return Optional.of(rewritten)
                .filter(_ -> !Nodes.reachable(rewritten.roots()).contains(question.load()));
    }

    private Node replace(Node condition, Node member) {
        List<Node> parts = parts(condition);
        if (parts.isEmpty()) {
            return condition.equals(question.condition()) ? member : condition;
        }
        boolean isAnd = condition.is(Op.NOT) ? condition.arg(0).is(Op.OR) : condition.is(Op.AND);
        return replace(parts.getFirst(), member).apply(isAnd ? Op.AND : Op.OR, replace(parts.getLast(), member));
    }

    /** Rows in which no entry passes today are left out. */
    private Node isMember(Node failing) {
        List<Integer> rows = IntStream.rangeClosed(0, (int) last / ROW)
                .filter(row -> table.isEmpty()
                        || IntStream.range(ROW * row, (int) Math.min(ROW * (row + 1L), last + 1))
                                .anyMatch(at -> question.test()
                                        .passes(table.get().elements().get(at))))
                .boxed()
                .toList();
        Node low = index.to(Op.TRUNC, Type.I8);
        Node found = low.constant(0);
        for (int from = 0; from < rows.size(); from += Byte.SIZE) {
            List<Integer> some = rows.subList(from, Math.min(rows.size(), from + Byte.SIZE));
            if (some.equals(List.of((int) (last + 1) / ROW))) {
                // Some columns of a lone row that is not whole would have no entry at all.
                break;
            }
            List<Node> columns = new ArrayList<>(List.of(low.apply(Op.AND, ROW - 1)));
            List<Node> bits = new ArrayList<>(List.of(low.apply(Op.USHR, Integer.numberOfTrailingZeros(ROW))));
            for (int i = 0; i < ROW; i++) {
                columns.add(column(some, i, failing));
                bits.add(low.constant(some.contains(i) ? 1L << some.indexOf(i) : 0));
            }
            found = found.apply(Op.OR, lookUp(columns).apply(Op.AND, lookUp(bits)));
        }
        Node isSet = found.apply(Op.EQ, 0).apply(Op.NOT);
        return new Ranges().fits(index, Type.I8, false)
                ? isSet
                : isSet.apply(Op.AND, index.apply(Op.ULT, MOST_ENTRIES));
    }

    private Node column(List<Integer> rows, int column, Node failing) {
        Optional<Origin.Table> proved = table.filter(Origin.Table::proved);
        List<Node> entries = new ArrayList<>();
        for (int row : rows) {
            int at = ROW * row + column;
            Node entry = proved.isPresent() && at <= last
                    ? failing.constant(proved.get().elements().get(at))
                    : graph.entry(failing.type(), question.load().space(), array, graph.int32(at));
            entries.add(at <= last ? entry : failing);
        }
        long immediate = question.test().immediate();
        return proved.isPresent()
                ? graph.constant(
                        Type.I8,
                        question.test()
                                .flags(entries.stream()
                                        .mapToLong(Node::immediate)
                                        .toArray()))
                : graph.make(Op.FLAGS, Type.I8, entries, immediate);
    }

    private Node lookUp(List<Node> args) {
        return graph.make(Op.LOOKUP, Type.I8, args, 0);
    }
}
