package dev.weft.lowering.machine;

import dev.weft.lowering.machine.Instruction.Form;
import java.util.ArrayList;
import java.util.List;

/** The stores of one step, whose values wait in variables from one trip of a loop to the next. */
public final class LateStores {
    private final KernelBuilder kernel;
    private final List<Form> stores = new ArrayList<>();

    /** Computes a step, and keeps its stores back. */
    public LateStores(KernelBuilder kernel, Runnable step) {
        this.kernel = kernel;
        for (Form store : kernel.withoutStores(step)) {
            stores.add(store.withOperands(store.operands().stream()
                    .<Value>map(value -> kernel.isInvariant(value) ? value : kernel.variable(value))
                    .toList()));
        }
    }

    /** Stores the waiting values, at the offsets that the first step had. */
    public void write() {
        stores.forEach(kernel::add);
    }

    /**
     * Writes the waiting stores and those of some more steps, but only after all their loads and those of one step
     * further. That one's stores then wait.
     */
    public void rotate(Runnable steps, Runnable further) {
        List<Form> next = new ArrayList<>();
        kernel.storesLast(() -> {
            write();
            steps.run();
            next.addAll(kernel.withoutStores(further));
        });
        if (next.size() != stores.size()) {
            throw new IllegalStateException("two steps of one recipe store differently");
        }
        for (int i = 0; i < stores.size(); i++) {
            refill(stores.get(i).operands(), next.get(i).operands());
        }
    }

    private void refill(List<Value> waiting, List<Value> next) {
        for (int i = 0; i < waiting.size(); i++) {
            if (waiting.get(i) instanceof Value.Variable variable) {
                kernel.assign(variable, next.get(i));
            } else if (!waiting.get(i).equals(next.get(i))) {
                throw new IllegalStateException("two steps of one recipe store different invariants");
            }
        }
    }
}
