package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.plan.Plan;
import dev.weft.lowering.stream.FixedTrips;
import dev.weft.plugin.compiler.splice.LoopSplicer.Alternative;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses the plans of a loop that there is room for. A copy of a kernel for one trip count gains far less than another
 * version's only kernel, so such copies get what room is left.
 */
final class SizeBudget {
    /** Of all the kernels of a loop. Three times this can be more code than HotSpot installs. */
    private static final int LARGEST_SIZE = 10_000;

    private final int limit;
    private final List<Alternative> chosen = new ArrayList<>();
    private final List<Alternative> copies = new ArrayList<>();
    private int size;

    SizeBudget(boolean isLimited) {
        limit = isLimited ? LARGEST_SIZE : Integer.MAX_VALUE;
    }

    boolean isEmpty() {
        return chosen.isEmpty();
    }

    boolean isSpent() {
        return size > limit;
    }

    /** Takes one version's plans, in the order in which they are tried. The loop's first is kept whatever its size. */
    void offer(List<Alternative> plans, double likelyTrips) {
        for (int i = 0; i < plans.size(); i++) {
            Alternative each = plans.get(i);
            if (each.plan().passes().contains(FixedTrips.NAME)
                    && i + 1 < plans.size()
                    && gains(plans.get(i + 1).plan(), likelyTrips)) {
                copies.add(each);
                chosen.add(each);
            } else {
                boolean isFirst = size == 0;
                size += each.plan().size();
                if (isFirst || !isSpent()) {
                    chosen.add(each);
                }
            }
        }
    }

    List<Alternative> choose() {
        List<Alternative> fitting = new ArrayList<>(chosen);
        int total = size;
        for (Alternative copy : copies) {
            total += copy.plan().size();
            if (total > limit) {
                fitting.remove(copy);
            }
        }
        return fitting;
    }

    private static boolean gains(Plan plan, double trips) {
        return plan.estimate().objection().isEmpty() && trips >= plan.estimate().fewestTrips();
    }
}
