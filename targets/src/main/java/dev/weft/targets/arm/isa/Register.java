package dev.weft.targets.arm.isa;

/** A register of the machine or, from {@link #FIRST_VIRTUAL} on, one that the allocator has yet to place. */
public record Register(Bank bank, int number) implements Operand {
    public enum Bank {
        CORE,
        /** The Q registers. D and S registers are their {@linkplain Operand.Part parts}. */
        VECTOR,
        /** MVE's P0. */
        PREDICATE
    }

    public static final int FIRST_VIRTUAL = 16;

    /** Never allocated: it holds the address of a stack slot that is out of an instruction's reach. */
    public static final Register IP = core(12);

    public static final Register SP = core(13);
    public static final Register LR = core(14);
    public static final Register P0 = new Register(Bank.PREDICATE, 0);

    public static Register core(int number) {
        return new Register(Bank.CORE, number);
    }

    public static Register vector(int number) {
        return new Register(Bank.VECTOR, number);
    }

    public boolean isVirtual() {
        return number >= FIRST_VIRTUAL;
    }

    @Override
    public Register register() {
        return this;
    }

    /** The half or quarter with this index, whichever the instruction takes. */
    public Operand part(int index) {
        return index == 0 ? this : new Part(this, index);
    }

    @Override
    public int part() {
        return 0;
    }
}
