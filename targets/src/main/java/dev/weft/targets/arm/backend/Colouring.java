package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.backend.LiveRanges.Range;
import dev.weft.targets.arm.backend.LiveRanges.Tie;
import dev.weft.targets.arm.isa.Register;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * One attempt to give every live range a machine register. Ranges are first joined into groups that are placed as a
 * whole: the members of a register list at consecutive offsets, and the two sides of a copy at the same one.
 */
final class Colouring {
    private static final int LONGEST_LIST = 4;

    /** Each member with its offset from the group's first register. */
    private static final class Group {
        final Map<Range, Integer> offsets = new LinkedHashMap<>();

        int offset(Range member) {
            return Objects.requireNonNull(offsets.get(member));
        }

        int span() {
            return 1
                    + offsets.values().stream().mapToInt(offset -> offset).max().orElseThrow();
        }
    }

    private final RegisterFile file;
    private final Map<Range, Group> groups = new LinkedHashMap<>();
    private final Map<Range, List<Range>> copyPartners = new HashMap<>();
    private final Map<Register, Integer> colours = new HashMap<>();
    private final List<Set<Range>> unplaced = new ArrayList<>();

    /** @param loners registers whose copies stay copies */
    Colouring(LiveRanges ranges, RegisterFile file, Set<Register> loners) {
        this.file = file;
        for (Range range : ranges.all()) {
            if (range.register.isVirtual()) {
                Group group = new Group();
                group.offsets.put(range, 0);
                groups.put(range, group);
            } else {
                colours.put(range.register, range.register.number());
            }
        }
        for (Tie list : ranges.lists()) {
            if (!join(list)) {
                throw new IllegalStateException(list.second().register + " is in two lists that contradict each other");
            }
        }
        ranges.copies().stream()
                .sorted(Comparator.comparingDouble(Tie::weight).reversed())
                .forEach(copy -> coalesce(copy, loners));
        groups.values().stream()
                .distinct()
                .sorted(Comparator.comparingInt((Group group) -> -group.span())
                        .thenComparingInt(group -> places(group).size()))
                .forEach(this::place);
    }

    /** The groups that found no room. */
    List<Set<Range>> unplaced() {
        return unplaced;
    }

    boolean isPlaced(Range range) {
        return colours.containsKey(range.register);
    }

    Register machineRegister(Register register) {
        return new Register(register.bank(), Objects.requireNonNull(colours.get(register)));
    }

    private void coalesce(Tie copy, Set<Register> loners) {
        boolean free = List.of(copy.first().register, copy.second().register).stream()
                .allMatch(register -> register.isVirtual() && !loners.contains(register));
        if (!free || !join(copy)) {
            copyPartners.computeIfAbsent(copy.first(), _ -> new ArrayList<>()).add(copy.second());
            copyPartners.computeIfAbsent(copy.second(), _ -> new ArrayList<>()).add(copy.first());
        }
    }

    private boolean join(Tie tie) {
        Group first = Objects.requireNonNull(groups.get(tie.first()));
        Group second = Objects.requireNonNull(groups.get(tie.second()));
        int shift = first.offset(tie.first()) + tie.distance() - second.offset(tie.second());
        if (first.equals(second)) {
            return shift == 0;
        }
        Group joined = new Group();
        first.offsets.forEach((member, offset) -> joined.offsets.put(member, offset + Math.max(0, -shift)));
        second.offsets.forEach((member, offset) -> joined.offsets.put(member, offset + Math.max(0, shift)));
        for (Range member : second.offsets.keySet()) {
            for (Range other : first.offsets.keySet()) {
                if (joined.offset(member) == joined.offset(other) && member.clashes.contains(other)) {
                    return false;
                }
            }
        }
        if (joined.span() > LONGEST_LIST || places(joined).isEmpty()) {
            return false;
        }
        joined.offsets.keySet().forEach(member -> groups.put(member, joined));
        return true;
    }

    /** Where the group could start if it were alone. */
    private List<Integer> places(Group group) {
        List<Integer> registers =
                file.of(group.offsets.keySet().iterator().next().register.bank());
        return registers.stream()
                .filter(start -> group.offsets.entrySet().stream()
                        .allMatch(member -> registers.contains(start + member.getValue())
                                && (member.getKey().allowed >> (start + member.getValue()) & 1) != 0))
                .toList();
    }

    private void place(Group group) {
        List<Integer> free = new ArrayList<>(places(group));
        List<Integer> wished = new ArrayList<>();
        group.offsets.forEach((member, offset) -> {
            free.removeAll(startsSharing(member.clashes, offset));
            wished.addAll(startsSharing(copyPartners.getOrDefault(member, List.of()), offset));
        });
        Optional<Integer> start = wished.stream()
                .filter(free::contains)
                .findFirst()
                .or(() -> free.stream().findFirst());
        if (start.isEmpty()) {
            unplaced.add(group.offsets.keySet());
        } else {
            group.offsets.forEach((member, offset) -> colours.put(member.register, start.get() + offset));
        }
    }

    /** The starts at which the member with this offset would get the register of one of the others. */
    private List<Integer> startsSharing(Iterable<Range> others, int offset) {
        List<Integer> starts = new ArrayList<>();
        for (Range other : others) {
            Integer colour = colours.get(other.register);
            if (colour != null) {
                starts.add(colour - offset);
            }
        }
        return starts;
    }
}
