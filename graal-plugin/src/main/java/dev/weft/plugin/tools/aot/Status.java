package dev.weft.plugin.tools.aot;

import dev.weft.targets.arm.backend.Routine.Action;
import java.util.List;

/** What a compiled function returns. With any status but the first, it has written nothing. */
public enum Status {
    OK(0, "The arrays and the result are what Java would have made them."),
    WOULD_THROW(
            1,
            "A null array, a negative length, an index out of bounds, a division by zero or a throw. What the loop"
                    + " accesses only under a condition must be in bounds in every iteration."),
    OVERLAP(
            2,
            "A written array overlaps another, but not exactly. Or it is passed twice, and one iteration would depend on another."),
    TOO_LONG(3, "The loop would run more than INT32_MAX times.");

    private final int code;
    final String meaning;

    Status(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    public int code() {
        return code;
    }

    List<Action> exit() {
        return List.of(new Action.Return(code, null));
    }
}
