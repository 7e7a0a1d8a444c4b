package dev.weft.targets.aarch64.backend;

import dev.weft.targets.aarch64.backend.Webs.Step;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Removes the copies around register lists and tied operands, hottest first. This is also what keeps an AES chain in
 * one register. The allocation is valid after every step, so a copy that cannot go simply stays.
 *
 * <pre>
 * ld2  {v30, v31}, [x0]    ld2  {v30, v31}, [x0]
 * mov  v0, v30             fmul v2, v30, v31
 * mov  v1, v31
 * fmul v2, v0, v1
 * </pre>
 */
final class Coalescing {
    private Coalescing() {}

    static void run(List<Step> hottestFirst) {
        for (Step step : hottestFirst) {
            if (step.op() instanceof NeonOp op) {
                List<Web> list = op.consecutive().stream()
                        .map(op.operands().isEmpty() ? step::written : step::read)
                        .toList();
                list.forEach(web -> web.joinGroupOf(list.getFirst()));
            }
        }
        // Ties that already hold must survive whatever moves later.
        for (Step step : hottestFirst) {
            partners(step).stream()
                    .filter(partner -> partner.register == result(step).register)
                    .findFirst()
                    .ifPresent(partner -> partner.joinGroupOf(result(step)));
        }
        for (Step step : hottestFirst) {
            List<Web> partners = partners(step);
            boolean done = partners.stream()
                    .anyMatch(partner ->
                            partner.register == result(step).register && partner.isGroupedWith(result(step)));
            for (int i = 0; !done && i < partners.size(); i++) {
                done = merge(result(step), partners.get(i));
            }
        }
    }

    /** The operands of which one should have the result's register. */
    private static List<Web> partners(Step step) {
        if (step.op() instanceof NeonOp op) {
            return op.overwritten().stream().map(step::read).toList();
        }
        return step.isCopy() ? List.copyOf(step.reads().values()) : List.of();
    }

    private static Web result(Step step) {
        return step.writes().values().iterator().next();
    }

    private static boolean merge(Web a, Web b) {
        int gap = a.register - b.register;
        if (a.isGroupedWith(b) || collide(a.group, b.group, gap)) {
            return false;
        }
        for (boolean evicts : List.of(false, true)) {
            // Start from where the older value is, so that a chain of ties does not move again at every link.
            if (Attempt.distances(b).anyMatch(distance -> place(a, distance - gap, b, distance, evicts))) {
                a.joinGroupOf(b);
                return true;
            }
        }
        return false;
    }

    private static boolean collide(List<Web> first, List<Web> second, int gap) {
        return second.stream().anyMatch(web -> web.neighbours.stream()
                .anyMatch(other -> other.register == web.register + gap && first.contains(other)));
    }

    /** Moves two groups. Webs in their way fail the attempt, unless they may be evicted and find other registers. */
    private static boolean place(Web a, int distanceOfA, Web b, int distanceOfB, boolean evicts) {
        if (!Attempt.canShift(a.group, distanceOfA) || !Attempt.canShift(b.group, distanceOfB)) {
            return false;
        }
        Attempt attempt = new Attempt();
        attempt.shift(a.group, distanceOfA);
        attempt.shift(b.group, distanceOfB);
        for (Web web : Stream.concat(a.group.stream(), b.group.stream()).toList()) {
            for (Web other : web.neighbours) {
                if (other.register == web.register && !(evicts && evict(other, attempt))) {
                    attempt.undo();
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean evict(Web web, Attempt attempt) {
        OptionalInt distance =
                Attempt.distances(web).filter(d -> Attempt.isFree(web.group, d)).findFirst();
        distance.ifPresent(d -> attempt.shift(web.group, d));
        return distance.isPresent();
    }
}
