package dev.weft.targets.arm.select;

import dev.weft.lowering.ir.Type;
import dev.weft.lowering.machine.Instruction.Form;
import dev.weft.lowering.machine.Shape;
import dev.weft.lowering.machine.Value;
import dev.weft.targets.arm.backend.Snippet;
import dev.weft.targets.arm.backend.Snippet.Placeholder;
import dev.weft.targets.arm.isa.Field;
import dev.weft.targets.arm.isa.Format.Role;
import dev.weft.targets.arm.isa.Format.Slot;
import dev.weft.targets.arm.isa.Insn;
import dev.weft.targets.arm.isa.Operand;
import dev.weft.targets.arm.isa.Pseudo;
import dev.weft.targets.arm.isa.Register;
import dev.weft.targets.arm.isa.Register.Bank;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Builds a {@link Snippet}, and with it the operands and outputs of its instruction. */
final class Draft {
    private static final Shape VECTOR = new Shape.Vector(Selector.SIZE);

    private final List<Insn> steps = new ArrayList<>();
    private final List<Value> operands = new ArrayList<>();
    private final List<Shape> outputs = new ArrayList<>();
    private int temporaries;

    /**
     * One machine instruction. The inputs go, in the order of the syntax, to each register that it reads or keeps a part
     * of, and then comes the mask if it is predicated.
     *
     * @param parts for each register, which part of it is meant; zero for those beyond the list
     * @param walks whether the base register is the stream's pointer, and so not among the inputs
     */
    static Form wired(Insn template, List<Integer> parts, boolean walks, List<Value> inputs) {
        List<Slot> slots = template.slots();
        Insn shaped = template.withOperands(IntStream.range(0, slots.size())
                .mapToObj(i -> Register.P0.part(i < parts.size() ? parts.get(i) : 0))
                .toList());
        Draft draft = new Draft();
        Iterator<Value> next = inputs.iterator();
        List<Operand> wiring = new ArrayList<>();
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            Register register;
            if (slot.role() == Role.READ || slot.role() == Role.BASE) {
                register = slot.role() == Role.BASE && walks ? Snippet.POINTER : draft.operand(next.next());
            } else {
                register = draft.output(slot.field());
                if (!shaped.isWriteOnly(i)) {
                    draft.add(Pseudo.copy(register, draft.operand(next.next())));
                }
            }
            wiring.add(register.part(shaped.operands().get(i).part()));
        }
        if (template.isPredicated()) {
            draft.operand(next.next());
        }
        draft.add(template.withOperands(wiring));
        return draft.form();
    }

    void add(Insn step) {
        steps.add(step);
    }

    Register operand(Value value) {
        operands.add(value);
        return switch (value.shape()) {
            case Shape.Mask _ -> Register.P0;
            case Shape.Vector _ -> Placeholder.OPERAND.get(Bank.VECTOR, operands.size() - 1);
            case Shape.Scalar _ -> Placeholder.OPERAND.get(Bank.CORE, operands.size() - 1);
        };
    }

    Register vectorOutput() {
        outputs.add(VECTOR);
        return Placeholder.OUTPUT.get(Bank.VECTOR, outputs.size() - 1);
    }

    Register scalarOutput(Type type) {
        outputs.add(new Shape.Scalar(type));
        return Placeholder.OUTPUT.get(Bank.CORE, outputs.size() - 1);
    }

    Register temporary(Bank bank) {
        return Placeholder.TEMPORARY.get(bank, temporaries++);
    }

    /** Registers for a list. They are the snippet's own, so that the allocator can always make them consecutive. */
    List<Register> list(int length) {
        return IntStream.range(0, length).mapToObj(_ -> temporary(Bank.VECTOR)).toList();
    }

    List<Register> listOf(List<Value> values) {
        List<Register> list = list(values.size());
        for (int i = 0; i < values.size(); i++) {
            add(Pseudo.copy(list.get(i), operand(values.get(i))));
        }
        return list;
    }

    void outputAll(List<Register> list) {
        list.forEach(register -> add(Pseudo.copy(vectorOutput(), register)));
    }

    Form form() {
        return new Form(new Snippet(List.copyOf(steps)), List.copyOf(outputs), List.copyOf(operands), null, 0, null);
    }

    private Register output(Field field) {
        if (field.bank() == Bank.PREDICATE) {
            outputs.add(new Shape.Mask());
            return Register.P0;
        }
        return field.bank() == Bank.CORE ? scalarOutput(Type.I32) : vectorOutput();
    }
}
