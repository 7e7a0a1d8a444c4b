package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Shows that the values which shift along a window are as narrow as the elements that enter it, so that its arithmetic
 * can have narrow lanes. An assumption checks the values that it starts with.
 *
 * <pre>
 * left = middle; middle = in[i] &amp; 255;    =&gt;    every read of left or middle is &amp; 255
 * </pre>
 */
public final class Windows {
    /** A value or two may start as a sentinel. A whole window starts with elements or zeros. */
    private static final int FEWEST_VALUES = 4;

    private Windows() {}

    public static Loop run(Loop loop, Target target) {
        // For each value, the extension of the element that it comes from.
        Map<Node, Node> sources = new LinkedHashMap<>();
        List<Node> used = Nodes.reachable(loop.roots());
        for (int known = -1; known < sources.size(); ) {
            known = sources.size();
            for (Carried carried : loop.carried()) {
                Node next = sources.getOrDefault(carried.next(), carried.next());
                if (isElement(next) && used.contains(carried.value())) {
                    sources.put(carried.value(), next);
                }
            }
        }
        if (sources.size() < FEWEST_VALUES || target.finishesEveryTrip()) {
            return loop;
        }
        Map<Node, Node> narrow = new HashMap<>();
        List<Loop.Guard> assumptions = new ArrayList<>();
        for (Carried carried : loop.carried()) {
            Node source = sources.get(carried.value());
            if (source != null) {
                narrow.put(carried.value(), like(source, carried.value()));
                Node fits = like(source, carried.initial()).apply(Op.EQ, carried.initial());
                assumptions.add(Loop.Guard.assumption(fits, loop.origin().line()));
            }
        }
        Loop narrowed = loop.map(Nodes.replacer(narrow));
        return narrowed.withGuards(
                Stream.concat(narrowed.guards().stream(), assumptions.stream()).toList());
    }

    private static boolean isElement(Node node) {
        return node.is(Op.ZEXT) && node.type() == Type.I32 && node.arg(0).is(Op.LOAD);
    }

    private static Node like(Node extension, Node value) {
        return value.to(Op.TRUNC, extension.arg(0).type()).to(Op.ZEXT, value.type());
    }
}
