package dev.weft.plugin.compiler.planning;

import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.plan.Plan;
import java.util.List;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** What became of one loop. */
public sealed interface LoopOutcome {
    /** The method in which the loop is written, which may be one that was inlined. */
    ResolvedJavaMethod method();

    /** The loop's source line, or 0. */
    int line();

    /** The bytecode index of the loop's head, or 0 for a method as a whole. */
    int bci();

    /**
     * A loop that has a kernel.
     *
     * @param listing the mnemonics of the kernel's main loop, in order
     * @param speedUp a model's estimate, over stock Java
     */
    record Planned(
            ResolvedJavaMethod method, int line, int bci, List<String> passes, List<String> listing, double speedUp)
            implements LoopOutcome {
        static Planned of(ResolvedJavaMethod method, int line, Plan plan) {
            return of(method, line, 0, plan);
        }

        static Planned of(ResolvedJavaMethod method, int line, int bci, Plan plan) {
            List<String> listing = Kernel.instructions(plan.kernel().mainLoop()).stream()
                    .map(instruction -> instruction.opcode().mnemonic())
                    .toList();
            return new Planned(
                    method, line, bci, plan.passes(), listing, plan.estimate().speedUp());
        }
    }

    /**
     * A loop that stays scalar.
     *
     * @param reason in the user's terms; it starts with the line at fault, if that is known
     * @param hint what would help, or nothing
     */
    record Declined(ResolvedJavaMethod method, int line, int bci, String reason, String hint) implements LoopOutcome {
        /** About a method as a whole. */
        public Declined(ResolvedJavaMethod method, int line, String reason, String hint) {
            this(method, line, 0, reason, hint);
        }
    }
}
