package dev.weft.tests.generated;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A node in an endless tree of random choices. Each part of a program draws from a subtree of its own, so changing one
 * part leaves the others as they were. In the {@link Id#SIMPLEST} subtree every choice is the first option.
 */
final class Choices {
    /** @param depth where the node was first reached; it moves with the node, so a hoisted part keeps its size */
    record Id(long seed, int depth) {
        static final Id SIMPLEST = new Id(0, 0);
    }

    private final Id place;
    private final Id id;
    private final String role;
    private final Map<Id, Id> replacements;
    private final SplittableRandom seeds;
    private final List<Choices> children = new ArrayList<>();

    private Choices(Id place, String role, Map<Id, Id> replacements) {
        Id replaced = place;
        while (replacements.containsKey(replaced)) {
            replaced = replacements.get(replaced);
        }
        this.place = place;
        this.id = replaced;
        this.role = role;
        this.replacements = replacements;
        this.seeds = new SplittableRandom(id.seed());
    }

    static Choices root(long seed, Map<Id, Id> replacements) {
        return new Choices(new Id(new SplittableRandom(seed).nextLong(), 0), "program", replacements);
    }

    /** The next subtree. One subtree may stand in for another that has the same role. */
    Choices next(String childRole) {
        int depth = childRole.equals(role) ? id.depth() + 1 : id.depth();
        Id child = isSimplest() ? Id.SIMPLEST : new Id(seeds.nextLong(), depth);
        children.add(new Choices(child, childRole, replacements));
        return children.getLast();
    }

    /** A number from 0 up to {@code bound}, exclusive. */
    int below(int bound) {
        return Math.floorMod(next("number").id.seed(), bound);
    }

    boolean percent(int chance) {
        return below(100) >= 100 - chance;
    }

    @SafeVarargs
    final <T> T oneOf(T... options) {
        return options[below(options.length)];
    }

    <T> T among(List<T> options) {
        return options.get(below(options.size()));
    }

    /** The index of one of the weights, in proportion to it. */
    int weighted(int... weights) {
        int rest = below(Arrays.stream(weights).sum());
        int index = 0;
        while (rest >= weights[index]) {
            rest -= weights[index++];
        }
        return index;
    }

    /** How many nodes above this one have a child in their own role. */
    int depth() {
        return id.depth();
    }

    boolean isSimplest() {
        return id.equals(Id.SIMPLEST);
    }

    /** One simplification of the tree. */
    record Pruning(Id place, Id replacement) {}

    /** The prunings of the nodes drawn so far, those nearest the root first. */
    List<Pruning> prunings() {
        List<Choices> nodes = new ArrayList<>(children);
        List<Pruning> prunings = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            Choices node = nodes.get(i);
            if (!node.isSimplest()) {
                prunings.add(new Pruning(node.id, Id.SIMPLEST));
                node.nearest(node.role).forEach(heir -> prunings.add(new Pruning(node.id, heir.place)));
                nodes.addAll(node.children);
            }
        }
        return prunings;
    }

    private List<Choices> nearest(String wanted) {
        return children.stream()
                .flatMap(child -> (child.role.equals(wanted) ? List.of(child) : child.nearest(wanted)).stream())
                .toList();
    }
}
