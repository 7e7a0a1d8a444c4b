package dev.weft.lowering.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One iteration of a loop, with its branches turned into masks. An iteration in which every guard holds does the
 * stores and updates the carried values. Any other iteration, the last one included, is left to the original code.
 *
 * @param guards in program order, so each invariant read comes after the guards that make it safe
 * @param stores in program order
 */
public record Loop(
        Graph graph,
        Origin origin,
        List<Carried> carried,
        List<Guard> guards,
        List<Store> stores,
        List<TableCheck> tableChecks) {

    /** A local or a field that one iteration hands to the next. {@code value} is its CARRIED node. */
    public record Carried(Node value, Node initial, Node next) {}

    /** Where {@code mask} is true, the iteration completes only if {@code condition} is. */
    public record Guard(Kind kind, Node condition, Node mask, int line) {
        public enum Kind {
            /** Otherwise the loop ends normally. */
            EXIT,
            /** Otherwise Java throws, or takes a path that was not lifted. */
            CHECK,
            /** Otherwise the original code takes a rare path, after which a kernel may go on. */
            DETOUR,
            /** An invariant that this version of the loop was specialized for. */
            ASSUMPTION
        }

        /** A CHECK that every iteration makes. */
        public static Guard check(Node condition, int line) {
            return new Guard(Kind.CHECK, condition, condition.graph().bool(true), line);
        }

        public static Guard assumption(Node condition, int line) {
            return new Guard(Kind.ASSUMPTION, condition, condition.graph().bool(true), line);
        }

        public static Guard detour(Node condition, int line) {
            return new Guard(Kind.DETOUR, condition, condition.graph().bool(true), line);
        }

        public boolean testsData() {
            return readsData(holds());
        }

        /** Whether the iteration gets past this guard. */
        public Node holds() {
            return mask.apply(Op.NOT).apply(Op.OR, condition);
        }
    }

    /** Writes all of {@code value}, little-endian, where {@code mask} is true. */
    public record Store(Space space, Node memory, Node position, Node value, Node mask, int line, Packing packing) {
        public Store(Space space, Node memory, Node position, Node value, Node mask, int line) {
            this(space, memory, position, value, mask, line, Packing.NONE);
        }

        public Store packed(Packing how, Node newPosition, Node kept) {
            return new Store(space, memory, newPosition, value, kept, line, how);
        }

        public Store map(UnaryOperator<Node> f) {
            return new Store(space, f.apply(memory), f.apply(position), f.apply(value), f.apply(mask), line, packing);
        }
    }

    /** The loop is right only if each ENTRY in {@code actual} equals its partner. All have one integer type. */
    public record TableCheck(List<Node> actual, List<Node> expected) {
        public TableCheck map(UnaryOperator<Node> f) {
            return new TableCheck(
                    actual.stream().map(f).toList(), expected.stream().map(f).toList());
        }
    }

    public Loop withCarried(List<Carried> newCarried) {
        return new Loop(graph, origin, newCarried, guards, stores, tableChecks);
    }

    public Loop withGuards(List<Guard> newGuards) {
        return new Loop(graph, origin, carried, newGuards, stores, tableChecks);
    }

    public Loop withStores(List<Store> newStores) {
        return new Loop(graph, origin, carried, guards, newStores, tableChecks);
    }

    public Loop withTableChecks(List<TableCheck> newChecks) {
        return new Loop(graph, origin, carried, guards, stores, newChecks);
    }

    /** This loop with a function applied to each of its {@link #roots}. */
    public Loop map(UnaryOperator<Node> f) {
        return new Loop(
                graph,
                origin,
                carried.stream()
                        .map(c -> new Carried(c.value(), f.apply(c.initial()), f.apply(c.next())))
                        .toList(),
                guards.stream()
                        .map(g -> new Guard(g.kind(), f.apply(g.condition()), f.apply(g.mask()), g.line()))
                        .toList(),
                stores.stream().map(s -> s.map(f)).toList(),
                tableChecks.stream().map(check -> check.map(f)).toList());
    }

    /** Whether an element's value can end the loop, as in a search. */
    public boolean endsOnData() {
        // The data may also get there through a variable, such as a count of matches.
        List<Node> tallies = carried.stream()
                .filter(each -> readsData(each.next()))
                .map(Carried::value)
                .toList();
        return guards.stream()
                .filter(guard -> guard.kind() == Guard.Kind.EXIT)
                .anyMatch(guard -> guard.testsData() || Nodes.dependsOn(guard.holds(), tallies::contains));
    }

    private static boolean readsData(Node root) {
        return Nodes.dependsOn(root, node -> node.is(Op.LOAD) && !node.isInvariant());
    }

    /** The share of the profile's iterations that take a detour. The loop is as it was lifted. */
    public double detourShare() {
        return guards.stream()
                .filter(guard -> guard.kind() == Guard.Kind.DETOUR)
                .map(Guard::holds)
                .mapToDouble(holds -> holds.is(Op.NOT)
                        ? origin.probability(holds.arg(0)).orElse(0)
                        : 1 - origin.probability(holds).orElse(1))
                .sum();
    }

    /** Whether an inner loop's result is used or stored. */
    public boolean isNest() {
        return Nodes.reachable(roots()).stream().anyMatch(node -> node.is(Op.FINAL)) || hasSweep();
    }

    /** Whether an inner loop stores to another element in each round. Only unroll and jam knows of such a store. */
    public boolean hasSweep() {
        return stores.stream().anyMatch(store -> store.position().loops() != 0);
    }

    /** The nodes that the loop's parts refer to directly. */
    public List<Node> roots() {
        List<Node> roots = new ArrayList<>();
        Loop unused = map(node -> {
            roots.add(node);
            return node;
        });
        return roots;
    }
}
