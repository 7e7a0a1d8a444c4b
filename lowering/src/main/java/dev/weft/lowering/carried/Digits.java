package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Proves that some carried bytes are the digits of one counter, in any order and however the carry is spelled, and gives
 * them that counter's bytes.
 *
 * <pre>
 * if (++c[3] == 0) ++c[2];    =&gt;    n++;  c[3] = (byte) n;  c[2] = (byte) (n &gt;&gt;&gt; 8);
 * </pre>
 *
 * The proof tries all 256 values of one digit after the other. What is left of the higher digits' updates then takes only
 * a few forms, one of which goes with a carry, so the work is linear in the number of digits.
 */
public final class Digits {
    private static final int MOST_FORMS = 8;
    private static final int MOST_NODES = 400;

    /** The updates of the digits that have yet to be tried, and then the guards, once the lower digits are constants. */
    private record Rest(boolean hasCarry, List<Node> nodes) {}

    private final Loop loop;
    private final Graph graph;
    private final List<Carried> digits;
    private final List<Guard> guards;

    private Digits(Loop loop, List<Carried> digits) {
        this.loop = loop;
        this.graph = loop.graph();
        this.digits = digits;
        Set<Node> values = valuesOf(digits);
        this.guards = loop.guards().stream()
                .filter(guard -> readsOnly(guard.holds(), values))
                .toList();
    }

    public static Loop run(Loop loop) {
        List<Carried> bytes = loop.carried().stream()
                .filter(carried -> isByte(carried.initial()))
                .toList();
        for (Carried lowest : bytes) {
            if (readsOnly(lowest.next(), Set.of(lowest.value()))) {
                List<Carried> digits = digitsFrom(lowest, bytes);
                Optional<Loop> counted = digits.size() > 1 ? new Digits(loop, digits).prove() : Optional.empty();
                if (counted.isPresent()) {
                    return run(counted.get());
                }
            }
        }
        return loop;
    }

    private static boolean isByte(Node value) {
        return (value.is(Op.SEXT) || value.is(Op.ZEXT)) && value.arg(0).type() == Type.I8;
    }

    /** Each next digit reads itself, all those below it, and nothing else. */
    private static List<Carried> digitsFrom(Carried lowest, List<Carried> bytes) {
        List<Carried> digits = new ArrayList<>(List.of(lowest));
        for (int known = 0; known < digits.size(); known++) {
            Set<Node> lower = valuesOf(digits);
            bytes.stream()
                    .filter(next -> !lower.contains(next.value()))
                    .filter(next -> inputs(next.next()).equals(with(lower, next.value())))
                    .findFirst()
                    .ifPresent(digits::add);
        }
        return digits;
    }

    private Optional<Loop> prove() {
        List<Node> nodes = Stream.concat(
                        digits.stream().map(Carried::next), guards.stream().map(Guard::holds))
                .toList();
        Set<Rest> forms = Set.of(new Rest(true, nodes));
        for (Carried digit : digits) {
            Set<Rest> higher = new LinkedHashSet<>();
            for (Rest rest : forms) {
                for (int value = 0; value < 256; value++) {
                    UnaryOperator<Node> given = Nodes.replacer(Map.of(digit.value(), promoted(digit, value)));
                    List<Node> left = rest.nodes().stream().map(given).toList();
                    higher.add(new Rest(rest.hasCarry() && value == 255, left.subList(1, left.size())));
                    if (!left.getFirst().equals(promoted(digit, value + (rest.hasCarry() ? 1 : 0)))
                            || higher.size() > MOST_FORMS) {
                        return Optional.empty();
                    }
                }
            }
            forms = higher;
        }
        return Optional.of(rewrite(forms));
    }

    /** The counter is an int. If there are more digits, or a guard objects to its wrapping, kernels stop before it does. */
    private Loop rewrite(Set<Rest> verdicts) {
        int width = Math.min(digits.size(), Integer.BYTES);
        List<Guard> kept = new ArrayList<>(loop.guards());
        boolean mayWrap = digits.size() == width;
        for (int i = 0; i < guards.size(); i++) {
            int guard = i;
            List<Rest> failures = verdicts.stream()
                    .filter(rest -> !rest.nodes().get(guard).isConstant(1))
                    .toList();
            if (failures.stream().allMatch(Rest::hasCarry)) {
                kept.remove(guards.get(i));
                mayWrap &= failures.isEmpty();
            }
        }
        Node count = graph.leaf(Op.CARRIED, Type.I32, loop.carried().size());
        Node next = count.apply(Op.ADD, 1);
        if (!mayWrap) {
            Node last = graph.constant(Type.I32, (1L << (Byte.SIZE * width)) - 1);
            kept.add(Guard.check(
                    count.apply(Op.EQ, last).apply(Op.NOT), loop.origin().line()));
        }
        Map<Node, Node> replacements = new HashMap<>();
        Map<Node, Node> updates = new HashMap<>();
        Node start = graph.int32(0);
        for (int i = 0; i < digits.size(); i++) {
            Carried digit = digits.get(i);
            if (i >= width) {
                replacements.put(digit.value(), digit.initial());
                replacements.put(digit.next(), digit.initial());
                if (isByte(digit.next())) {
                    replacements.put(digit.next().arg(0), digit.initial().arg(0));
                }
                continue;
            }
            replacements.put(digit.value(), promoted(digit, count.byteAt(i)));
            replacements.put(digit.next(), promoted(digit, next.byteAt(i)));
            if (isByte(digit.next())) {
                replacements.put(digit.next().arg(0), next.byteAt(i));
            }
            // Scalar code works these out from the number of iterations.
            updates.put(
                    digit.value(),
                    promoted(digit, next.apply(Op.USHR, Byte.SIZE * (long) i).to(Op.TRUNC, Type.I8)));
            start = start.apply(Op.OR, digit.initial().apply(Op.AND, 255).apply(Op.SHL, Byte.SIZE * (long) i));
        }
        Loop rewritten = loop.withGuards(kept).map(Nodes.replacer(replacements));
        Stream<Carried> others = rewritten.carried().stream()
                .map(each ->
                        new Carried(each.value(), each.initial(), updates.getOrDefault(each.value(), each.next())));
        return rewritten.withCarried(Stream.concat(others, Stream.of(new Carried(count, start, next)))
                .toList());
    }

    private Node promoted(Carried digit, int value) {
        return promoted(digit, graph.constant(Type.I8, value));
    }

    private static Node promoted(Carried digit, Node value) {
        return value.to(digit.initial().op(), digit.value().type());
    }

    private static boolean readsOnly(Node node, Set<Node> values) {
        Set<Node> inputs = inputs(node);
        return !inputs.isEmpty() && values.containsAll(inputs);
    }

    /** The leaves of a small expression, but for constants. A large one has none. */
    private static Set<Node> inputs(Node root) {
        int[] budget = {MOST_NODES};
        Set<Node> inputs = new HashSet<>(Nodes.reachable(List.of(root), _ -> budget[0]-- > 0));
        inputs.removeIf(node -> node.isConstant() || !node.args().isEmpty());
        return budget[0] < 0 ? Set.of() : inputs;
    }

    private static Set<Node> valuesOf(List<Carried> digits) {
        return Set.copyOf(digits.stream().map(Carried::value).toList());
    }

    private static Set<Node> with(Set<Node> some, Node another) {
        Set<Node> all = new HashSet<>(some);
        all.add(another);
        return all;
    }
}
