package dev.weft.lowering.addressing;

import dev.weft.lowering.analysis.Logic;
import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.target.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tests a byte against several constants at once, if their low halves differ.
 *
 * <pre>
 * leave if c == '\t' || c == '\n' || c == ' '    =>    leave if lookup(c &amp; 15, ' ', ..., '\t', '\n', ...) == c
 * </pre>
 */
public final class Delimiters {
    private static final int NIBBLES = 16;
    private static final int FEWEST = 3;

    private record Subject(Node element, Node mask, Guard.Kind kind) {}

    private Delimiters() {}

    public static Loop run(Loop loop, Target target) {
        if (target.finishesEveryTrip()) {
            return loop;
        }
        Map<Subject, Map<Long, Node>> testsByNibble = new LinkedHashMap<>();
        for (Guard guard : loop.guards()) {
            for (Node part : Logic.conjuncts(guard.condition())) {
                subject(guard, part).ifPresent(subject -> testsByNibble
                        .computeIfAbsent(subject, _ -> new HashMap<>())
                        .putIfAbsent(constant(part) % NIBBLES, part));
            }
        }
        testsByNibble.values().removeIf(tests -> tests.size() < FEWEST);
        if (testsByNibble.isEmpty()) {
            return loop;
        }
        List<Guard> guards = new ArrayList<>();
        for (Guard guard : loop.guards()) {
            for (Node part : Logic.conjuncts(guard.condition())) {
                Node condition = subject(guard, part)
                        .flatMap(subject -> Optional.ofNullable(testsByNibble.get(subject))
                                .filter(tests -> tests.containsValue(part))
                                .map(tests -> isNone(subject.element(), tests)))
                        .orElse(part);
                guards.add(new Guard(guard.kind(), condition, guard.mask(), guard.line()));
            }
        }
        return loop.withGuards(guards);
    }

    /** If a condition says that a loaded byte, however it was widened, is not some ASCII character. */
    private static Optional<Subject> subject(Guard guard, Node condition) {
        if (!condition.is(Op.NOT)
                || !condition.arg(0).is(Op.EQ)
                || !condition.arg(0).arg(1).isConstant()
                || constant(condition) != (constant(condition) & Byte.MAX_VALUE)) {
            return Optional.empty();
        }
        Node element = condition.arg(0).arg(0);
        while (element.is(Op.SEXT) || element.is(Op.ZEXT)) {
            element = element.arg(0);
        }
        return element.is(Op.LOAD) && element.type() == Type.I8 && !element.isInvariant()
                ? Optional.of(new Subject(element, guard.mask(), guard.kind()))
                : Optional.empty();
    }

    private static long constant(Node condition) {
        return condition.arg(0).arg(1).immediate();
    }

    /** An entry that has no constant gets another low half than its own, so that nothing equals it. */
    private static Node isNone(Node element, Map<Long, Node> tests) {
        List<Node> args = new ArrayList<>(List.of(element.apply(Op.AND, NIBBLES - 1)));
        for (long nibble = 0; nibble < NIBBLES; nibble++) {
            Node test = tests.get(nibble);
            args.add(element.constant(test == null ? nibble ^ 1 : constant(test)));
        }
        return element.graph()
                .make(Op.LOOKUP, Type.I8, args, 0)
                .apply(Op.EQ, element)
                .apply(Op.NOT);
    }
}
