package dev.weft.lowering.stream;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.analysis.Linear;
import dev.weft.lowering.analysis.Place;
import dev.weft.lowering.carried.Carries;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Turns a loop into a body: groups its accesses into streams, proves or checks that iterations are independent, and
 * moves its guards in front of it.
 *
 * <pre>
 * out[p + ITERATION] = in[q + 3*ITERATION] + in[q + 3*ITERATION + 2]
 *     =>    stream 0 = in from q, stride 3;  stream 1 = out from p, stride 1;  [1]+0 = [0]+0 + [0]+2
 * </pre>
 */
public final class Streams {
    private static final int MAX_STRIDE = 1 << 16;

    private Streams() {}

    /** The loop's inductions are replaced, and its stores forwarded. */
    public static Outcome<Body> form(Loop loop, Target target) {

        return InnerLoops.detach(loop).then(nest -> form(nest, target));
    }

    private static List<Access> accesses(Loop loop) {
        List<Access> accesses = new ArrayList<>();
        for (Node node : Nodes.reachable(loop.roots())) {
            if (node.isRead()) {
                accesses.add(Access.read(node));
            }
        }
        for (int i = 0; i < loop.stores().size(); i++) {
            accesses.add(Access.write(loop.stores().get(i), i));
        }
        return accesses;
    }

    private static Outcome<Body> form(InnerLoops nest, Target target) {
        Loop loop = nest.loop();
        List<Access> accesses = IndexedAccesses.mark(accesses(loop), loop, target);
        boolean changesRows =
                Nodes.reachable(loop.roots()).stream().anyMatch(node -> node.type() == Type.REF && !node.isInvariant());
        if (changesRows && accesses.stream().noneMatch(Access::isIndexed)) {
            return new Outcome.Declined<>(
                    0, "each iteration works on a different object or row", "keep the data in one primitive array");
        }
        for (Access access : accesses) {
            Optional<Outcome<Body>> irregular =
                    access.isIndexed() ? Optional.empty() : whyIrregular(access, loop.origin());
            if (irregular.isPresent()) {
                return irregular.get();
            }
        }
        List<Group> groups =
                Group.of(accesses.stream().filter(Streams::isVector).toList());
        List<Group> scalarReads =
                Group.of(accesses.stream().filter(access -> !isVector(access)).toList());
        Outcome<Integer> longestStep =
                loop.origin().runsOnce() ? Outcome.done(1) : Dependences.maxStep(strided(groups), loop.origin());
        List<Group> all = new ArrayList<>(groups);
        all.addAll(scalarReads);
        int shared = nest.countsVary() ? 1 : groups.equals(strided(groups)) ? Integer.MAX_VALUE : Nest.MOST_ITERATIONS;
        return longestStep.then(maxStep -> new Indexing(nest, all)
                .split()
                .then(split -> form(loop, Carries.of(loop, target), groups, all, split, Math.min(maxStep, shared))));
    }

    private static List<Group> strided(List<Group> groups) {
        return groups.stream().filter(group -> !group.isIndexed()).toList();
    }

    private static boolean isVector(Access access) {
        return access.isStore() || !access.node().isInvariant();
    }

    private static Optional<Outcome<Body>> whyIrregular(Access access, Origin origin) {
        Linear position = access.place().position();
        Node memory = access.place().memory();
        String reason;
        String hint = "";
        if (!memory.isInvariant()) {
            reason = "it moves from one array to another";
        } else if (!position.isAffine()) {
            reason = irregularIndex(access, origin);
        } else if (Math.abs((double) position.slope()) > MAX_STRIDE) {
            reason = "the elements of %s that it uses are too far apart".formatted(origin.name(memory));
            hint = "walk neighbouring elements in the inner loop";
        } else if (access.isStore() && position.slope() == 0 && !origin.runsOnce()) {
            reason = "every iteration writes the same element of " + origin.name(memory);
            hint = "keep the value in a local variable, and store it after the loop";
        } else {
            return Optional.empty();
        }
        return Optional.of(new Outcome.Declined<>(access.line(), reason, hint));
    }

    private static String irregularIndex(Access access, Origin origin) {
        String name = origin.name(access.place().memory());
        List<Node> inputs = Nodes.reachable(access.place().position().terms().keySet(), node -> !node.isInvariant());
        Optional<Node> carried =
                inputs.stream().filter(node -> node.is(Op.CARRIED)).findFirst();
        if (carried.isPresent()) {
            return "the index into %s depends on %s, which does not change by a constant"
                    .formatted(name, origin.name(carried.get()));
        }
        if (inputs.stream().noneMatch(node -> node.is(Op.LOAD))) {
            return "the index into %s does not change by a small constant".formatted(name);
        }
        return access.isStore()
                ? "the data decides which element of %s is written".formatted(name)
                : "%s is read at an index from the data, and may have too many entries for a look-up".formatted(name);
    }

    private static Outcome<Body> form(
            Loop loop, Carries carries, List<Group> groups, List<Group> all, Indexing.Split split, int maxStep) {
        Guards guards = new Guards(loop.graph(), allGuards(loop.withGuards(split.guards()), strided(groups), carries));
        Entry limits = guards.entry();
        // Straight-line code has guards for that already.
        Entry entry = loop.origin().runsOnce()
                ? limits
                : limits.withOverlapChecks(Overlaps.checks(strided(all), limits.safeTrips()));

        Map<Node, Node> members = new HashMap<>();
        SortedMap<Integer, Body.Store> stores = new TreeMap<>();
        for (int stream = 0; stream < groups.size(); stream++) {
            Group group = groups.get(stream);
            for (Access access : group.accesses()) {
                int offset = group.offsetInStream(access);
                if (access.isStore()) {
                    Node mask = loop.stores().get(access.order()).mask();
                    stores.put(access.order(), new Body.Store(stream, offset, access.node(), mask, access.line()));
                } else {
                    Node read = access.node();
                    members.put(read, loop.graph().member(read.type(), stream, offset, read.loops()));
                }
            }
        }
        Body body = new Body(
                        loop.graph(),
                        loop.origin(),
                        entry,
                        groups.stream().map(Group::toStream).toList(),
                        List.copyOf(stores.values()),
                        carries.results(),
                        guards.laneGuards(),
                        loop.tableChecks(),
                        maxStep,
                        carries.resume(),
                        split.nest())
                .map(Nodes.replacer(members));
        return checkUseful(body.withStores(Stores.merge(body.stores(), body.streams())));
    }

    /** The loop's guards, and those that keep each stream inside its array even where the loop skips an access. */
    private static List<Loop.Guard> allGuards(Loop loop, List<Group> groups, Carries carries) {
        List<Node> conditions = new ArrayList<>(carries.conditions());
        for (Group group : groups) {
            Place lowest = group.lowest();
            if (lowest.space() != Space.RAW) {
                Node length = loop.graph().make(Op.LENGTH, Type.I32, lowest.memory());
                conditions.add(lowest.position().toNode().apply(Op.ULT, length));
                conditions.add(
                        lowest.position().plus(group.extent() - 1).toNode().apply(Op.ULT, length));
            }
        }
        List<Loop.Guard> guards = new ArrayList<>(loop.guards());
        conditions.forEach(condition ->
                guards.add(Loop.Guard.check(condition, loop.origin().line())));
        return guards;
    }

    private static Outcome<Body> checkUseful(Body body) {
        Entry entry = body.entry();
        if (entry.safeTrips().isConstant(-1)) {
            return Outcome.declined(0, "its number of iterations is not known when it starts");
        }
        if (body.streams().isEmpty() && body.results().isEmpty()) {
            return Outcome.declined(0, "it walks no array");
        }
        if (body.results().stream().anyMatch(result -> result.type() == Type.REF || result.type() == Type.BOOL)) {
            return Outcome.declined(0, "it hands a value other than a number from one iteration to the next");
        }
        if (entry.roots().contains(body.graph().bool(false))
                || body.laneGuards().stream().anyMatch(guard -> guard.isConstant(0))) {
            return Outcome.declined(0, "the checks before its vector code could never pass");
        }
        return Outcome.done(body);
    }
}
