package dev.weft.lowering.machine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A machine instruction in SSA form, compared by identity. One with an address reads memory if it has outputs, and
 * writes memory if it has none. Any other is pure.
 */
public final class Instruction implements Statement {
    /**
     * Everything that makes two instructions alike.
     *
     * @param data the bytes of a constant that it loads, if any
     */
    public record Form(
            Opcode opcode,
            List<Shape> outputs,
            List<Value> operands,
            @Nullable Address address,
            long immediate,
            @Nullable Bytes data) {

        public static Form of(Opcode opcode, Shape output, Value... operands) {
            return new Form(opcode, List.of(output), List.of(operands), null, 0, null);
        }

        public static Form store(Opcode opcode, Address address, Value... operands) {
            return new Form(opcode, List.of(), List.of(operands), address, 0, null);
        }

        public Form at(Address newAddress) {
            return new Form(opcode, outputs, operands, newAddress, immediate, data);
        }

        public Form withImmediate(long newImmediate) {
            return new Form(opcode, outputs, operands, address, newImmediate, data);
        }

        public Form withData(Bytes newData) {
            return new Form(opcode, outputs, operands, address, immediate, newData);
        }

        public Form withOperands(List<Value> newOperands) {
            return new Form(opcode, outputs, newOperands, address, immediate, data);
        }
    }

    private final Form form;

    public Instruction(Form form) {
        this.form = form;
    }

    public Form form() {
        return form;
    }

    public Opcode opcode() {
        return form.opcode();
    }

    public List<Shape> outputs() {
        return form.outputs();
    }

    public List<Value> operands() {
        return form.operands();
    }

    public @Nullable Address address() {
        return form.address();
    }

    public long immediate() {
        return form.immediate();
    }

    public @Nullable Bytes data() {
        return form.data();
    }

    public boolean isStore() {
        return form.outputs().isEmpty();
    }

    public Value output(int index) {
        return new Value.Output(this, index);
    }

    @Override
    public String toString() {
        return opcode().mnemonic();
    }
}
