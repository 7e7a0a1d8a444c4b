package dev.weft.targets.arm.isa;

import static dev.weft.targets.arm.isa.Format.row;

/** Stand-ins that become real instructions, or nothing, once registers and addresses are known. */
@SuppressWarnings("ImmutableEnumChecker") // A format's lists are unmodifiable.
public enum Pseudo implements Encoding {
    LABEL(row("label $", 0x0)),
    COPY(row("copy <=Rd>, <Rm>", 0x0)),
    COPY_VECTOR(row("copy <=Qd>, <Qm>", 0x0)),
    CONSTANT(row("constant <=Rd>, $", 0x0)),
    /** The address of the byte with this offset in the function's constant data. */
    DATA_ADDRESS(row("data <=Rd>, $", 0x0)),
    /** The same in its scratch area on the stack. */
    SCRATCH_ADDRESS(row("scratch <=Rd>, $", 0x0)),
    /** The word with this offset among the arguments on the stack. */
    ARGUMENT(row("argument <=Rd>, $", 0x0)),
    /** The immediate of these is an offset from the stack pointer. */
    SPILL(row("spill <Rt>, $", 0x0)),
    SPILL_VECTOR(row("spill <Qd>, $", 0x0)),
    RELOAD(row("reload <=Rt>, $", 0x0)),
    RELOAD_VECTOR(row("reload <=Qd>, $", 0x0)),
    RETURN(row("return <Rm>", 0x0));

    private final Format format;

    Pseudo(Format format) {
        this.format = format;
    }

    @Override
    public Format format() {
        return format;
    }

    public static Insn copy(Register to, Register from) {
        return (to.bank() == Register.Bank.CORE ? COPY : COPY_VECTOR).of(to, from);
    }

    public static boolean isCopy(Insn insn) {
        return (insn.encoding() == COPY || insn.encoding() == COPY_VECTOR) && !insn.needsIt();
    }

    public static Insn spill(Register register, int offset) {
        return (register.bank() == Register.Bank.CORE ? SPILL : SPILL_VECTOR)
                .of(register)
                .with(offset);
    }

    public static Insn reload(Register register, int offset) {
        return (register.bank() == Register.Bank.CORE ? RELOAD : RELOAD_VECTOR)
                .of(register)
                .with(offset);
    }
}
