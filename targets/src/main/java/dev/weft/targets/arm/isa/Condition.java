package dev.weft.targets.arm.isa;

import java.util.Locale;

/** A test of the flags, or of each lane in an MVE comparison. */
public enum Condition {
    EQ(0),
    NE(1),
    CS(2),
    CC(3),
    MI(4),
    PL(5),
    HI(8),
    LS(9),
    GE(10),
    LT(11),
    GT(12),
    LE(13),
    ALWAYS(14);

    final int code;

    Condition(int code) {
        this.code = code;
    }

    public Condition inverse() {
        for (Condition other : values()) {
            if (other.code == (code ^ 1)) {
                return other;
            }
        }
        throw new IllegalStateException("there is no 'never'");
    }

    String suffix() {
        return this == ALWAYS ? "" : name().toLowerCase(Locale.ROOT);
    }
}
