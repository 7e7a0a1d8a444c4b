package dev.weft.targets.aarch64.select;

import static dev.weft.targets.aarch64.isa.NeonOpcode.SIZE;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Address;
import dev.weft.lowering.machine.Instruction;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Kernel;
import dev.weft.lowering.machine.KernelRewriter;
import dev.weft.lowering.machine.Statement;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.aarch64.isa.Encoder;
import dev.weft.targets.aarch64.isa.Neon;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Joins the loads or stores of two neighbouring registers. A load moves up to its partner and a store down to its own,
 * never past an access that might touch the same bytes.
 *
 * <pre>
 * ldr q0, [x0]         ldp q0, q1, [x0]
 * ldr q1, [x0, #16]
 * </pre>
 */
public final class Pairing {
    /** The new forms. The instruction that joins its partner has none. */
    private final Map<Instruction, Optional<Form>> changed = new HashMap<>();

    private final Map<Value, Value> replaced = new HashMap<>();

    private Pairing() {}

    public static Kernel apply(Kernel kernel) {
        Pairing pass = new Pairing();
        pass.findPairs(kernel.body());
        return KernelRewriter.rewrite(kernel, pass.replaced, i -> pass.changed.getOrDefault(i, Optional.of(i.form())));
    }

    private void findPairs(List<Statement> statements) {
        for (int at = 0; at < statements.size(); at++) {
            switch (statements.get(at)) {
                case Instruction low
                when !changed.containsKey(low) ->
                    partner(low, statements.subList(at + 1, statements.size())).ifPresent(high -> pair(low, high));
                case Statement.Repeat repeat -> findPairs(repeat.body());
                case Statement.Sweep sweep -> findPairs(sweep.body());
                case Statement.When when -> findPairs(when.body());
                case Statement.Rounds rounds -> findPairs(rounds.body());
                default -> {}
            }
        }
    }

    private Optional<Instruction> partner(Instruction access, List<Statement> following) {
        Address address = access.address();
        Neon single = access.isStore() ? Neon.STR : Neon.LDR;
        if (address == null
                || !access.opcode().equals(single.on(Type.I128))
                || !Encoder.reachesPair(address.offset())) {
            return Optional.empty();
        }
        for (Statement statement : following) {
            if (!(statement instanceof Instruction other)) {
                break;
            }
            if (other.opcode().equals(access.opcode())
                    && address.plus(SIZE).equals(other.address())
                    && !changed.containsKey(other)) {
                return Optional.of(other);
            }
            if (other.address() != null && (other.isStore() || access.isStore())) {
                break;
            }
        }
        return Optional.empty();
    }

    private void pair(Instruction low, Instruction high) {
        Form form = new Form(
                (low.isStore() ? Neon.STP : Neon.LDP).on(Type.I128),
                both(low.outputs(), high.outputs()),
                both(low.operands(), high.operands()),
                low.address(),
                0,
                null);
        changed.put(low.isStore() ? high : low, Optional.of(form));
        changed.put(low.isStore() ? low : high, Optional.empty());
        if (!low.isStore()) {
            replaced.put(high.output(0), low.output(1));
        }
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
