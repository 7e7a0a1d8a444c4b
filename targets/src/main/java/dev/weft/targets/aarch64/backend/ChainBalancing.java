package dev.weft.targets.aarch64.backend;

import dev.weft.targets.aarch64.backend.Webs.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Gives each {@link Chain} registers of one parity, and the two parities equal work. A Cortex-A57 picks the pipe of a
 * multiply by the parity of its destination, and forwards an accumulator quickly only within a pipe.
 *
 * <pre>
 * fmul  s0, s8, s9          fmul  s2, s8, s9
 * fmul  s1, s10, s11        fmul  s1, s10, s11
 * fmadd s2, s8, s10, s0     fmadd s2, s8, s10, s2
 * fmadd s0, s9, s11, s1     fmadd s1, s9, s11, s1
 * </pre>
 */
final class ChainBalancing {
    /** Which parity a chain should have, if it is free to choose. */
    enum Policy {
        BALANCED,
        /** This and the next let a test rule out that the allocator was merely lucky. */
        ALL_EVEN,
        ALL_ODD
    }

    private final Policy policy;

    /** How many more instructions of this block go to the even pipe than to the odd one. */
    private int surplus;

    private ChainBalancing(Policy policy) {
        this.policy = policy;
    }

    static void run(List<Step> block, Policy policy) {
        ChainBalancing balancing = new ChainBalancing(policy);
        for (List<Chain> overlapping : overlapping(Chain.findAll(block))) {
            // Those without a choice go first, so that the others can make up for them.
            overlapping.sort(
                    Comparator.comparing((Chain chain) -> forcedParity(chain).isEmpty())
                            .thenComparing(chain -> -chain.links.size()));
            overlapping.forEach(balancing::colour);
        }
    }

    private static List<List<Chain>> overlapping(List<Chain> chains) {
        List<List<Chain>> sets = new ArrayList<>();
        int end = -1;
        for (Chain chain : chains) {
            if (chain.start > end) {
                sets.add(new ArrayList<>());
            }
            sets.getLast().add(chain);
            end = Math.max(end, chain.end);
        }
        return sets;
    }

    private static OptionalInt forcedParity(Chain chain) {
        return chain.links.reversed().stream()
                .filter(link -> link.group.stream().anyMatch(web -> web.fixed))
                .mapToInt(link -> link.register % 2)
                .findFirst();
    }

    private void colour(Chain chain) {
        int parity = forcedParity(chain).orElseGet(() -> switch (policy) {
            case ALL_EVEN -> 0;
            case ALL_ODD -> 1;
            case BALANCED -> surplus == 0 ? chain.links.getLast().register % 2 : surplus > 0 ? 1 : 0;
        });
        if (!recolour(chain, parity)) {
            recolour(chain, 1 - parity);
        }
        for (Web link : chain.links) {
            surplus += link.register % 2 == 0 ? 1 : -1;
            // A chain in a colder block may share this web, and must not undo the choice.
            link.fixed = true;
        }
    }

    /**
     * Goes backwards, since the last result is the likeliest to be fixed, and each link tries the register of the one
     * after it. Tied operands are in one group and so move together. If a link finds no register, nothing changes.
     */
    private static boolean recolour(Chain chain, int parity) {
        Attempt attempt = new Attempt();
        int next = chain.links.getLast().register;
        for (Web link : chain.links.reversed()) {
            OptionalInt distance = IntStream.concat(IntStream.of(next - link.register), Attempt.distances(link))
                    .filter(d -> (link.register + d) % 2 == parity && Attempt.isFree(link.group, d))
                    .findFirst();
            if (distance.isEmpty()) {
                attempt.undo();
                return false;
            }
            attempt.shift(link.group, distance.getAsInt());
            next = link.register;
        }
        return true;
    }
}
