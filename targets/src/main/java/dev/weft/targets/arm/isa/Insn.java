package dev.weft.targets.arm.isa;

import dev.weft.targets.arm.isa.Format.Role;
import dev.weft.targets.arm.isa.Format.Slot;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;

/**
 * One machine instruction.
 *
 * @param size of its lanes in bytes; of the narrow ones, if it has two sizes
 * @param operands one for each slot of its format
 * @param immediate until assembly, a label's number where the format wants a distance
 * @param condition for an MVE comparison what it tests, and for any other instruction when it runs
 * @param writeBack whether the immediate is added to the base register after the access, not to the address before it
 */
public record Insn(
        Encoding encoding,
        int size,
        List<Operand> operands,
        long immediate,
        Condition condition,
        Predication predication,
        boolean writeBack) {

    public enum Predication {
        NONE,
        THEN,
        ELSE
    }

    public Insn with(long newImmediate) {
        return new Insn(encoding, size, operands, newImmediate, condition, predication, writeBack);
    }

    public Insn when(Condition newCondition) {
        return new Insn(encoding, size, operands, immediate, newCondition, predication, writeBack);
    }

    public Insn as(Encoding other) {
        return new Insn(other, size, operands, immediate, condition, predication, writeBack);
    }

    public Insn withOperands(List<Operand> newOperands) {
        return new Insn(encoding, size, newOperands, immediate, condition, predication, writeBack);
    }

    /** This access, followed by a move of its base. */
    public Insn advancing(long bytes) {
        return new Insn(encoding, size, operands, bytes, condition, predication, true);
    }

    /** This instruction on the lanes that P0 picks. A load or a comparison zeroes the others, and the rest keep them. */
    public Insn predicated(Predication newPredication) {
        return new Insn(encoding, size, operands, immediate, condition, newPredication, writeBack);
    }

    public Insn renamed(UnaryOperator<Register> names) {
        return withOperands(operands.stream()
                .map(operand -> names.apply(operand.register()).part(operand.part()))
                .toList());
    }

    public List<Slot> slots() {
        return encoding.format().slots();
    }

    public Register register(int index) {
        return operands.get(index).register();
    }

    public boolean isPredicated() {
        return predication != Predication.NONE;
    }

    public boolean accessesMemory() {
        return slots().stream().anyMatch(slot -> slot.role() == Role.BASE);
    }

    /** Whether an IT instruction must come first. */
    public boolean needsIt() {
        return condition != Condition.ALWAYS && !(encoding instanceof Mve) && encoding != Core.B_IF && !isIt();
    }

    public boolean isIt() {
        return encoding == Core.IT;
    }

    /** Whether the immediate names a label. */
    public boolean isBranch() {
        return encoding == Core.B || encoding == Core.B_IF || encoding == Mve.LE || encoding == Mve.LETP;
    }

    public List<Register> reads() {
        List<Register> found = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            if (!isWriteOnly(i)) {
                found.add(register(i));
            }
        }
        if (isPredicated()) {
            found.add(Register.P0);
        }
        return found;
    }

    public List<Register> writes() {
        List<Register> found = new ArrayList<>();
        for (int i = 0; i < slots().size(); i++) {
            Role role = slots().get(i).role();
            if (role == Role.BASE ? writeBack : role != Role.READ) {
                found.add(register(i));
            }
        }
        return found;
    }

    /** Whether nothing of an operand's old value matters. */
    public boolean isWriteOnly(int index) {
        Slot slot = slots().get(index);
        boolean merges = isPredicated() && slot.field().bank() == Register.Bank.VECTOR && !accessesMemory();
        return (slot.role() == Role.WRITE || slot.role() == Role.WRITE_EARLY)
                && operands.get(index).part() == 0
                && !merges
                && !needsIt();
    }

    /** Whether the immediate can be encoded. */
    public boolean fits() {
        return encoding.format().immediate().bits(immediate, size, writeBack).isPresent()
                && (!writeBack || !(encoding instanceof Transfer transfer) || transfer.canAdvance(this));
    }

    public int length() {
        return encoding.format().bits() >>> 16 == 0 ? 2 : 4;
    }

    /** The machine code, with the first of two halfwords on top. */
    public int bits() {
        Format format = encoding.format();
        if (encoding instanceof Pseudo || !format.sizes().contains(size) || !fits()) {
            throw new IllegalStateException("cannot encode " + this);
        }
        int bits = format.bits()
                | format.immediate().bits(immediate, size, writeBack).orElseThrow();
        if (format.sizeAt() != Format.NOWHERE) {
            bits += (Integer.numberOfTrailingZeros(size) - (encoding instanceof Vfp ? 2 : 0)) << format.sizeAt();
        }
        for (int i = 0; i < slots().size(); i++) {
            bits |= slots().get(i).field().bits(operands.get(i), size);
        }
        return bits | conditionBits();
    }

    private int conditionBits() {
        if (encoding instanceof Mve mve) {
            return mve.comparisonBits(condition);
        }
        return isIt() ? condition.code << 4 : encoding == Core.B_IF ? condition.code << 22 : 0;
    }

    public String mnemonic() {
        return toString().split(" ", 2)[0];
    }

    /** In the syntax of LLVM's assembler. */
    @Override
    public String toString() {
        Format format = encoding.format();
        String syntax = format.syntax()
                .replace("#", Integer.toString(8 * size))
                .replace("%", Integer.toString(16 * size))
                .replace("?", encoding instanceof Mve mve ? mve.comparisonText(condition, size) : condition.suffix())
                .replace("$", format.immediate().text(immediate));
        Iterator<Operand> remaining = operands.iterator();
        String text = Format.SLOT.matcher(syntax).replaceAll(match -> {
            String name = Field.valueOf(match.group(2)).text(remaining.next(), size);
            return Matcher.quoteReplacement(
                    match.group(1).equals("@") ? format.immediate().address(name, immediate, writeBack) : name);
        });
        String suffix =
                switch (predication) {
                    case NONE -> needsIt() ? condition.suffix() : "";
                    case THEN -> "t";
                    case ELSE -> "e";
                };
        return text.replaceFirst("^\\w+", "$0" + suffix);
    }
}
