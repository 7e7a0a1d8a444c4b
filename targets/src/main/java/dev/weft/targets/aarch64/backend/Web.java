package dev.weft.targets.aarch64.backend;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The definitions and uses of a vector register that reach each other, and so can only be renamed together. */
final class Web {
    /** The webs that hold another value at some point where this one is live. */
    final Set<Web> neighbours = new LinkedHashSet<>();

    /** The register that it is to have. */
    int register;

    /** Whether it must stay in its present register. */
    boolean fixed;

    /** The webs, this one included, whose registers must keep their distances from each other. They share the list. */
    List<Web> group = new ArrayList<>(List.of(this));

    Web(int allocated) {
        this.register = allocated;
    }

    void conflictWith(Web other) {
        if (!equals(other)) {
            neighbours.add(other);
            other.neighbours.add(this);
        }
    }

    boolean isGroupedWith(Web other) {
        return group.contains(other);
    }

    void joinGroupOf(Web other) {
        if (!isGroupedWith(other)) {
            List<Web> joining = group;
            other.group.addAll(joining);
            joining.forEach(member -> member.group = other.group);
        }
    }
}
