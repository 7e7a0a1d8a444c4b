package dev.weft.lowering;

import java.util.Set;
import java.util.function.Consumer;

/**
 * Aids to debugging the pipeline, by the names of its passes.
 *
 * @param printed the passes after which the IR is shown
 * @param out gets each listing whole
 */
public record Switches(Set<String> printed, Set<String> disabled, Consumer<String> out) {
    public static final Switches NONE = new Switches(Set.of(), Set.of(), _ -> {});
}
