package dev.weft.plugin.phase;

import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** What became of one loop. */
public sealed interface LoopOutcome {
    /** The method in which the loop is written, which may be one that was inlined. */
    ResolvedJavaMethod method();

    /** The loop's source line, or 0. */
    int line();

    /**
     * @param listing the mnemonics of the kernel's main loop, in order
     * @param speedUp a model's estimate, over stock Java
     */
    record Planned(ResolvedJavaMethod method, int line, List<String> passes, List<String> listing, double speedUp)
            implements LoopOutcome {}

    /**
     * @param reason in the user's terms; it starts with the line at fault, if that is known
     * @param hint what would help, or nothing
     */
    record Declined(ResolvedJavaMethod method, int line, String reason, String hint) implements LoopOutcome {}
}
