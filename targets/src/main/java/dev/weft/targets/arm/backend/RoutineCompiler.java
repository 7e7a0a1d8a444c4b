package dev.weft.targets.arm.backend;

import dev.weft.lowering.ir.Loop.Store;
import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;
import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.target.Cpu;
import dev.weft.lowering.target.Feature;
import dev.weft.targets.arm.backend.RegisterAllocator.Allocation;
import dev.weft.targets.arm.backend.Routine.Action;
import dev.weft.targets.arm.isa.Assembler;
import dev.weft.targets.arm.isa.Assembler.Image;
import dev.weft.targets.arm.isa.Core;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The ARM back end, from a routine to its bytes. */
public final class RoutineCompiler {
    private final Listing out = new Listing();
    private final int epilogue = out.newLabel();
    private final boolean mve;
    private final List<List<Register>> arguments;
    private final ScalarCode scalars;
    /** For each status that some test returns at once, the label of the code that does it. */
    private final Map<Integer, Integer> exits = new TreeMap<>();

    private RoutineCompiler(Routine routine, boolean mve) {
        this.mve = mve;
        this.arguments = CallingConvention.fetch(routine.arguments(), out);
        this.scalars = new ScalarCode(out, routine.leaves(), arguments);
    }

    /**
     * A routine's machine code.
     *
     * @throws Routine.UnsupportedException if its scalar code needs an operation that the CPU lacks
     */
    public static Image compile(Routine routine, Cpu cpu) {
        boolean mve = cpu.has(Feature.MVE);
        Listing listing = new RoutineCompiler(routine, mve).write(routine);
        Allocation allocation =
                RegisterAllocator.allocate(listing.code(), mve ? RegisterFile.MVE : RegisterFile.NEON, listing::fresh);
        List<Insn> code = Frame.complete(allocation, listing.scratchSize(), mve);
        return Assembler.assemble(VptBlocks.form(code), listing.data());
    }

    private Listing write(Routine routine) {
        routine.body().forEach(this::write);
        exits.forEach((status, label) -> {
            out.place(label);
            leave(status, null);
        });
        out.place(epilogue);
        out.add(Pseudo.RETURN.of(Register.core(0)));
        return out;
    }

    private void write(Action action) {
        switch (action) {
            case Action.When(Node condition, List<Action> body) -> when(condition, body);
            case Action.Run(Kernel kernel, Node trips) -> run(kernel, trips);
            case Action.Define(Node name, Node value) -> scalars.define(name, scalars.words(value));
            case Action.Write(List<Store> stores) -> store(stores);
            case Action.Return(int status, Node result) -> leave(status, result);
        }
    }

    private void when(Node condition, List<Action> body) {
        if (condition.isConstant(0) || body.isEmpty()) {
            return;
        }
        if (!condition.is(Op.AND)
                && body.getFirst() instanceof Action.Return(int status, Node result)
                && result == null) {
            scalars.branchIf(condition, exits.computeIfAbsent(status, _ -> out.newLabel()));
        } else {
            unless(condition.apply(Op.NOT), () -> body.forEach(this::write));
        }
    }

    private void run(Kernel kernel, Node trips) {
        List<List<Register>> results = KernelCode.write(out, scalars, kernel, trips, mve);
        scalars.forgetLoads();
        for (int i = 0; i < results.size(); i++) {
            for (Type type : List.of(Type.I8, Type.I16, Type.I32, Type.I64, Type.F32, Type.F64)) {
                scalars.define(trips.graph().leaf(Op.RESULT, type, i), results.get(i));
            }
        }
    }

    private void store(List<Store> stores) {
        stores.forEach(
                store -> List.of(store.position(), store.value(), store.mask()).forEach(scalars::words));
        for (Store store : stores) {
            unless(
                    store.mask().apply(Op.NOT),
                    () -> store(store.value(), scalars.address(store.space(), store.memory(), store.position())));
        }
    }

    private void store(Node value, Register address) {
        List<Register> words = scalars.words(value);
        for (int i = 0; i < words.size(); i++) {
            out.add(Core.store(value.type().bytes()).of(words.get(i), address).with((long) i * Integer.BYTES));
        }
    }

    private void unless(Node condition, Runnable code) {
        int skip = out.newLabel();
        // The test may branch before it has evaluated all its parts.
        scalars.skippable(() -> {
            if (!condition.isConstant(0)) {
                scalars.branchIf(condition, skip);
            }
            code.run();
        });
        out.place(skip);
    }

    private void leave(int status, @Nullable Node result) {
        if (result != null) {
            store(result, arguments.getLast().getFirst());
        }
        out.add(Pseudo.CONSTANT.of(Register.core(0)).with(status));
        out.add(Core.B.of().with(epilogue));
    }
}
