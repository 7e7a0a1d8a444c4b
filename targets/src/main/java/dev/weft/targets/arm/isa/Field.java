package dev.weft.targets.arm.isa;

import dev.weft.targets.arm.isa.Register.Bank;

/**
 * Where an instruction keeps a register, and which ones fit there. The first letter is the register's width, or F for S
 * or D according to the instruction's size. The second is the architecture manual's name for the position.
 */
public enum Field {
    Rd(Width.CORE, Position.CORE_D),
    Rn(Width.CORE, Position.CORE_N),
    Rm(Width.CORE, Position.CORE_M),
    Rt(Width.CORE, Position.CORE_T),
    /** Encoded twice. */
    Rmn(Width.CORE, Position.CORE_M_AND_N),
    /** One of r0 to r7. */
    LowRn(Width.CORE, Position.CORE_N),
    EvenRt(Width.CORE, Position.CORE_T),
    /** Implied by the opcode. */
    Lr(Width.CORE, Position.NONE),
    Qd(Width.QUAD, Position.D),
    Qn(Width.QUAD, Position.N),
    Qm(Width.QUAD, Position.M),
    Qmn(Width.QUAD, Position.M_AND_N),
    /** In a list: the Q register after the previous operand's. */
    Qnext(Width.QUAD, Position.NONE),
    Dd(Width.DOUBLE, Position.D),
    Dn(Width.DOUBLE, Position.N),
    Dm(Width.DOUBLE, Position.M),
    /** In a list: the same half of the Q register after the previous operand's. */
    Dnext(Width.DOUBLE, Position.NONE),
    Sd(Width.SINGLE, Position.D),
    Sn(Width.SINGLE, Position.N),
    Sm(Width.SINGLE, Position.M),
    Fd(Width.BY_SIZE, Position.D),
    Fn(Width.BY_SIZE, Position.N),
    Fm(Width.BY_SIZE, Position.M),
    /** P0, which the assembly syntax leaves out. */
    P(Width.PREDICATE, Position.NONE);

    private enum Width {
        CORE,
        QUAD,
        DOUBLE,
        SINGLE,
        BY_SIZE,
        PREDICATE
    }

    private enum Position {
        NONE,
        CORE_D,
        CORE_N,
        CORE_M,
        CORE_T,
        CORE_M_AND_N,
        D,
        N,
        M,
        M_AND_N
    }

    private final Width width;
    private final Position position;

    Field(Width width, Position position) {
        this.width = width;
        this.position = position;
    }

    public Bank bank() {
        return width == Width.CORE ? Bank.CORE : width == Width.PREDICATE ? Bank.PREDICATE : Bank.VECTOR;
    }

    public boolean followsPrevious() {
        return this == Qnext || this == Dnext;
    }

    /** A bit for each register number that fits. Only q0 to q7 have S registers. */
    public int allowed(int size) {
        return switch (this) {
            case LowRn -> 0x00ff;
            case EvenRt -> 0x5555;
            case Lr -> 0x4000;
            default -> widthFor(size) == Width.SINGLE ? 0x00ff : 0xffff;
        };
    }

    /** How many of these make up the register. */
    public int parts(int size) {
        return switch (widthFor(size)) {
            case DOUBLE -> 2;
            case SINGLE -> 4;
            default -> 1;
        };
    }

    int bits(Operand operand, int size) {
        int number = operand.register().number();
        if (operand.register().isVirtual() || (allowed(size) >> number & 1) == 0) {
            throw new IllegalArgumentException(text(operand, size) + " does not fit in " + this);
        }
        int name = number * parts(size) + operand.part();
        int split =
                switch (widthFor(size)) {
                    case QUAD -> 2 * name;
                    case SINGLE -> name >> 1 | (name & 1) << 4;
                    default -> name;
                };
        int low = split & 15;
        int high = split >> 4;
        return switch (position) {
            case NONE -> 0;
            case CORE_D -> low << 8;
            case CORE_N -> low << 16;
            case CORE_M -> low;
            case CORE_T -> low << 12;
            case CORE_M_AND_N -> low | low << 16;
            case D -> low << 12 | high << 22;
            case N -> low << 16 | high << 7;
            case M -> low | high << 5;
            case M_AND_N -> low | high << 5 | low << 16 | high << 7;
        };
    }

    String text(Operand operand, int size) {
        int name = operand.register().number() * parts(size) + operand.part();
        return switch (widthFor(size)) {
            case CORE -> name == 13 ? "sp" : name == 14 ? "lr" : "r" + name;
            case QUAD -> "q" + name;
            case DOUBLE -> "d" + name;
            case SINGLE -> "s" + name;
            case BY_SIZE, PREDICATE -> "";
        };
    }

    private Width widthFor(int size) {
        return width != Width.BY_SIZE ? width : size == 8 ? Width.DOUBLE : Width.SINGLE;
    }
}
