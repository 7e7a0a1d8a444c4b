package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Graph;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;

/**
 * The condition under which a path runs, as a reduced decision tree over branch conditions. The form is canonical, so
 * the masks of all the paths from a branch add up to exactly the mask before it.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Only this interface makes leaves, so it is initialized first.
sealed interface Mask {
    Mask ALWAYS = new Leaf(true);
    Mask NEVER = new Leaf(false);

    /** Trees can grow exponentially, and code that branches this much is not worth predicating. */
    int MAX_SIZE = 400;

    record Leaf(boolean value) implements Mask {}

    /** Conditions further down have greater ids. */
    record Test(Node condition, Mask ifTrue, Mask ifFalse, int size) implements Mask {}

    static Mask of(Node condition) {
        return condition.is(Op.NOT) ? of(condition.arg(0)).not() : test(condition, ALWAYS, NEVER);
    }

    default int size() {
        return 0;
    }

    default Mask not() {
        return switch (this) {
            case Leaf(boolean value) -> new Leaf(!value);
            case Test(Node condition, Mask ifTrue, Mask ifFalse, int _) -> test(condition, ifTrue.not(), ifFalse.not());
        };
    }

    default Mask and(Mask other) {
        if (!(this instanceof Test a && other instanceof Test b)) {
            return equals(NEVER) || other.equals(ALWAYS) ? this : other;
        }
        Node top = first(a, b);
        return test(
                top,
                given(top, true).and(other.given(top, true)),
                given(top, false).and(other.given(top, false)));
    }

    default Mask or(Mask other) {
        return not().and(other.not()).not();
    }

    /** A mask, often a simpler one, that agrees with this one wherever {@code care} holds. */
    default Mask within(Mask care) {
        if (!(this instanceof Test a && care instanceof Test b)) {
            return this;
        }
        Node top = first(a, b);
        Mask careIfTrue = care.given(top, true);
        Mask careIfFalse = care.given(top, false);
        if (careIfTrue.equals(NEVER) || careIfFalse.equals(NEVER)) {
            boolean side = careIfFalse.equals(NEVER);
            return given(top, side).within(care.given(top, side));
        }
        if (!top.equals(a.condition())) {
            return within(careIfTrue.or(careIfFalse));
        }
        return test(top, a.ifTrue().within(careIfTrue), a.ifFalse().within(careIfFalse));
    }

    default Node toNode(Graph graph) {
        return switch (this) {
            case Leaf(boolean value) -> graph.bool(value);
            case Test(Node condition, Mask ifTrue, Mask ifFalse, int _) -> {
                if (ifTrue.equals(ALWAYS)) {
                    yield condition.apply(Op.OR, ifFalse.toNode(graph));
                }
                yield ifFalse.equals(ALWAYS)
                        ? condition.apply(Op.NOT).apply(Op.OR, ifTrue.toNode(graph))
                        : condition.select(ifTrue.toNode(graph), ifFalse.toNode(graph));
            }
        };
    }

    private Mask given(Node top, boolean value) {
        if (this instanceof Test test && test.condition().equals(top)) {
            return value ? test.ifTrue() : test.ifFalse();
        }
        return this;
    }

    private static Node first(Test a, Test b) {
        return a.condition().id() <= b.condition().id() ? a.condition() : b.condition();
    }

    private static Mask test(Node condition, Mask ifTrue, Mask ifFalse) {
        int size = 1 + ifTrue.size() + ifFalse.size();
        if (size > MAX_SIZE) {
            throw new Unliftable("an iteration has too many branches");
        }
        return ifTrue.equals(ifFalse) ? ifTrue : new Test(condition, ifTrue, ifFalse, size);
    }
}
