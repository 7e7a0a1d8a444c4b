package dev.weft.lowering.carried;

import dev.weft.lowering.analysis.ByteSum;
import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Carries the bytes of a scratch array eight at a time, so that a kernel has a variable for each word and not for each
 * byte. The bytes stay in their places among the carried values, and get their part of a word when the kernel ends.
 *
 * <pre>
 * out[8*i + k] = in[8*i + k] ^ last[k];        out[8*i + k] = in[8*i + k] ^ byte(word, k);
 * last[k] = in[8*i + k];                 =&gt;    word = concat(in[8*i], ..., in[8*i + 7]);
 * </pre>
 */
public final class Words {
    private Words() {}

    public static Loop run(Loop loop) {
        List<List<Carried>> runs = Cells.runs(loop, Long.BYTES).stream()
                .filter(run -> run.size() == Long.BYTES)
                .filter(run -> run.stream().noneMatch(cell -> Assignment.isScalar(cell.next())))
                .toList();
        if (runs.isEmpty()) {
            return loop;
        }
        Graph graph = loop.graph();
        Set<Node> read = new HashSet<>(Nodes.reachable(loop.roots()));
        List<Carried> carried = new ArrayList<>(loop.carried());
        Map<Node, Node> parts = new HashMap<>();
        Set<Node> kept = new HashSet<>();
        // A word that is only written can share the variable of one that is read.
        for (List<Carried> run : runs.stream()
                .sorted(Comparator.comparing(each -> !isRead(each, read)))
                .toList()) {
            Node next = graph.concat(
                    run.stream().map(cell -> cell.next().to(Op.TRUNC, Type.I8)).toList());
            Node word = graph.leaf(Op.CARRIED, Type.I64, carried.size());
            if (!next.is(Op.CONCAT) || !run.stream().allMatch(Words::isExtendedByte)) {
                continue;
            }
            if (!isRead(run, read)) {
                if (kept.add(next)) {
                    carried.add(new Carried(word, word.constant(0), next));
                }
            } else if (run.stream().allMatch(Words::isOnlyMoved)) {
                Node first = Cells.place(run.getFirst());
                kept.add(next);
                carried.add(
                        new Carried(word, graph.load(Type.I64, first.space(), first.arg(0), first.arg(1), 0), next));
                for (int i = 0; i < run.size(); i++) {
                    Carried cell = run.get(i);
                    parts.put(
                            cell.value(),
                            word.byteAt(i).to(cell.initial().op(), cell.value().type()));
                }
            }
        }
        return loop.withCarried(List.copyOf(carried)).map(Nodes.replacer(parts));
    }

    /** For each byte that some carried word is given, that word and the byte's number. */
    static Map<Node, Map.Entry<Carried, Integer>> parts(Loop loop) {
        Map<Node, Map.Entry<Carried, Integer>> parts = new HashMap<>();
        for (Carried word : loop.carried()) {
            if (word.next().is(Op.CONCAT) && word.next().type() == Type.I64) {
                for (int i = 0; i < Long.BYTES; i++) {
                    parts.putIfAbsent(word.next().arg(i), Map.entry(word, i));
                }
            }
        }
        return parts;
    }

    static boolean isExtendedByte(Carried carried) {
        Node next = carried.next();
        return (next.is(Op.SEXT) || next.is(Op.ZEXT)) && next.arg(0).type() == Type.I8;
    }

    private static boolean isRead(List<Carried> run, Set<Node> read) {
        return run.stream().anyMatch(cell -> read.contains(cell.value()));
    }

    /** A byte that feeds on itself by plain arithmetic has strategies of its own. */
    private static boolean isOnlyMoved(Carried cell) {
        return !Nodes.dependsOn(cell.next(), Words::isCarried)
                || ByteSum.of(cell.next()).terms().stream()
                        .allMatch(term -> ByteSum.isOfBlock(term)
                                || (term.is(Op.LOAD) && !Nodes.dependsOn(term, Words::isCarried)));
    }

    private static boolean isCarried(Node node) {
        return node.is(Op.CARRIED);
    }
}
