package dev.weft.lowering.carried;

import dev.weft.lowering.ir.Loop;
import dev.weft.lowering.ir.Loop.Carried;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import dev.weft.lowering.ir.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Who reads each of a loop's carried values, apart from its own update. */
final class Readers {
    private final Set<Node> readByLoop;
    private final Map<Node, List<Carried>> updates = new HashMap<>();
    private final Map<Node, Node> originals = new HashMap<>();

    Readers(Loop loop) {
        this.readByLoop =
                new HashSet<>(Nodes.reachable(loop.withCarried(List.of()).roots()));
        Set<Node> inUse = new HashSet<>(Nodes.reachable(loop.roots()));
        for (Carried carried : loop.carried()) {
            Optional<Carried> original = loop.carried().stream()
                    .filter(other -> other.next().equals(carried.next()) && inUse.contains(other.value()))
                    .findFirst();
            if (original.isPresent() && !inUse.contains(carried.value())) {
                originals.put(carried.value(), original.get().value());
            } else {
                Nodes.reachable(List.of(carried.next()), node -> !node.isInvariant()).stream()
                        .filter(node -> node.is(Op.CARRIED) && !node.equals(carried.value()))
                        .forEach(node -> updates.computeIfAbsent(node, _ -> new ArrayList<>())
                                .add(carried));
            }
        }
    }

    /** The value that this one only keeps a copy of, if any. A copy does not count as a reader. */
    Optional<Node> originalOf(Carried carried) {
        return Optional.ofNullable(originals.get(carried.value()));
    }

    boolean isRead(Carried carried) {
        return readByLoop.contains(carried.value()) || updates.containsKey(carried.value());
    }

    /** The values whose updates read this one, provided that nothing else reads either it or them; or else none. */
    List<Carried> followersOf(Carried carried) {
        List<Carried> followers = updates.getOrDefault(carried.value(), List.of());
        return readByLoop.contains(carried.value()) || followers.stream().anyMatch(this::isRead)
                ? List.of()
                : followers;
    }
}
