package dev.weft.targets.aarch64.backend;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Some changes of register that can be taken back together. */
final class Attempt {
    private final Map<Web, Integer> before = new HashMap<>();

    /** Whether a group could move by so many registers, if those were free. */
    static boolean canShift(List<Web> group, int distance) {
        return distance == 0
                || group.stream()
                        .allMatch(web ->
                                !web.fixed && web.register + distance >= 0 && web.register + distance < Webs.REGISTERS);
    }

    /** Whether a group could move by so many registers as things stand. */
    static boolean isFree(List<Web> group, int distance) {
        if (!canShift(group, distance)) {
            return false;
        }
        for (Web web : group) {
            for (Web other : web.neighbours) {
                if (other.register == web.register + distance && !group.contains(other)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The distances from a web's register to every register, its own first. */
    static IntStream distances(Web web) {
        int from = web.register;
        return IntStream.range(0, Webs.REGISTERS).map(i -> (from + i) % Webs.REGISTERS - from);
    }

    void shift(List<Web> group, int distance) {
        for (Web web : group) {
            before.putIfAbsent(web, web.register);
            web.register += distance;
        }
    }

    void undo() {
        before.forEach((web, register) -> web.register = register);
        before.clear();
    }
}
