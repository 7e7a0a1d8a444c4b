package dev.weft.intrinsics.crc;

import dev.weft.intrinsics.bits.BitForm;
import dev.weft.intrinsics.bits.BitForms;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Nodes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a CRC takes: the integers in its update that do not depend on its state. */
final class Data {
    private Data() {}

    static boolean isData(Node node, Node state) {
        return node.type().isInteger() && !Nodes.dependsOn(node, state::equals);
    }

    /**
     * Keeps some fresh forms from looking into the data. A CRC of {@code a ^ b} takes one byte, where they would see two.
     */
    static BitForms takenAsItIs(Node state, Node next, BitForms forms) {
        BitForms inner = new BitForms();
        Set<Node> dependent = dependents(state, next);
        dependent.stream()
                .flatMap(node -> node.args().stream())
                .filter(arg -> !dependent.contains(arg)
                        && !arg.isInvariant()
                        && arg.type().isInteger()
                        && BitForms.tracks(arg.type()))
                .forEach(data ->
                        forms.define(data, BitForm.input(data, inner.of(data).possible())));
        return forms;
    }

    /** The nodes of an update that depend on the state. */
    static Set<Node> dependents(Node state, Node next) {
        Set<Node> dependent = new LinkedHashSet<>(List.of(state));
        for (Node node : Nodes.reachable(List.of(next))) {
            if (node.args().stream().anyMatch(dependent::contains)) {
                dependent.add(node);
            }
        }
        return dependent;
    }
}
