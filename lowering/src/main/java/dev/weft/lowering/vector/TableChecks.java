package dev.weft.lowering.vector;

import dev.weft.lowering.ir.Loop.TableCheck;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Bytes;
import dev.weft.lowering.machine.KernelBuilder;
import dev.weft.lowering.machine.Value;
import dev.weft.lowering.stream.Body;
import dev.weft.lowering.target.Emitter;
import dev.weft.lowering.target.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** Compares a body's tables with what it counts on, a register at a time, and leaves the kernel if they differ. */
public final class TableChecks {
    /** With one chain of ORs, its latency would set the pace instead of the loads. */
    private static final int CHAINS = 3;

    private TableChecks() {}

    /** Call this after the kernel's variables have their first values, and before any iteration. */
    public static void write(Body body, Target target, KernelBuilder kernel) {
        if (body.tableChecks().isEmpty()) {
            return;
        }
        // Whatever size the loop uses, the widest registers get through a table soonest.
        int size = target.vectorSizes().getFirst();
        Context context = new Context(body, target, kernel, target.emitter(kernel, size), size);
        Emitter emitter = context.emitter();
        Recipe recipe = new Recipe(size, 1, Layout.NATURAL, new Families(target), null, false);
        Step step = new Step(context, recipe, new Results(context, body, recipe), 0, null);
        Value zero = emitter.constant(Bytes.of(size, Type.I8, _ -> 0));
        Deque<Value> chains = new ArrayDeque<>();
        for (TableCheck check : body.tableChecks()) {
            int lanes = size / check.actual().getFirst().type().bytes();
            for (int at = 0; at < check.actual().size(); at += lanes) {
                Value difference = emitter.apply(
                        Op.XOR,
                        Type.I32,
                        step.table(slice(check.actual(), at, lanes)),
                        step.table(slice(check.expected(), at, lanes)));
                chains.addLast(
                        chains.size() < CHAINS
                                ? difference
                                : emitter.apply(Op.OR, Type.I32, chains.removeFirst(), difference));
            }
        }
        Value differences = chains.stream()
                .reduce((a, b) -> emitter.apply(Op.OR, Type.I32, a, b))
                .orElse(zero);
        Value same = emitter.apply(Op.EQ, Type.I32, differences, zero);
        kernel.leaveIf(emitter.anyLane(Type.I32, emitter.combineMasks(Op.NOT, Type.I32, same)));
    }

    private static List<Node> slice(List<Node> entries, int from, int count) {
        List<Node> slice = new ArrayList<>(entries.subList(from, Math.min(entries.size(), from + count)));
        slice.addAll(Collections.nCopies(count - slice.size(), slice.getFirst().constant(0)));
        return slice;
    }
}
