package dev.weft.lowering.stream;

import dev.weft.lowering.Outcome;
import dev.weft.lowering.ir.Origin;
import java.util.List;

/** How many iterations may run at once, as far as accesses at constant distances from each other decide that. */
final class Dependences {
    private Dependences() {}

    static Outcome<Integer> maxStep(List<Group> groups, Origin origin) {
        int maxStep = Integer.MAX_VALUE;
        for (Group written : groups) {
            for (Group group : groups) {
                if (!group.lowest().isRelatedTo(written.lowest())) {
                    continue;
                }
                for (Access store : written.stores()) {
                    for (Access other : group.accesses()) {
                        // Within an iteration, loads were forwarded and a group's stores will be merged.
                        int nearest = other.isStore() && !group.equals(written) ? 0 : 1;
                        long ahead = other.place().distanceFrom(store.place());
                        int distance = other.firstOverlap(store, ahead, group.stride(), nearest);
                        if (distance <= 1) {
                            return Outcome.declined(store.line(), reason(origin, store, other));
                        }
                        maxStep = Math.min(maxStep, distance);
                    }
                }
            }
        }
        return Outcome.done(maxStep);
    }

    private static String reason(Origin origin, Access store, Access other) {
        String name = origin.name(store.place().memory());
        long ahead = other.place().distanceFrom(store.place());
        String element = ahead == 0 ? name + "[i]" : "%s[i%+d]".formatted(name, ahead);
        return other.isStore()
                ? "%s overwrites the previous iteration's %s[i]".formatted(element, name)
                : "%s[i] needs %s from the previous iteration".formatted(name, element);
    }
}
