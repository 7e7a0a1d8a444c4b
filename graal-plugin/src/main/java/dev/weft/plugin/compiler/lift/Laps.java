package dev.weft.plugin.compiler.lift;

import dev.weft.lowering.ir.Loop.Guard;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import jdk.graal.compiler.nodes.LoopBeginNode;

/**
 * Runs a state machine round until its state recurs, so that one iteration of the IR does a whole block. The state is the
 * positions that walk a scratch array, and the fields that hand arrays to each other. It must be at a block's <em>edge</em>
 * when a kernel starts.
 *
 * <pre>
 * if (pos == 0) refill(key);              if pos starts at 0:
 * out[i] = in[i] ^ key[pos++];      =&gt;        refill(key);
 * if (pos == key.length) pos = 0;             out[i] = in[i] ^ key[0]; ... out[i + 15] = in[i + 15] ^ key[15];
 * </pre>
 */
final class Laps {
    private static final int MOST = Sizes.SMALL;

    private final Hosts hosts;
    private final Region region;
    private final Choices choices;
    private final Guards guards;
    private final Memory memory;

    /** What the positions and the fields with arrays held before each lap. */
    private final List<Map<Node, Node>> states = new ArrayList<>();

    Laps(Hosts hosts, Region region, Choices choices, Guards guards, Memory memory) {
        this.hosts = hosts;
        this.region = region;
        this.choices = choices;
        this.guards = guards;
        this.memory = memory;
    }

    int count() {
        return states.size();
    }

    /** The path into the first lap. */
    Path start() {
        List<Node> inputs = new ArrayList<>(region.inputs());
        Map<Node, Node> cells = new HashMap<>();
        choices.edge.forEach((position, value) -> {
            if (position.is(Op.CARRIED)) {
                inputs.set((int) position.immediate(), value);
                guards.add(Guard.Kind.ASSUMPTION, initial(position).apply(Op.EQ, value));
            } else {
                cells.put(position, value);
            }
        });

        states.add(Map.copyOf(choices.edge));
        return new Path(Mask.ALWAYS, 0, cells, inputs);
    }

    /** The guards on the state that the first lap starts from. */
    List<Node> edge() {
        return choices.edge.entrySet().stream()
                .map(position -> initial(position.getKey()).apply(Op.EQ, position.getValue()))
                .toList();
    }

    private Node initial(Node position) {
        if (!position.is(Op.CARRIED)) {
            return memory.initial(position);
        }
        var phis = ((LoopBeginNode) region.entry().getBeginNode()).valuePhis().snapshot();
        return hosts.node(new Host.Initial(phis.get((int) position.immediate())), position.type());
    }

    /** Whether another lap is needed after one that ended so. */
    boolean goOn(Path end) {
        if (!region.repeats()) {
            return false;
        }
        lookForPosition(memory.walkers(), end);
        Map<Node, Node> positions = new HashMap<>();
        choices.edge.keySet().forEach(position -> positions.put(position, valueOf(position, end)));
        if (!positions.values().stream().allMatch(Node::isConstant)) {
            throw unknownPeriod();
        }
        Map<Node, Node> state = new HashMap<>(positions);
        end.cells().forEach((cell, value) -> {
            if (cell.type() == Type.REF && !value.equals(cell)) {
                state.put(cell, value);
            }
        });
        if (state.equals(states.getFirst())) {
            return false;
        }
        if (states.contains(state)
                || states.size() == MOST
                || state.values().stream().anyMatch(hosts::isFresh)) {
            throw state.equals(positions) ? moveEdge(state) : Unliftable.storesReference();
        }
        states.add(state);
        return true;
    }

    /** A position that is reset only when it is next needed never comes back to zero. Its edge is its last value. */
    private RuntimeException moveEdge(Map<Node, Node> repeated) {
        if (!states.contains(repeated) || !choices.edge.values().stream().allMatch(value -> value.isConstant(0))) {
            return unknownPeriod();
        }
        choices.edge.replaceAll(states.getLast()::getOrDefault);
        return new Choices.Revised();
    }

    private static Unliftable unknownPeriod() {
        return new Unliftable("its position in a scratch array does not come round within " + MOST + " iterations");
    }

    private static Node valueOf(Node position, Path path) {
        return position.is(Op.CARRIED)
                ? path.values().get((int) position.immediate())
                : path.cells().getOrDefault(position, position);
    }

    /** As below, part of the way through a lap. */
    void lookForPositionInField(Path soFar) {
        lookForPosition(
                memory.walkers().stream()
                        .filter(walker -> memory.cellOf(walker).isPresent())
                        .toList(),
                soFar);
    }

    /** Starts over if some carried value feeds only on itself, is no plain counter, and indexes a scratch array. */
    private void lookForPosition(List<Node> walkers, Path end) {
        for (Node carried : walkers) {
            Node position = memory.cellOf(carried).orElse(carried);
            Node next = valueOf(position, end);
            Predicate<Node> isForeign = node -> node.is(Op.CARRIED) ? !node.equals(carried) : node.is(Op.LOAD);
            if (next.type() == Type.I32
                    && !next.is(Op.HOST)
                    && !new Difference(next, carried).isInvariant()
                    && !Nodes.dependsOn(next, isForeign)
                    && choices.edge.putIfAbsent(position, next.constant(0)) == null) {
                guessLimits(next);
                throw new Choices.Revised();
            }
        }
    }

    /** Whatever a position wraps at is taken to be the number of iterations between its jumps in the profile. */
    private void guessLimits(Node next) {
        List<Node> varying = Nodes.reachable(List.of(next), node -> !node.isInvariant());
        int period = varying.stream()
                .flatMapToDouble(test -> hosts.probability(test).stream())
                .map(probability -> Math.min(probability, 1 - probability))
                .filter(rarer -> rarer > 0.5 / MOST)
                .mapToInt(rarer -> 1 << Math.round(-Math.log(rarer) / Math.log(2)))
                .max()
                .orElse(Sizes.USUAL_BLOCK);
        choices.blockSize = Math.max(choices.blockSize, period);
        varying.stream()
                .flatMap(node -> node.args().stream())
                .filter(limit -> limit.isInvariant() && limit.type() == Type.I32)
                .flatMap(limit -> new Difference(limit, limit.constant(0)).unknowns().stream())
                .forEach(unknown -> choices.constants.putIfAbsent(unknown, unknown.constant(period)));
    }

    /** The guards, with the exits of all laps as one test of how far the end is, where they have that form. */
    List<Guard> withOneExit(List<Guard> all) {
        List<Guard> exits =
                all.stream().filter(guard -> guard.kind() == Guard.Kind.EXIT).toList();
        Optional<Node> isFar = count() > 1 && exits.size() == count() ? farEnough(exits) : Optional.empty();
        if (isFar.isEmpty()) {
            return all;
        }
        Guard first = exits.getFirst();
        List<Guard> merged = new ArrayList<>(all);
        merged.add(all.indexOf(first) + 1, new Guard(Guard.Kind.EXIT, isFar.get(), first.mask(), first.line()));
        // A distance says nothing of which side is ahead, which an order does.
        merged.removeAll(exits.subList(comparisonOf(first).is(Op.LT) ? 1 : 0, exits.size()));
        return merged;
    }

    /** The exits are {@code x < y}, {@code x <= y} or {@code x != y}, and one side stands still as the other nears it. */
    private static Optional<Node> farEnough(List<Guard> exits) {
        Node first = comparisonOf(exits.getFirst());
        boolean isNegated = exits.getFirst().condition().is(Op.NOT);
        if (!(first.is(Op.LT) || (first.is(Op.EQ) && isNegated))
                || !first.arg(0).type().isInteger()
                || first.args().stream().noneMatch(Node::isInvariant)) {
            return Optional.empty();
        }
        Node still = first.arg(first.arg(0).isInvariant() ? 0 : 1);
        Node moving = otherThan(still, first);
        long lowest = 0;
        long highest = 0;
        for (Guard exit : exits) {
            Node test = comparisonOf(exit);
            if (!test.is(first.op())
                    || exit.condition().is(Op.NOT) != isNegated
                    || !exit.mask().isConstant(1)
                    || !test.args().contains(still)
                    || (test.is(Op.LT)
                            && test.args().indexOf(still) != first.args().indexOf(still))) {
                return Optional.empty();
            }
            Difference moved = new Difference(otherThan(still, test), moving);
            if (!moved.isConstant()) {
                return Optional.empty();
            }
            lowest = Math.min(lowest, moved.constant());
            highest = Math.max(highest, moved.constant());
        }
        boolean rises = first.is(Op.EQ) ? highest > 0 : moving.equals(first.arg(0)) != isNegated;
        long way = rises ? highest : -lowest;
        if (way <= 0 || (rises ? lowest : highest) != 0) {
            return Optional.empty();
        }
        Node distance = rises ? still.apply(Op.SUB, moving) : moving.apply(Op.SUB, still);
        boolean mayMeet = first.is(Op.LT) && isNegated;
        return Optional.of(distance.constant(mayMeet ? way - 1 : way).apply(Op.ULT, distance));
    }

    private static Node otherThan(Node operand, Node comparison) {
        return comparison.arg(comparison.arg(0).equals(operand) ? 1 : 0);
    }

    private static Node comparisonOf(Guard guard) {
        return guard.condition().is(Op.NOT) ? guard.condition().arg(0) : guard.condition();
    }
}
